// Package sarif writes a review in SARIF 2.1.0, with all that GitHub's code scanning requires.
package sarif

import (
	"encoding/json"
	"net/url"
	"path/filepath"
	"strings"
)

// review is what a log is made from.
type review struct {
	// failure says why the review failed. An upload replaces the one before it, so a
	// log with no results would close every alert; one that is marked as failed closes none.
	failure string
	alerts  []alert
}

// missed stands in an alert's severity for a file that was not reviewed.
const missed = "not-reviewed"

// alert is a finding that still needs work, or a file that the review missed.
type alert struct {
	id          string
	severity    string // high, medium, low or missed.
	text        string
	file        string // From the repository's root.
	first, last int
}

type object = map[string]any

// rule is a severity. A reviewer has no fixed rules, and an alert needs one whose id is stable.
type rule struct{ severity, level, summary, help string }

func rules() []rule {
	const check = "A model reported this while it reviewed a change. Check it against the source; `pairhelm pair show ID` has the whole finding."
	return []rule{
		{severity: "high", level: "error", summary: "A fault of high severity, reported by Codex", help: check},
		{severity: "medium", level: "warning", summary: "A fault of medium severity, reported by Codex", help: check},
		{severity: "low", level: "note", summary: "A fault of low severity, reported by Codex", help: check},
		{severity: missed, level: "warning", summary: "Changed lines that were not reviewed by Codex", help: "The message says why, and how to have them reviewed."},
	}
}

func (r rule) id() string { return "codex/" + r.severity }

// encode gives the log.
func encode(r review) ([]byte, error) {
	descriptors := []object{}
	results := []object{}
	for _, rule := range rules() {
		descriptors = append(descriptors, object{
			"id":                   rule.id(),
			"shortDescription":     object{"text": rule.summary},
			"fullDescription":      object{"text": rule.summary + ", a read-only reviewer."},
			"help":                 object{"text": rule.help},
			"defaultConfiguration": object{"level": rule.level},
		})
		for _, a := range r.alerts {
			if a.severity == rule.severity {
				results = append(results, a.result(rule))
			}
		}
	}
	invocation := object{"executionSuccessful": r.failure == ""}
	if r.failure != "" {
		invocation["toolExecutionNotifications"] = []object{{"level": "error", "message": message(r.failure)}}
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
func (a alert) result(rule rule) object {
	first := max(a.first, 1)
	result := object{
		"ruleId":  rule.id(),
		"level":   rule.level,
		"message": message(a.text),
		"locations": []object{{"physicalLocation": object{
			"artifactLocation": object{"uri": uri(a.file)},
			"region":           object{"startLine": first, "endLine": max(a.last, first)},
		}}},
	}
	if a.id != "" {
		result["properties"] = object{"findingId": a.id}
	}
	return result
}

// message escapes the brackets that SARIF would read as a link, and the braces that it would
// read as a placeholder.
func message(text string) object {
	return object{"text": strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}").Replace(text)}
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
