package extract

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// language names the language of a block of code. Highlighters put it on the code element,
// on the block, or on a wrapper a few levels up.
func language(listing *node) string {
	n := listing
	if inner := listing.find(func(c *node) bool { return c.tag == atom.Code }); inner != nil && inner.size == listing.size {
		n = inner
	}
	for above := 0; n != nil && above < 8 && n.listings <= 1; n, above = n.parent, above+1 {
		switch name := strings.ToLower(declaredLanguage(n, n.size == listing.size)); name {
		case "":
		case "none", "default", "plain", "plaintext", "nohighlight", "undefined":
			return ""
		default:
			if len(name) <= 24 && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789+#._-") == "" {
				return name
			}
		}
		if n.prose() > listing.size*2+100 {
			break
		}
	}
	return ""
}

// declaredLanguage reads one element. A bare name counts only if the element is just the code.
func declaredLanguage(n *node, bare bool) string {
	classes := strings.FieldsFunc(strings.Replace(n.attr(atom.Class), "brush: ", "brush:", 1),
		func(r rune) bool { return r <= ' ' || r == ';' || r == ',' })
	for _, class := range classes {
		for _, prefix := range [...]string{"language-", "lang-", "highlight-source-", "highlight-text-", "highlight-", "brush:", "source-", "src-", "mw-highlight-lang-"} {
			if name, ok := strings.CutPrefix(class, prefix); ok {
				return name
			}
		}
	}
	if name := n.attr(atom.Lang); name != "" {
		return name
	}
	for _, class := range classes {
		if bare && isLanguage(class) {
			return class
		}
	}
	return ""
}

func isLanguage(name string) bool {
	switch name {
	case "bash", "c", "clojure", "console", "cpp", "csharp", "css", "dart", "diff", "dockerfile", "elixir", "erlang",
		"go", "haskell", "html", "ini", "java", "javascript", "js", "json", "julia", "kotlin", "lisp", "lua",
		"makefile", "markdown", "nix", "ocaml", "perl", "php", "powershell", "python", "r", "ruby", "rust",
		"scala", "scheme", "sh", "shell", "sql", "swift", "toml", "ts", "typescript", "xml", "yaml", "zig":
		return true
	}
	return false
}
