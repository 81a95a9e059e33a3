package redact

import (
	"path"
	"slices"
	"strings"
)

// syntax says what a value without quotes is.
type syntax int

const (
	prose    syntax = iota // It may be anything, since messages and docs quote both code and settings.
	source                 // It is an expression.
	settings               // It is a literal, up to the end of its line.
	shell                  // It is a literal, up to a space.
)

// format is what a file's path tells of its text.
type format struct {
	syntax syntax
	// translation is set where "password" maps to a word for it in some language.
	translation bool
	// allStrings is set where every string is taken for a secret.
	allStrings bool
}

var (
	isSourceExtension = vocabulary(`.go .py .pyi .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .astro .java .kt .kts .scala .sbt .groovy
		.gradle .c .h .cc .cpp .cxx .hh .hpp .m .mm .ino .cs .fs .vb .rs .swift .dart .rb .rake .erb .php .pl .pm .lua .r .jl .ex .exs .erl .hs
		.ml .clj .elm .zig .nim .cr .sol .sql .graphql .gql .proto .prisma .tf .hcl .bicep .nix .cue .jsonnet .libsonnet .bzl .pp .ps1 .s
		.css .scss .less .html .htm .cshtml .jsp .json .jsonc .json5 .jsonl .ipynb .map .xml .plist .csproj .config .svg .coffee .pas .rego`)
	isSettingsExtension = vocabulary(`.yml .yaml .env .ini .cfg .conf .cnf .properties .toml .service .xcconfig .neon .dsn .repo .prefs .sls`)
	isShellExtension    = vocabulary(`.sh .bash .zsh .ksh .fish .bats .bat .cmd .mk .dockerfile .bashrc .zshrc .profile .bash_profile .envrc`)
	isTemplateExtension = vocabulary(`.example .sample .template .dist .tmpl .tpl .j2 .jinja .in .default .local .bak .orig`)
)

func formatOf(file, text string) format {
	file = strings.ToLower(file)
	folder, name := path.Split(file)
	translation := hasAnySuffix(name, ".po", ".arb", ".strings", ".resx", ".xlf", ".xliff", "strings.xml") ||
		hasAnyPrefix(name, "messages.", "messages_") || slices.ContainsFunc(strings.Split(folder, "/"), isTranslationFolder)
	return format{syntax: syntaxOf(name, text), translation: translation, allStrings: IsSecretSource(file)}
}

func syntaxOf(name, text string) syntax {
	extension := path.Ext(name)
	stem, _, _ := strings.Cut(name, ".")
	switch {
	case isSourceExtension(extension):
		return source
	case isSettingsExtension(extension):
		return settings
	case isShellExtension(extension):
		return shell
	case isTemplateExtension(extension) && extension != name:
		return syntaxOf(strings.TrimSuffix(name, extension), text)
	case extension == ".md":
		return prose
	case stem == "env" || strings.HasPrefix(name, ".env") || extension == name && strings.HasSuffix(name, "rc"):
		return settings
	case slices.Contains([]string{"dockerfile", "containerfile", "makefile", "gnumakefile", "justfile", "procfile", "crontab"}, stem):
		return shell
	case slices.Contains([]string{"jenkinsfile", "gemfile", "rakefile", "vagrantfile", "fastfile", "podfile", "tiltfile"}, stem):
		return source
	case strings.HasPrefix(text, "#!"):
		interpreter := text[:lineEnd(text, 0)] + " "
		if strings.Contains(interpreter, "sh ") {
			return shell
		}
		return source
	}
	return prose
}
