package markdown

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"pairhelm/tools/extract/dom"
	"pairhelm/tools/extract/textutil"
)

// texOf gives a formula as the TeX that it was made from, or else translates its MathML.
func texOf(math *dom.Node) string {
	isSource := func(n *dom.Node) bool {
		encoding := strings.ToLower(n.Attr(dom.EncodingKey))
		return n.Tag == atom.Annotation && (encoding == "" || strings.HasSuffix(encoding, "tex"))
	}
	if source := math.Find(isSource); source != nil {
		return source.PlainText()
	}
	if alt := math.Attr(atom.Alt); alt != "" {
		return alt
	}
	return translate(math)
}

// translate writes presentation MathML as TeX. Symbols stay the characters that they are.
func translate(n *dom.Node) string {
	var parts []string
	for c := range n.Children() {
		if !c.IsText() || c.Size > 0 {
			parts = append(parts, translate(c))
		}
	}
	part := func(i int) string {
		if i < len(parts) {
			return parts[i]
		}
		return ""
	}
	switch n.Name() {
	case "":
		return mathText(n.Text)
	case "annotation", "annotation-xml", "mphantom":
		return ""
	case "mi":
		return identifier(n, part(0))
	case "mtext", "ms":
		return `\text{` + strings.Join(parts, " ") + "}"
	case "mspace":
		return `\ `
	case "mfrac":
		if strings.Trim(n.Attr(dom.ThicknessKey), "pxtem") == "0" {
			return "{" + part(0) + ` \atop ` + part(1) + "}"
		}
		return `\frac{` + part(0) + "}{" + part(1) + "}"
	case "msqrt":
		return `\sqrt{` + joinTeX(parts) + "}"
	case "mroot":
		return `\sqrt[` + part(1) + "]{" + part(0) + "}"
	case "msup":
		return grouped(part(0)) + scripts("", part(1))
	case "msub", "munder", "msubsup", "munderover":
		return grouped(part(0)) + scripts(part(1), part(2))
	case "mover":
		return `\overset{` + part(1) + "}{" + part(0) + "}"
	case "mmultiscripts":
		return multiscripts(parts)
	case "mprescripts":
		return prescripts
	case "mfenced":
		return fenced(n, parts)
	case "menclose":
		return `\enclose{` + attributeOr(n, dom.NotationKey, "longdiv") + "}{" + joinTeX(parts) + "}"
	case "mtable":
		return `\begin{matrix}` + strings.Join(parts, ` \\ `) + `\end{matrix}`
	case "mtr", "mlabeledtr":
		return strings.Join(parts, " & ")
	case "maction":
		return part(0)
	}
	return joinTeX(parts)
}

// mathText escapes what TeX would read as its own, and drops the invisible operators.
func mathText(text string) string {
	var out strings.Builder
	for _, r := range textutil.OneLine(text) {
		if strings.ContainsRune("{}$%#&_", r) {
			out.WriteByte('\\')
		}
		if r < '\u2061' || r > '\u2064' {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// identifier keeps a name such as sin in one piece, and a vector apart from a number.
func identifier(n *dom.Node, name string) string {
	switch variant := n.Attr(dom.VariantKey); {
	case strings.HasPrefix(variant, "bold"):
		return `\mathbf{` + name + "}"
	case variant == "double-struck":
		return `\mathbb{` + name + "}"
	case variant == "script":
		return `\mathcal{` + name + "}"
	case utf8.RuneCountInString(name) > 1:
		return `\mathrm{` + name + "}"
	}
	return name
}

// joinTeX keeps two numbers apart, as in x^2 3.
func joinTeX(parts []string) string {
	var out []byte
	isDigit := func(c byte) bool { return '0' <= c && c <= '9' }
	for _, part := range parts {
		if part != "" && len(out) > 0 && isDigit(out[len(out)-1]) && isDigit(part[0]) {
			out = append(out, ' ')
		}
		out = append(out, part...)
	}
	return string(out)
}

func grouped(tex string) string {
	if utf8.RuneCountInString(tex) == 1 {
		return tex
	}
	return "{" + tex + "}"
}

func scripts(below, above string) (tex string) {
	if below != "" {
		tex += "_" + grouped(below)
	}
	if above != "" {
		tex += "^" + grouped(above)
	}
	return tex
}

// prescripts stands, among the parts of mmultiscripts, before the scripts that go on the left.
const prescripts = "{}"

// multiscripts takes a base, and then pairs of a subscript and a superscript.
func multiscripts(parts []string) string {
	if len(parts) == 0 {
		return ""
	}
	var left, right strings.Builder
	side := &right
	for rest := parts[1:]; len(rest) >= 2; {
		if rest[0] == prescripts {
			side = &left
			rest = rest[1:]
			continue
		}
		side.WriteString("{}" + scripts(rest[0], rest[1]))
		rest = rest[2:]
	}
	return left.String() + grouped(parts[0]) + strings.TrimPrefix(right.String(), "{}")
}

func fenced(n *dom.Node, parts []string) string {
	separator := mathText(attributeOr(n, dom.SeparatorsKey, ","))
	_, size := utf8.DecodeRuneInString(separator)
	return mathText(attributeOr(n, atom.Open, "(")) + strings.Join(parts, separator[:size]) + mathText(attributeOr(n, dom.CloseKey, ")"))
}

func attributeOr(n *dom.Node, key atom.Atom, fallback string) string {
	if value, ok := n.Lookup(key); ok {
		return value
	}
	return fallback
}
