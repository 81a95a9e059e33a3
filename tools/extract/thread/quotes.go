package thread

import (
	"strings"

	"pairhelm/tools/extract/dom"
)

// A quote that is no longer than this many words is cheap, and is kept whole.
const quoteOpening = 6

// shortenQuotes cuts each quote of an earlier post down to its first words, which are enough
// to tell what is being answered. A quote of anything else stays whole.
func shortenQuotes(posts []*post) {
	said := phrases{}
	for _, p := range posts {
		p.text.Walk(func(n *dom.Node) bool {
			if n.Has(dom.HintQuote) {
				shortenQuote(n, said)
				return false
			}
			return n.Nested && !n.Code
		})
		said.add(strings.Fields(p.text.PlainText()))
	}
}

// phrases is a set of runs of words.
type phrases map[[3]string]bool

func (p phrases) add(words []string) {
	for i := 3; i <= len(words); i++ {
		p[[3]string(words[i-3:i])] = true
	}
}

// repeatedFrom returns the index from which every word is in a phrase that was said before.
func (p phrases) repeatedFrom(words []string) int {
	start := len(words)
	for end := len(words); end >= max(start, 3); end-- {
		if p[[3]string(words[end-3:end])] {
			start = end - 3
		}
	}
	return start
}

// shortenQuote keeps what is new in a quote, such as "Ann wrote:", and the opening of the rest.
func shortenQuote(quote *dom.Node, said phrases) {
	words := strings.Fields(quote.PlainText())
	kept := said.repeatedFrom(words) + quoteOpening
	if kept >= len(words) || kept > 3*quoteOpening {
		return
	}
	quote.RemoveChildren()
	quote.Append(dom.NewText(strings.Join(words[:kept], " ") + " …"))
}
