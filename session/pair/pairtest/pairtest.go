// Package pairtest has the project and the reviewer's answers that tests of pairing share.
package pairtest

import (
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/git/repotest"
)

// Total is cart/total.go after the change. Its line 5 is the one to find fault with.
const Total = `package cart

// Total adds up a cart.
func Total(items []Item) Cents {
	var sum float64
	for _, it := range items {
		sum += it.Price.Dollars() * float64(it.Count)
	}
	return Cents(sum * 100)
}

// Average is the mean price of a line.
func Average(items []Item) Cents {
	return Total(items) / Cents(len(items))
}
`

// Shop is a repository with an uncommitted change to cart/total.go.
func Shop(t testing.TB) *repotest.Repo {
	t.Helper()
	return repotest.New(t, ".gitignore", "*.log\n", "cart/total.go", `package cart

// Total adds up a cart.
func Total(items []Item) Cents {
	var sum Cents
	for _, it := range items {
		sum += it.Price * Cents(it.Count)
	}
	return sum
}
`).Write("cart/total.go", Total)
}

// Finding is one as the reviewer writes it.
func Finding(severity, title, file string, line int, quote string) codextest.Object {
	return codextest.Object{"severity": severity, "title": title, "file": file, "line_start": line, "line_end": line, "quote": quote,
		"body": "Rounding loses a cent on long carts.", "recommendation": "Sum in Cents instead."}
}

// Float is the high finding in Total.
func Float() codextest.Object {
	return Finding("high", "Money summed as float", "cart/total.go", 5, "var sum float64")
}

// EmptyCart is the medium finding in Total.
func EmptyCart() codextest.Object {
	finding := Finding("medium", "Empty cart panics", "cart/total.go", 14, "Total(items) / Cents(len(items))")
	finding["body"], finding["recommendation"] = "With no items this divides by zero.", "Return 0 for an empty cart."
	return finding
}

// Review is the reviewer's answer.
func Review(findings ...codextest.Object) codextest.Object {
	return codextest.Object{"summary": "The change was read in full.", "resolved": []string{}, "findings": append([]codextest.Object{}, findings...)}
}
