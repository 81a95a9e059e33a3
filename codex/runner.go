package codex

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
)

// Runner starts Codex.
type Runner struct {
	Program string
	// Private is a folder that no run may read. The proof of that plants a file in it, so it
	// must not lie in a temp folder, which macOS leaves open.
	Private string
	// Scratch gives a private folder, and SaveLog writes a new file in it.
	Scratch func() (string, error)
	SaveLog func(pattern string, data []byte) (path string, err error)
	// Mask, if set, masks a log in place of redact.Text, which knows no project's own secrets.
	Mask func(text string) string
}

// Run has Codex take one turn, once it has been shown to keep to the access. Its errors are
// of type *Error.
func (r Runner) Run(ctx context.Context, access Access, req Request) (Result, error) {
	if req.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, req.Timeout)
		defer cancel()
	}
	result := Result{Model: req.Model}
	log := debugLog{Prompt: req.Prompt, ExitCode: -1, StartedAt: time.Now()}
	err := r.confinedTurn(ctx, access, req, &result, &log)
	switch {
	case errors.Is(err, context.DeadlineExceeded) && ctx.Err() != nil && req.Timeout > 0:
		err = Errorf(KindTimeout, "Codex did not finish in %s; allow more time, or ask for less", req.Timeout.Round(time.Second))
	case errors.Is(err, syscall.E2BIG):
		err = Errorf(KindMalformed, "the text has too many $names, or the project too many hidden files, to keep each from Codex; send less")
	}
	log.Error = Describe(err)
	log.EndedAt = time.Now()
	result.Duration = log.EndedAt.Sub(log.StartedAt)
	if log.Args != nil {
		result.LogPath = r.save(log)
	}
	if err != nil {
		return result, log.Error
	}
	return result, nil
}

func (r Runner) confinedTurn(ctx context.Context, access Access, req Request, result *Result, log *debugLog) error {
	if err := req.check(); err != nil {
		return err
	}
	c, err := r.confine(ctx, access, req.WebSearch)
	if err != nil {
		return err
	}
	schemaPath, err := r.saveSchema(req.Schema)
	if err != nil {
		return err
	}
	defer os.Remove(schemaPath)
	// Nobody watches a run with no tools think.
	summaries := !access.NoShell
	log.Args = c.arguments(req, schemaPath, summaries)
	err = r.turn(ctx, c, req, result, log)
	if errors.Is(err, errSummariesRefused) && summaries {
		log.Args = c.arguments(req, schemaPath, false)
		err = r.turn(ctx, c, req, result, log)
	}
	return err
}

// errSummariesRefused is how a turn ends with a provider that gives this account, or this
// model, no reasoning summaries. The turn can be taken without them.
var errSummariesRefused = errors.New("the provider refused reasoning summaries")

func refusesSummaries(failure string) bool {
	return strings.Contains(failure, "reasoning.summary") || strings.Contains(failure, "reasoning summaries")
}

// turn runs Codex once, with the arguments in log, and fills in result and log as it goes.
func (r Runner) turn(ctx context.Context, c confinement, req Request, result *Result, log *debugLog) error {
	program, err := r.executable()
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var stdout, stderr ends
	events := stream{result: result, onEvent: req.OnEvent, running: map[string]int{}}
	cmd := exec.CommandContext(ctx, program, log.Args...)
	// The requirements may have changed since they were read, or differ for a resumed thread.
	events.onNotice = func(notice string) {
		if err := c.checkNotice(notice); err != nil {
			_ = cmd.Process.Kill()
			stop(err)
		}
	}
	cmd.Dir = c.Dir
	cmd.Env = c.environment()
	cmd.Stdin = strings.NewReader(req.Prompt)
	cmd.Stdout = io.MultiWriter(&events, &stdout)
	cmd.Stderr = &stderr
	err = runGuarded(ctx, cmd, c.placeholders())
	log.Cwd = c.Dir
	log.Stdout, log.Stderr = stdout.String(), stderr.String()
	log.ExitCode = cmd.ProcessState.ExitCode()
	events.end(log.Stderr)
	fellBack, stopped := errors.AsType[*Error](context.Cause(ctx))
	switch {
	case stopped:
		return fellBack
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, syscall.E2BIG):
		return err
	case refusesSummaries(events.failure):
		return errSummariesRefused
	case events.failure != "":
		return explain(events.failure)
	case !events.completed:
		return explain(cmp.Or(complaint(log.Stderr), events.lastError, fmt.Sprint("it ended before its turn did: ", cmp.Or(err, io.EOF))))
	case events.lostText && result.Answer == "":
		return Errorf(KindMalformed, "Codex's answer is longer than %d MB; ask for less", maxLineBytes>>20)
	}
	return req.accept(*result)
}

// saveSchema writes a request's schema, if it has one, since Codex takes only a file.
func (r Runner) saveSchema(schema string) (path string, err error) {
	if schema == "" {
		return "", nil
	}
	dir, err := r.Scratch()
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, "schema-"+rand.Text()+".json")
	return path, os.WriteFile(path, []byte(schema), 0o600)
}

// complaint is what stderr says, less a backtrace and the warnings that good runs print too.
func complaint(stderr string) string {
	stderr, _, _ = strings.Cut(stderr, "Stack backtrace:")
	var kept strings.Builder
	for line := range strings.Lines(stderr) {
		if !strings.HasPrefix(line, "WARNING") && !strings.Contains(line, " WARN ") {
			kept.WriteString(line)
		}
	}
	return strings.TrimSpace(kept.String())
}

// accept checks a completed turn, since Codex checks neither the thread nor the answer.
func (r Request) accept(result Result) error {
	switch {
	case r.Thread != "" && !strings.EqualFold(result.Thread, r.Thread):
		return Errorf(KindSession, "Codex answered on thread %q, not %s, so it has lost the earlier turns; start a new thread", result.Thread, r.Thread)
	case r.Keep && result.Thread == "":
		return Errorf(KindSession, "Codex gave no thread id, so this cannot be continued; upgrade Codex and start again")
	case strings.TrimSpace(result.Answer) == "":
		return Errorf(KindMalformed, "Codex ended its turn with no answer; try again")
	case r.Schema == "":
		return nil
	}
	if err := validate(r.Schema, result.Answer, r.Optional); err != nil {
		return Errorf(KindMalformed, "Codex's answer is not in the shape that was asked for (%s); try again", brief(err.Error(), 300))
	}
	return nil
}

// validate lets unknown fields pass. The API wants them ruled out, but they do no harm.
func validate(schemaText, answer string, optional []string) error {
	schemaText = strings.ReplaceAll(schemaText, `"additionalProperties":false`, `"additionalProperties":true`)
	var (
		schema jsonschema.Schema
		value  any
	)
	if json.Unmarshal([]byte(answer), &value) != nil {
		return errors.New("it is not JSON")
	}
	if err := json.Unmarshal([]byte(schemaText), &schema); err != nil {
		return err
	}
	makeOptional(&schema, optional)
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return err
	}
	return resolved.Validate(value)
}

// makeOptional stops a schema from requiring the named properties, at any depth.
func makeOptional(schema *jsonschema.Schema, names []string) {
	if schema == nil {
		return
	}
	schema.Required = slices.DeleteFunc(schema.Required, func(name string) bool { return slices.Contains(names, name) })
	makeOptional(schema.Items, names)
	for _, property := range schema.Properties {
		makeOptional(property, names)
	}
}
