package withhold

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A licence may come before the mark.
const maxOpeningBytes = 4000

var generatedMark = sync.OnceValue(func() *regexp.Regexp {
	// An indented mark, or one behind a second comment sign, is an example of one.
	return regexp.MustCompile(`^ {0,2}<?(Code generated .* DO NOT EDIT|@generated\b|(?i:auto-?generated.*do not (edit|modify)))`)
})

// hasGeneratedMark looks only in a file's opening comments. Further down, or in a template,
// the mark is what a generator writes, and somebody wrote the generator.
func hasGeneratedMark(file, source string) bool {
	if isTemplate(file) {
		return false
	}
	opening := strings.TrimPrefix(source[:min(len(source), maxOpeningBytes)], "\ufeff")
	return slices.ContainsFunc(openingComments(file, opening), generatedMark().MatchString)
}

func isTemplate(file string) bool {
	endings := strings.Fields("tmpl tpl gotmpl gotpl template j2 jinja jinja2 mustache hbs handlebars erb ejs eex liquid ftl vm mako njk tera tt t4 stg in")
	_, dotted, _ := strings.Cut(strings.ToLower(path.Base(file)), ".")
	return slices.ContainsFunc(strings.Split(dotted, "."), func(ending string) bool { return slices.Contains(endings, ending) })
}

var (
	lineComment = sync.OnceValue(func() *regexp.Regexp {
		// A # with a word right behind it is code in C, Rust and CSS.
		return regexp.MustCompile(`^(?://[/!]*|--+|;+|%+|#+[ \t]|#+$|#!/|<\?xml|<\?php$)`)
	})
	blockComments = [][2]string{{"/*", "*/"}, {"<!--", "-->"}, {"{-", "-}"}, {"(*", "*)"}, {"<#", "#>"}}
	docstrings    = [][2]string{{`"""`, `"""`}, {"'''", "'''"}}
)

// openingComments gives the lines of the comments before a file's first code, less their signs.
func openingComments(file, source string) []string {
	blocks := blockComments
	if path.Ext(file) == ".py" {
		blocks = slices.Concat(blocks, docstrings)
	}
	var lines []string
	for source = strings.TrimSpace(source); source != ""; source = strings.TrimSpace(source) {
		i := slices.IndexFunc(blocks, func(signs [2]string) bool { return strings.HasPrefix(source, signs[0]) })
		if i >= 0 {
			var comment string
			comment, source, _ = strings.Cut(source[len(blocks[i][0]):], blocks[i][1])
			for line := range strings.Lines(comment) {
				lines = append(lines, strings.TrimLeft(line, " \t*!"))
			}
			continue
		}
		var line string
		line, source, _ = strings.Cut(source, "\n")
		sign := lineComment().FindString(strings.TrimSpace(line))
		if sign == "" {
			break
		}
		lines = append(lines, line[len(sign):])
	}
	return lines
}
