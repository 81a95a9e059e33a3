// Package sarif writes a review in SARIF 2.1.0, with all that GitHub's code scanning requires.
package sarif

import (
	"encoding/json"
	"net/url"
	"path/filepath"
	"strings"
)

// Review is what a log is made from.
type Review struct {
	// Failure says why the review is not whole. An upload replaces the one before it, so a
	// log with no results would close every alert; one that is marked as failed closes none.
	Failure string
	Alerts  []Alert
}

// Alert is a finding that still needs work.
type Alert struct {
	ID          string
	Severity    string // high, medium or low.
	Text        string
	File        string // From the repository's root.
	First, Last int
}

type object = map[string]any

// rule is a severity. A reviewer has no fixed rules, and an alert needs one whose id is stable.
type rule struct{ severity, level, summary string }

func rules() []rule {
	return []rule{
		{severity: "high", level: "error", summary: "A fault of high severity, reported by Codex"},
		{severity: "medium", level: "warning", summary: "A fault of medium severity, reported by Codex"},
		{severity: "low", level: "note", summary: "A fault of low severity, reported by Codex"},
	}
}

func (r rule) id() string { return "codex/" + r.severity }

// Encode gives the log.
func Encode(review Review) ([]byte, error) {
	const help = "A model reported this while it reviewed a change. Check it against the source; `pairhelm pair show ID` has the whole finding."
	descriptors := []object{}
	results := []object{}
	for _, rule := range rules() {
		descriptors = append(descriptors, object{
			"id":                   rule.id(),
			"shortDescription":     object{"text": rule.summary},
			"fullDescription":      object{"text": rule.summary + ", a read-only reviewer."},
			"help":                 object{"text": help},
			"defaultConfiguration": object{"level": rule.level},
		})
		for _, alert := range review.Alerts {
			if alert.Severity == rule.severity {
				results = append(results, alert.result(rule))
			}
		}
	}
	invocation := object{"executionSuccessful": review.Failure == ""}
	if review.Failure != "" {
		invocation["toolExecutionNotifications"] = []object{{"level": "error", "message": message(review.Failure)}}
	}
	return json.MarshalIndent(object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "pairhelm", "rules": descriptors}},
			"invocations": []object{invocation},
			"results":     results,
		}},
	}, "", "  ")
}

// result has no partialFingerprints, since GitHub's upload action computes its own.
func (a Alert) result(rule rule) object {
	first := max(a.First, 1)
	return object{
		"ruleId":     rule.id(),
		"level":      rule.level,
		"message":    message(a.Text),
		"properties": object{"findingId": a.ID},
		"locations": []object{{"physicalLocation": object{
			"artifactLocation": object{"uri": uri(a.File)},
			"region":           object{"startLine": first, "endLine": max(a.Last, first)},
		}}},
	}
}

// message escapes the brackets that SARIF would read as a link.
func message(text string) object {
	return object{"text": strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)}
}

// uri is relative to the root, also for a path that a model made up: one bad location would
// fail the whole upload.
func uri(file string) string {
	if !filepath.IsLocal(file) {
		return "."
	}
	segments := strings.Split(file, "/")
	for i, segment := range segments {
		// A colon in the first segment would read as a scheme.
		segments[i] = strings.ReplaceAll(url.PathEscape(segment), ":", "%3A")
	}
	return strings.Join(segments, "/")
}
