package pair

import (
	"testing"

	"pairhelm/session/rules"
	"pairhelm/session/selection"
)

func TestAFileThatReadBlocksIsExemptAndNotInTheCopy(t *testing.T) {
	s := newScene(t)
	s.Write("notes/old.txt", "topsecret one\n", "plans/old.txt", "topsecret two\n", "asked.txt", "").Commit()
	s.Write("other.go", "0\n")
	s.start(terms())

	var edit selection.Edit
	must(0, edit.Add(selection.Block, "read(notes/**)"))
	must(0, edit.Add(selection.Ask, "read(asked.txt)"))
	must(0, selection.ProjectDefault(s.Root).Change(edit))
	s.project.SessionRules = func() []rules.Rule { return []rules.Rule{must(rules.Parse(rules.Block, "read(plans/)"))} }
	s.Write("notes/new.txt", "topsecret three\n", "plans/old.txt", "topsecret four\n", "asked.txt", "may be sent\n")
	has(t, s.plan().Sheet(), "notes/new.txt", "blocked by your rule on read")
	has(t, s.round(), "may be sent", "!topsecret")
	has(t, s.fake.Saw(s.fake.Calls()), "other.go", "!old.txt", "!new.txt")
}
