package mcp

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"pairhelm/codex/codextest"
	"pairhelm/session/selection"
)

func TestTheSkillIsNamedAfterItsFolder(t *testing.T) {
	var front struct{ Name, Description string }
	must(t, yaml.Unmarshal([]byte(strings.Split(string(skill), "---\n")[1]), &front))
	if front.Name != filepath.Base(filepath.Dir(cursor("").skill())) || front.Description == "" || len(front.Description) > 1024 {
		t.Errorf("the front matter is %+v", front)
	}
}

func TestTheServerTakesEveryCallThatTheSkillShows(t *testing.T) {
	fake, repo := project(t)
	must(t, selection.UserDefault().Change(selection.Edit{Names: selection.Changes{"ask-llm": selection.On}}))
	c := connect(t, repo.Root)
	filled := strings.NewReplacer("MODEL", "gpt-5.5", "EFFORT", "high", "DIR", "src", "SESSION", codextest.Thread).Replace(string(skill))
	prompts := 0
	for _, shown := range regexp.MustCompile("```json\n(.*)\n```").FindAllStringSubmatch(filled, -1) {
		var call struct {
			Tool      string
			Arguments args
		}
		must(t, json.Unmarshal([]byte(shown[1]), &call))
		fake.Will(codextest.Answers("No findings."))
		if call.Arguments["runId"] != nil {
			call.Arguments["runId"] = c.starts(call.Tool, args{"prompt": "Review.", "sessionId": "", "waitSeconds": 0})
		}
		_, text := c.call(call.Tool, call.Arguments)
		for strings.HasPrefix(text, "Still running") {
			_, text = c.call(call.Tool, args{"runId": regexp.MustCompile(`run-\w+`).FindString(text)})
		}
		if call.Arguments["cancel"] != nil {
			continue
		}
		contains(t, text, "No findings.", "[Thread ID: ")
		if call.Arguments["runId"] != nil {
			continue
		}
		prompts++
		contains(t, fake.Args(fake.Calls()), `default_permissions="pairhelm_confined"`, "--model gpt-5.5", `effort="high"`)
	}
	if prompts != 4 {
		t.Errorf("the skill shows %d calls, not a first and a later one for each tool", prompts)
	}
}
