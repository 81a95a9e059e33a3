package codex

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const queryTimeout = 30 * time.Second

// Model is an entry of Codex's catalogue.
type Model struct {
	ID, About string
	Efforts   []string
	Upgrade   string // The successor, if this model is on its way out.
}

// Models lists the account's models, best first.
func (r Runner) Models(ctx context.Context) ([]Model, error) {
	type entry struct {
		Slug, Description, Visibility string
		Priority                      int
		Upgrade                       struct{ Model string }
		Levels                        []struct{ Effort string } `json:"supported_reasoning_levels"`
	}
	var catalog struct{ Models []entry }
	if err := r.queryJSON(ctx, "/", &catalog, "debug", "models"); err != nil {
		return nil, err
	}
	slices.SortStableFunc(catalog.Models, func(a, b entry) int { return a.Priority - b.Priority })
	var models []Model
	for _, e := range catalog.Models {
		if e.Visibility != "list" {
			continue
		}
		model := Model{ID: e.Slug, About: e.Description, Upgrade: e.Upgrade.Model}
		for _, level := range e.Levels {
			model.Efforts = append(model.Efforts, level.Effort)
		}
		models = append(models, model)
	}
	return models, nil
}

// DefaultModel is the model in the user's Codex settings, else the catalogue's first.
// No event names the model, so a caller that must report it passes this one explicitly.
func (r Runner) DefaultModel(ctx context.Context) (string, error) {
	if theirs, _ := ReadConfig(); theirs.Model != "" {
		return theirs.Model, nil
	}
	models, err := r.Models(ctx)
	if len(models) == 0 {
		return "", cmp.Or(err, Errorf(KindModel, "Codex lists no model; name one"))
	}
	return models[0].ID, nil
}

// Version is what Codex calls itself, such as "0.177.3".
func (r Runner) Version(ctx context.Context) (string, error) {
	out, err := r.query(ctx, "/", "--version")
	return strings.TrimPrefix(strings.TrimSpace(string(out)), "codex-cli "), err
}

// CheckLogin asks Codex whether it is signed in. That means nothing with a provider of
// the user's own, so no run depends on it.
func (r Runner) CheckLogin(ctx context.Context) error {
	_, err := r.query(ctx, "/", "login", "status")
	return err
}

// CheckSettings has Codex parse every safety setting. It then fails to find a thread,
// before it could spend anything.
func (r Runner) CheckSettings(ctx context.Context) error {
	r.SaveLog = nil
	_, err := r.Run(ctx, Request{Prompt: "$check", Sealed: true, Thread: "00000000-0000-4000-8000-000000000000", Timeout: queryTimeout})
	if err != nil && Describe(err).Kind == KindSession {
		return nil
	}
	return err
}

// CheckSandbox runs a command in the sandbox of a sealed run.
func (r Runner) CheckSandbox(ctx context.Context) error {
	req := Request{Sealed: true}
	scratch, _, err := r.prepare(&req)
	defer func() { _ = os.RemoveAll(scratch) }()
	if err != nil {
		return err
	}
	return r.CheckConfinement(ctx, req.Dir, *req.Confine)
}

// CheckConfinement proves, with no model, that a command runs under c and can read dir.
func (r Runner) CheckConfinement(ctx context.Context, dir string, c Confinement) error {
	program, err := r.Locate()
	if err != nil {
		return err
	}
	args := slices.Concat([]string{"sandbox"}, overrides(c.settings(r.installation(ctx, program), dir)))
	_, err = r.query(ctx, dir, append(args, "--permission-profile", profileName, "--", "/bin/sh", "-c", "ls")...)
	return err
}

func (r Runner) queryJSON(ctx context.Context, dir string, into any, args ...string) error {
	out, err := r.query(ctx, dir, args...)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(out, into); err != nil {
		return Errorf(KindUnavailable, "%s does not answer as Codex does (%v); %s", r.Program, err, InstallHint)
	}
	return nil
}

// query runs a subcommand that calls no model.
func (r Runner) query(ctx context.Context, dir string, args ...string) ([]byte, error) {
	program, err := r.Locate()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	var (
		stdout bytes.Buffer
		stderr ends
	)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, environment(), &stdout, &stderr
	err = runGuarded(ctx, cmd, nil)
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		err = explain(cmp.Or(complaint(stderr.String()), err.Error()))
	}
	return stdout.Bytes(), err
}
