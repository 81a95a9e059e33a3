package codex

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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

// Notice says that the model is on its way out. It is empty for a current one.
func (m Model) Notice() string {
	if m.Upgrade == "" {
		return ""
	}
	return fmt.Sprintf("%s is on its way out; Codex suggests %s", m.ID, m.Upgrade)
}

type wireModel struct {
	Slug, Description, Visibility string
	Priority                      int
	Upgrade                       struct{ Model string }
	Levels                        []struct{ Effort string } `json:"supported_reasoning_levels"`
}

// Models lists the account's models, best first. Codex may ask its provider for them.
func (r Runner) Models(ctx context.Context) ([]Model, error) {
	out, err := r.query(ctx, "debug", "models")
	if err != nil {
		return nil, err
	}
	var catalog struct{ Models []wireModel }
	if err := json.Unmarshal(out, &catalog); err != nil {
		return nil, Errorf(KindUnavailable, "%s does not answer as Codex does (%v); %s", r.Program, err, InstallHint)
	}
	slices.SortStableFunc(catalog.Models, func(a, b wireModel) int { return a.Priority - b.Priority })
	var models []Model
	for _, entry := range catalog.Models {
		if entry.Visibility != "list" {
			continue
		}
		model := Model{ID: entry.Slug, About: entry.Description, Upgrade: entry.Upgrade.Model}
		for _, level := range entry.Levels {
			model.Efforts = append(model.Efforts, level.Effort)
		}
		models = append(models, model)
	}
	return models, nil
}

// DefaultModel is the model in the user's Codex settings, else the account's first.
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
	out, err := r.query(ctx, "--version")
	return strings.TrimPrefix(strings.TrimSpace(string(out)), "codex-cli "), err
}

// query runs a subcommand that calls no model, and gives what it prints.
func (r Runner) query(ctx context.Context, args ...string) ([]byte, error) {
	var stdout boundedBuffer
	err := r.subcommand(ctx, invocation{args: args, dir: "/", variables: environment(), stdout: &stdout, explain: explain})
	return stdout.kept.Bytes(), err
}

// invocation is one start of a subcommand.
type invocation struct {
	args, variables []string
	dir             string
	stdin           io.Reader
	stdout          io.Writer
	placeholders    []string
	explain         func(complaint string) error
}

func (r Runner) subcommand(ctx context.Context, in invocation) error {
	program, err := r.executable()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	var stderr ends
	cmd := exec.CommandContext(ctx, program, in.args...)
	cmd.Dir = in.dir
	cmd.Env = in.variables
	cmd.Stdin = in.stdin
	cmd.Stdout = in.stdout
	cmd.Stderr = &stderr
	err = runGuarded(ctx, cmd, in.placeholders)
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		return in.explain(cmp.Or(complaint(stderr.String()), err.Error()))
	}
	return err
}

// boundedBuffer keeps the first maxLineBytes that are written to it.
type boundedBuffer struct {
	kept       bytes.Buffer
	overflowed bool
}

func (b *boundedBuffer) Write(data []byte) (int, error) {
	room := maxLineBytes - b.kept.Len()
	if len(data) > room {
		b.overflowed = true
	}
	b.kept.Write(data[:min(len(data), room)])
	return len(data), nil
}
