package listing

import (
	"strings"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
)

// Language names the language of a block of code. Highlighters put it on the code element,
// on the block, or on a wrapper a few levels up.
func Language(listing *dom.Node) string {
	n := listing
	if inner := listing.Find(func(c *dom.Node) bool { return c.Tag == atom.Code }); inner != nil && inner.Size == listing.Size {
		n = inner
	}
	for level := 0; level < 8 && n != nil && n.Listings <= 1; level++ {
		switch name := strings.ToLower(declaredLanguage(n, n.Size == listing.Size)); name {
		case "":
		case "none", "default", "plain", "plaintext", "nohighlight", "undefined":
			return ""
		default:
			if len(name) <= 24 && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789+#._-") == "" {
				return name
			}
		}
		if n.Prose() > listing.Size*2+100 {
			break
		}
		n = n.Parent
	}
	return ""
}

// declaredLanguage reads one element. A bare name counts only if the element is just the code.
func declaredLanguage(n *dom.Node, bare bool) string {
	prefixes := [...]string{
		"language-", "lang-", "highlight-source-", "highlight-text-", "highlight-", "brush:", "source-", "src-", "mw-highlight-lang-",
	}
	classes := strings.FieldsFunc(strings.Replace(n.Attr(atom.Class), "brush: ", "brush:", 1),
		func(r rune) bool { return r <= ' ' || r == ';' || r == ',' })
	for _, class := range classes {
		for _, prefix := range prefixes {
			if name, ok := strings.CutPrefix(class, prefix); ok {
				return name
			}
		}
	}
	if name := n.Attr(atom.Lang); name != "" {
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
