package mcp

import (
	"testing"

	"pairhelm/codex/codextest"
	"pairhelm/session/selection"
)

func TestAnAskOnEditLeavesNoWayToWrite(t *testing.T) {
	fake, repo := project(t)
	fake.Will(codextest.Answers("an opinion"))
	must(t, selection.ProjectDefault(repo.Root).Change(selection.Edit{Names: selection.Changes{"edit": selection.Ask, "web_fetch": selection.Block}}))
	c := connect(t, repo.Root)
	c.offers("ask-codex web_search web_search_codex")
	c.refuses("ask-codex", args{"prompt": "write", "sandbox": "workspace-write"}, "nothing was written", "edit")
	if _, text := c.call("ask-codex", args{"prompt": "look"}); text != "an opinion" {
		t.Errorf("got %q", text)
	}
}
