package pi

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pairhelm/cmd/internal/pi/branch"
	"pairhelm/session/config"
	"pairhelm/session/selection"
	"pairhelm/ui/kit"
	"pairhelm/ui/toolpanel"
)

// toolsCommand is /tools.
type toolsCommand struct{ session *session }

func (c toolsCommand) showTools(ctx context.Context, preset string) error {
	s := c.session
	if preset != "" {
		return c.usePreset(ctx, preset)
	}
	if !s.hasTUI() {
		return errors.New("/tools needs Pi's TUI; run `pairhelm tools` in a terminal to change this session's tools from there")
	}
	settings, err := config.Load()
	s.warn(err)
	root := s.project.Root
	targets := []toolpanel.Target{s.self(), toolpanel.ProjectDefault{Root: root, Registry: s.registry}}
	return s.overlay.ShowScreen(ctx, toolpanel.New(toolpanel.Options{
		Targets: func(context.Context) []toolpanel.Target { return targets },
		Dir:     s.Dir, Root: root, Registry: s.registry, ApplyKey: settings.ApplyKey,
	}))
}

// usePreset is /tools NAME, and /tools reset.
func (c toolsCommand) usePreset(ctx context.Context, name string) error {
	s := c.session
	edit, done := selection.Edit{Reset: true}, "The tools are back to the defaults."
	if !strings.EqualFold(name, selection.ResetWord) {
		preset, err := selection.FindPreset(name)
		if err != nil {
			return err
		}
		edit = selection.Edit{Preset: &preset.Choices}
		done = fmt.Sprintf("Applied the preset %s.", preset.Choices.Preset)
	}
	before, err := s.branch.Load(ctx)
	if err != nil {
		return err
	}
	after, err := s.branch.Apply(ctx, branch.Staged{Edit: edit})
	if err != nil {
		return err
	}
	lines := slices.Concat([]string{done}, selection.Differences(before.Catalog, after.Catalog), after.Catalog.Remarks)
	s.say("info", strings.Join(lines, "\n"))
	return nil
}

// completion is an item of Pi's list under the prompt.
type completion struct {
	Value string `json:"value"`
	Label string `json:"label"`
}

func completePreset(_ context.Context, typed string) (any, error) {
	// A damaged file is reported when a preset is applied.
	names, _ := selection.PresetNames()
	var items []completion
	for _, name := range append(names, selection.ResetWord) {
		// While a list is open, Enter picks from it. With nothing or a whole name typed, it must run the command.
		if typed != "" && name != typed && strings.HasPrefix(strings.ToLower(name), strings.ToLower(typed)) {
			items = append(items, completion{Value: kit.Line(name), Label: kit.Line(name)})
		}
	}
	return items, nil
}
