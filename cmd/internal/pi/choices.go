package pi

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pairhelm/cmd/internal/pi/peer"
	"pairhelm/session/config"
	"pairhelm/session/selection"
	"pairhelm/tools"
)

// restore brings Pi's tools in line with the branch, or with the defaults in a new session.
func (s *session) restore(ctx context.Context) error {
	plan := selection.Snapshot.Begin
	if s.Restored {
		plan = selection.Snapshot.FollowConsent
	}
	if err := s.branch.Change(ctx, plan); err != nil {
		return err
	}
	if name := s.branch.Latest().PresetFlag; name != "" && !s.Restored {
		preset, err := selection.FindPreset(name)
		if err == nil {
			err = s.branch.Edit(ctx, selection.Edit{Preset: &preset.Choices})
		}
		if err != nil {
			s.say("error", "pairhelm: --tools-preset changed nothing: "+err.Error())
		}
	}
	return s.branch.FollowDefaults(ctx)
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
	ID     string
	Limits limits
}

func (s *session) callTool(ctx context.Context, call toolCall) (any, error) {
	if call.Name == selection.PairTool && s.pairing.whyNot != nil {
		return nil, s.pairing.whyNot
	}
	call.Dir = s.Dir
	call.Host = hostName
	call.Progress = peer.Progress(ctx)
	permission := permission{session: s, call: call, set: call.Limits.set()}
	call.Rules = new(permission.set)
	call.Permit = func(step tools.Step) error { return permission.permit(ctx, step) }
	call.MayWrite = func(paths []string) (string, error) { return s.mayWrite(ctx, call, paths) }
	call.AskGuards = func(paths []string) (string, error) { return s.askGuards(ctx, call, paths) }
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
	if err := now.MayWrite(call.Name); err != nil {
		return "", err
	}
	warning, err = s.askGuards(ctx, call, paths)
	if err != nil {
		return "", fmt.Errorf("nothing was written, since %w", err)
	}
	return warning, nil
}

// askGuards asks the extensions that protect paths from Pi's edit.
func (s *session) askGuards(ctx context.Context, call toolCall, paths []string) (warning string, err error) {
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
		return "", fmt.Errorf("Pi refuses to edit %s", guards.Refusal) //nolint:staticcheck // It is a name.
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
		// Pi would read these as the home folder, a URL or, before 1.11, a mention.
		if strings.HasPrefix(paths[i], "~") || strings.HasPrefix(paths[i], "file:") || strings.HasPrefix(paths[i], "@") {
			paths[i] = "./" + paths[i]
		}
	}
	return paths
}
