package pi

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pairhelm/cmd/internal/pi/peer"
	"pairhelm/session/config"
	"pairhelm/session/selection"
	"pairhelm/tools"
	"pairhelm/ui/kit"
)

// restore brings Pi's tools in line with the branch, or with the defaults in a new session.
func (s *session) restore(ctx context.Context) error {
	if s.Restored {
		return s.branch.Change(ctx, selection.Snapshot.FollowConsent)
	}
	defaults, defaultsErr := selection.DefaultChoices(s.project.Root)
	err := s.branch.Change(ctx, func(now selection.Snapshot) selection.Plan { return now.Begin(defaults) })
	if name := s.branch.Latest().PresetFlag; err == nil && name != "" {
		if presetErr := s.branch.ApplyPreset(ctx, name); presetErr != nil {
			s.say("error", "pairhelm: --tools-preset changed nothing: "+presetErr.Error())
		}
	}
	return errors.Join(defaultsErr, err)
}

// usePreset is /tools NAME.
func (s *session) usePreset(ctx context.Context, name string) error {
	before, err := s.branch.Load(ctx)
	if err != nil {
		return err
	}
	if err := s.branch.ApplyPreset(ctx, name); err != nil {
		return err
	}
	after, err := s.branch.Load(ctx)
	if err != nil {
		return err
	}
	lines := []string{fmt.Sprintf("Applied the preset %s.", after.Catalog.Choices.Preset)}
	lines = append(lines, selection.Differences(before.Catalog, after.Catalog)...)
	s.say("info", strings.Join(append(lines, after.Catalog.Remarks...), "\n"))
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
	for _, name := range names {
		// While a list is open, Enter picks from it. With nothing or a whole name typed, it must run the command.
		if typed != "" && name != typed && strings.HasPrefix(strings.ToLower(name), strings.ToLower(typed)) {
			items = append(items, completion{Value: kit.Line(name), Label: kit.Line(name)})
		}
	}
	return items, nil
}

// unusableTools says why some of our tools cannot work on this machine.
func (s *session) unusableTools() map[string]string {
	// Each call of a tool reports bad settings.
	settings, _ := config.Load()
	_, missing := settings.Runner().Locate()
	unusable := map[string]string{}
	for _, tool := range s.registry.List() {
		if missing != nil && tool.NeedsCodex {
			unusable[tool.Name] = fmt.Sprintf("not declared, since %v; then /reload", missing)
		}
	}
	return unusable
}

// toolCall is a call of one of our tools, with Pi's id for it.
type toolCall struct {
	tools.Call
	ID string
}

func (s *session) callTool(ctx context.Context, call toolCall) (any, error) {
	if call.Name == selection.PairTool && s.pairing.whyNot != nil {
		return nil, s.pairing.whyNot
	}
	call.Dir = s.Dir
	call.Host = hostName
	call.Progress = peer.Progress(ctx)
	call.MayWrite = func(paths []string) (string, error) { return s.mayWrite(ctx, call, paths) }
	call.Call.Requests = s.pairing.requestsFor
	result := s.registry.Call(ctx, call.Call)
	s.pairing.edited(result.Changed()...)
	return map[string]any{"text": result.Text, "image": result.Image(), "headline": result.Headline, "details": result.Details, "isError": result.IsError}, nil
}

// mayWrite holds our writers to what holds for Pi's own edit and write.
func (s *session) mayWrite(ctx context.Context, call toolCall, paths []string) (warning string, err error) {
	now, err := s.branch.Snapshot(ctx)
	if err != nil {
		return "", err
	}
	if !now.MayWrite(call.Name) {
		return "", fmt.Errorf("nothing was written: edit and write are both off, as in plan mode, so %s does not write either. "+
			"A dry run and a read-only task still work. The user can switch it on by name in /tools", call.Name)
	}
	if len(paths) == 0 {
		return "", nil
	}
	var guards struct {
		Refusal string
		Unasked bool
	}
	err = s.pi.Call(ctx, "guards", map[string]any{"call": call.ID, "paths": relativeTo(s.Dir, paths)}, &guards)
	switch {
	case err != nil:
		return "", err
	case guards.Refusal != "":
		return "", fmt.Errorf("nothing was written, since Pi refuses to edit %s", guards.Refusal)
	case guards.Unasked:
		return "Pi's own edit tool is not in this session, so extensions that protect paths from it were not asked.", nil
	}
	return "", nil
}

// relativeTo spells real paths as a model in dir would. One outside dir stays absolute.
func relativeTo(dir string, paths []string) []string {
	dir = config.RealPath(dir)
	paths = slices.Clone(paths)
	for i, path := range paths {
		if inside, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(inside) {
			paths[i] = inside
		}
	}
	return paths
}
