package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/selection"
)

func randomEdit(t *testing.T, random *rand.Rand) (edit selection.Edit) {
	patterns := []string{"edit", "write", "codex_task", "web_fetch", "web_fetch_codex", deleteIssue, "*", "w*", "*e*", "server tracker"}
	choices := []selection.Choice{selection.On, selection.Off, selection.Demand, selection.Ask, selection.Ask, selection.Block}
	pattern := patterns[random.IntN(len(patterns))]
	switch rule, isRule := selection.RuleAbout(pattern); random.IntN(8) {
	case 0:
		edit.Preset = &selection.Choices{Preset: selection.ReadOnlyPreset, Rules: []selection.Rule{{ReadOnly: true}}}
	case 1:
		if isRule {
			edit.Drop = []selection.Rule{rule}
		} else {
			edit.Forget = []string{pattern}
		}
	default:
		if err := edit.Add(choices[random.IntN(len(choices))], pattern); err != nil {
			t.Fatal(err)
		}
	}
	return edit
}

// randomChoices gives those of a session that has seen its default change.
func randomChoices(t *testing.T, random *rand.Rand) selection.Choices {
	s := selection.Snapshot{Fresh: true}
	for range random.IntN(4) {
		s.Defaults = s.Defaults.With(randomEdit(t, random))
	}
	s.Entry = s.Begin().Save
	for range 1 + random.IntN(4) {
		if random.IntN(3) == 0 {
			s.Defaults = s.Defaults.With(randomEdit(t, random))
		}
		s.Entry = s.Change(randomEdit(t, random)).Save
	}
	return *s.Entry.Choices
}

type policyVerdict struct {
	Offer, Writing string
	Asks           bool
}

// effect says what becomes of a tool and of its calls, in words that both sides can give.
func (v policyVerdict) effect(isWriter bool) string {
	switch {
	case v.Offer == "blocked" || v.Offer == "writer":
		return "stopped"
	case isWriter && v.Writing == "blocked":
		return fmt.Sprint(v.Offer, " no writes")
	}
	return fmt.Sprint(v.Offer, " asks:", v.Asks || isWriter && v.Writing == "ask")
}

func effectInGo(d selection.Decision) string {
	v := policyVerdict{Offer: string(d.Choice), Asks: d.Asks()}
	if d.Choice == selection.Ask {
		v.Offer = string(d.Beneath)
	}
	if d.NoWrites {
		v.Writing = "blocked"
	}
	return v.effect(true)
}

func TestTheExtensionDecidesAsGoDoes(t *testing.T) {
	tools := []selection.Tool{
		{Name: "edit", Source: selection.BuiltIn}, {Name: "write", Source: selection.BuiltIn}, {Name: "codex_task"},
		{Name: "web_fetch", ReadOnly: true}, {Name: "web_fetch_codex", ReadOnly: true}, {Name: "skill:pdf", Source: selection.Skills},
		{Name: deleteIssue, Server: "tracker", Deferred: true}, {Name: listIssues, Server: "tracker", Deferred: true, ReadOnly: true},
	}
	random := rand.New(rand.NewPCG(1, 2))
	var all []selection.Choices
	var cases []codextest.Object
	for range 5000 {
		all = append(all, randomChoices(t, random))
		cases = append(cases, codextest.Object{"choices": all[len(all)-1], "tools": tools})
	}
	policy, _ := filepath.Abs("../pi/extension/policy.ts")
	node := exec.Command("node", "--experimental-transform-types", "--no-warnings", "testdata/policy.mjs", policy)
	node.Stdin = strings.NewReader(codextest.JSON(cases))
	out, err := node.CombinedOutput()
	answers := json.NewDecoder(bytes.NewReader(out))
	for _, choices := range all {
		var answer struct {
			Verdicts []policyVerdict
			Limits   bool
		}
		if answers.Decode(&answer) != nil {
			t.Fatalf("node: %v\n%.2000s", err, out)
		}
		decider := choices.Decider()
		for i, tool := range tools {
			decision := decider.Decide(&tool)
			got, want := answer.Verdicts[i].effect(tool.Name == "codex_task"), effectInGo(decision)
			// The extension stops whatever read-only has switched off, also against other extensions.
			if answer.Verdicts[i].Offer == "writer" && decision.Choice == selection.Off {
				continue
			}
			if got != want || !answer.Limits && (decision.Asks() || decision.Choice == selection.Block) {
				t.Fatalf("%s is %q in the extension, and %q in Go, under %s", tool.Name, got, want, codextest.JSON(choices))
			}
		}
	}
}
