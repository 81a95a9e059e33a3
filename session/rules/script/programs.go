package script

// This file is what is known of particular programs.

import "strings"

const shells = "sh bash zsh dash ksh ash mksh fish"

// takeNoFiles neither read a file that they are given nor run their arguments.
const takeNoFiles = `echo printf true false : test [ which type whereis man help tldr basename dirname realpath readlink
	mkdir chmod chown sleep kill pkill pgrep ps tr seq date expr read set unset alias unalias exit return`

// takeOnlyFiles take each plain argument for a file, and run none.
const takeOnlyFiles = `cat tac head tail less more bat nl od xxd hexdump strings base64 wc sort uniq cut paste join comm diff cmp
	ls tree stat file du source . vi vim nvim nano code open md5sum sha1sum sha256sum shasum gzip zcat tar zip unzip rev fold column`

// runNoArguments do not run an argument as a command.
const runNoArguments = `git gh go make curl wget rsync scp python python3 node ruby perl php java rustc gcc cc clang
	pytest jest vitest tsc eslint pip pip3 apt apt-get apt-cache brew dnf apk gem helm terraform aws gcloud az systemctl pairhelm`

// runAfterVerb run an argument only after a word such as run or exec.
const runAfterVerb = "npm pnpm yarn bun deno cargo uv poetry pipenv conda mamba bundle docker podman kubectl dotnet nix"

// wrapper describes a program that runs the command in its arguments.
type wrapper struct {
	valued   string // The options that take a value.
	operands int    // The words between its options and the command.
	chdir    string // The options that name the command's folder.
	script   string // The options whose value is a script.
	lookUp   string // The options with which it runs nothing.
	joins    bool   // It hands its arguments to a shell as one text.
	elevates bool
}

func wrapperNamed(program string) (wrapper, bool) {
	switch program {
	case "builtin", "nohup", "setsid", "chronic", "unbuffer", "busybox":
		return wrapper{}, true
	case "command":
		return wrapper{lookUp: "-v -V"}, true
	case "exec":
		return wrapper{valued: "-a"}, true
	case "env":
		return wrapper{valued: "-u --unset -a --argv0 -P -C --chdir -S --split-string", chdir: "-C --chdir", script: "-S --split-string"}, true
	case "time":
		return wrapper{valued: "-f --format -o --output"}, true
	case "timeout", "gtimeout":
		return wrapper{valued: "-s --signal -k --kill-after", operands: 1}, true
	case "nice":
		return wrapper{valued: "-n --adjustment"}, true
	case "ionice":
		return wrapper{valued: "-c --class -n --classdata"}, true
	case "stdbuf":
		return wrapper{valued: "-i --input -o --output -e --error"}, true
	case "caffeinate":
		return wrapper{valued: "-t -w"}, true
	case "strace":
		return wrapper{valued: "-e -o -p -s -u -E -P"}, true
	case "taskset":
		return wrapper{operands: 1}, true
	case "flock":
		return wrapper{valued: "-w --timeout -E --conflict-exit-code -c --command", operands: 1, script: "-c --command"}, true
	case "watch":
		return wrapper{valued: "-n --interval", joins: true}, true
	case "eval":
		return wrapper{joins: true}, true
	case "sudo", "doas", "pkexec", "run0":
		const valued = "-u --user -g --group -h --host -p --prompt -C --close-from -D --chdir -R --chroot -T --command-timeout -U --other-user -r --role -t --type"
		return wrapper{valued: valued, chdir: "-D --chdir", elevates: true}, true
	case "su":
		return wrapper{valued: "-c --command -s --shell -g --group", operands: 1, script: "-c --command", elevates: true}, true
	}
	return wrapper{}, false
}

// ownOptions lists the options with a value that a program takes before its subcommand.
func ownOptions(program string) (valued string, hasSubcommands bool) {
	switch program {
	case "git":
		return "-C -c --git-dir --work-tree --namespace --config-env --attr-source", true
	case "go":
		return "-C", true
	case "gh":
		return "-R --repo", true
	case "npm":
		return "-C --prefix -w --workspace --registry --loglevel", true
	case "pnpm", "yarn", "bun":
		return "-C --dir --cwd -F --filter", true
	case "cargo":
		return "-C -Z --config --color", true
	case "docker", "podman":
		return "-H --host -c --context --config -l --log-level", true
	case "kubectl", "helm":
		return "-n --namespace --context --kube-context --kubeconfig --cluster --user -s --server", true
	case "aws":
		return "--profile --region --output --endpoint-url", true
	case "terraform", "systemctl", "pairhelm":
		return "", true
	}
	return "", false
}

// searchOptions lists the options with a value of a program whose first operand is a pattern or a script.
func searchOptions(program string) (valued string, searches bool) {
	const shared = "-e --regexp -f --file -A -B -C -m --max-count --context --after-context --before-context "
	switch program {
	case "grep", "egrep", "fgrep", "ag", "ack":
		return shared + "-d -D --include --exclude --exclude-dir --ignore", true
	case "rg":
		return shared + "-g --glob --iglob -t --type -T --type-not -r --replace -M -j -d --max-depth", true
	case "fd", "fdfind":
		return "-E --exclude -t --type -d --max-depth", true
	case "sed", "gsed":
		return "-e --expression -f --file -l", true
	case "awk", "gawk", "mawk":
		return "-f --file -F -v", true
	case "jq", "yq":
		return "-f --from-file --indent", true
	}
	return "", false
}

// textOptions lists the options whose value is a text or a pattern, and no file.
func textOptions(program string) string {
	const anywhere = `--exclude --include --ignore --ignore-pattern --exclude-dir --glob --filter --pattern --grep
		--message --title --body --name --description --author --format`
	switch program {
	case "git":
		return anywhere + " -m -S -G -e"
	case "gh":
		return anywhere + " -t -b"
	case "zip", "diff":
		return anywhere + " -x"
	case "tree", "ls":
		return anywhere + " -I"
	}
	return anywhere
}

// steers reports whether a variable makes programs load or run other code.
func steers(name, value string) bool {
	if among(name, "PAGER GIT_PAGER EDITOR GIT_EDITOR VISUAL GIT_SEQUENCE_EDITOR") {
		return value != "" && !among(value, "cat true :")
	}
	if name == "GOFLAGS" {
		return strings.Contains(value, "exec") || HasUnknown(value)
	}
	for _, prefix := range []string{"LD_", "DYLD_", "GIT_CONFIG", "GIT_SSH"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return among(name, "PATH CDPATH HOME BASH_ENV ENV PS4 SHELL GIT_EXEC_PATH GIT_EXTERNAL_DIFF GIT_ASKPASS PERL5OPT RUBYOPT")
}

// gitSettingSteers reports whether git's -c sets anything but how git prints or signs.
func gitSettingSteers(setting string) bool {
	setting = strings.ToLower(setting)
	section, _, _ := strings.Cut(setting, ".")
	name, _, _ := strings.Cut(setting, "=")
	return !among(section, "color user advice") && !among(name, "core.quotepath commit.gpgsign") && setting != "core.pager=cat"
}

// Verbs gives how many of a command's plain words say what it does, as 2 for go test ./....
// It is 0 where the arguments decide how much harm it can do.
func Verbs(plain []string) int {
	program := plain[0]
	if among(program, shells+" rm mv cp dd chmod chown kill pkill curl wget ssh scp rsync python python3 node ruby perl source . sed awk find") {
		return 0
	}
	_, searches := searchOptions(program)
	if searches || among(program, takeNoFiles) || among(program, takeOnlyFiles) || len(plain) == 1 {
		return 1
	}
	_, hasSubcommands := ownOptions(program)
	switch {
	case !isVerb(plain[1]) && hasSubcommands:
		return 0
	case !isVerb(plain[1]):
		return 1
	case !among(plain[1], "run exec x compose") && !among(program, "gh aws"):
		return 2
	case len(plain) > 2 && isVerb(plain[2]):
		return 3
	}
	return 0
}

func isVerb(text string) bool {
	return text != "" && text[0] != '-' && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789-:_") == ""
}
