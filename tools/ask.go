package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"pairhelm/codex"
	"pairhelm/session/config"
	"pairhelm/session/rules"
	"pairhelm/session/sandbox"
)

const maxAskChars = 100_000

type askArgs struct {
	Prompt          string   `json:"prompt" jsonschema:"Up to 100,000 characters"`
	Model           string   `json:"model,omitempty" jsonschema:"Exact id; Codex's default when absent"`
	ReasoningEffort string   `json:"reasoningEffort,omitempty" enum:"low,medium,high,xhigh,max,ultra"`
	SessionID       *string  `json:"sessionId,omitempty" jsonschema:"Absent: keep nothing. Empty: start a kept thread. Otherwise the thread to resume; repeat model and effort"`
	IncludeDirs     []string `json:"includeDirs,omitempty" jsonschema:"Up to 32 folders to read, relative, with no .. or ~. Not on a resumed thread"`
}

type askCodexArgs struct {
	askArgs
	Sandbox codex.Sandbox `json:"sandbox,omitempty" default:"read-only" enum:"read-only,workspace-write"`
}

type askLLMArgs struct {
	askArgs
	Provider string `json:"provider" enum:"codex"`
}

type askDetails struct {
	Provider  string       `json:"provider"`
	Response  string       `json:"response"`
	Model     string       `json:"model"`
	SessionID string       `json:"sessionId,omitempty"`
	Usage     *askUsage    `json:"usage,omitempty"`
	Error     *codex.Error `json:"error,omitempty"`
}

type askUsage struct {
	Provider       string `json:"provider"`
	Model          string `json:"model"`
	InputTokens    int    `json:"inputTokens"`
	OutputTokens   int    `json:"outputTokens"`
	CachedTokens   int    `json:"cachedTokens"`
	ThinkingTokens int    `json:"thinkingTokens"`
	DurationMs     int64  `json:"durationMs"`
	FellBack       bool   `json:"fellBack"` // Codex rerouted the call; we never do.
}

func (d *askDetails) report(_ []string, err error) {
	d.Provider = "codex"
	d.Error, _ = errors.AsType[*codex.Error](err)
}

func askCodex() Tool {
	return define(Tool{
		Name: "ask-codex", Title: "Ask Codex", MCPOnly: true, Destructive: true, OpenWorld: true, strict: true,
		Description: "Ask Codex about this project, for a review or a second opinion. It reads a masked copy, with no git or ignored files; a read-only codex_task has both. With workspace-write it works in place.",
	}, func(ctx context.Context, job *job, args askCodexArgs, details *askDetails) (string, error) {
		return ask(ctx, job, args.askArgs, args.Sandbox, details)
	})
}

func askLLM() Tool {
	return define(Tool{
		Name: "ask-llm", Title: "Ask Codex, by provider name", MCPOnly: true, OffByDefault: true, ReadOnly: true, OpenWorld: true, strict: true,
		Description: "Ask a provider about this project, read-only. The one provider is codex.",
	}, func(ctx context.Context, job *job, args askLLMArgs, details *askDetails) (string, error) {
		return ask(ctx, job, args.askArgs, codex.ReadOnly, details)
	})
}

func ask(ctx context.Context, job *job, args askArgs, mode codex.Sandbox, details *askDetails) (string, error) {
	req, err := args.request()
	if err != nil {
		return "", err
	}
	model, err := chooseModel(ctx, job.settings.Runner(), req)
	if err != nil {
		return "", err
	}
	if notice := model.Notice(); notice != "" {
		job.warn("%s", notice)
	}
	req.Model = model.ID
	var result sandbox.Result
	if mode == codex.ReadOnly {
		result, err = askInCopy(ctx, job, req, args.IncludeDirs)
	} else {
		result, err = askInPlace(ctx, job, req)
	}
	details.Model = result.Model
	if err != nil {
		return "", err
	}
	details.Response = result.Answer
	details.Usage = &askUsage{
		Provider:       "codex",
		Model:          result.Model,
		InputTokens:    result.Usage.Input,
		OutputTokens:   result.Usage.Output,
		CachedTokens:   result.Usage.Cached,
		ThinkingTokens: result.Usage.Reasoning,
		DurationMs:     result.Duration.Milliseconds(),
		FellBack:       result.Model != req.Model,
	}
	if details.Usage.FellBack {
		job.warn("%s was asked for, but Codex rerouted the call to %s", req.Model, result.Model)
	}
	if !req.Keep {
		return result.Answer, nil
	}
	details.SessionID = result.Thread
	return fmt.Sprintf("%s\n\n[Thread ID: %s]", result.Answer, result.Thread), nil
}

func askInCopy(ctx context.Context, job *job, req codex.Request, includeDirs []string) (sandbox.Result, error) {
	question := sandbox.Question{Dir: job.dir, Hidden: job.stopped(rules.Read).Globs()}
	for _, dir := range includeDirs {
		question.Focus = append(question.Focus, config.RealPath(filepath.Join(job.dir, strings.TrimSpace(dir))))
	}
	job.progress("making the masked copy")
	today, err := sandbox.ForQuestion(ctx, question)
	if err != nil {
		return sandbox.Result{}, err
	}
	defer today.Close()
	if today.Root == "" {
		job.warn("%s is no project's folder, so Codex could read no files", job.dir)
	}
	for i, dir := range question.Focus {
		if !today.Holds(dir) {
			job.warn("Codex could read nothing in %s, which is missing, ignored or withheld; a read-only codex_task reads ignored files", includeDirs[i])
		}
	}
	result, err := today.Run(ctx, job.watched(req))
	if result.Masked {
		job.warn("%s", maskedWarning)
	}
	if result.Blind() {
		job.warn("every command of Codex's was refused, so it read no file; run `pairhelm doctor`")
	}
	return result, err
}

func askInPlace(ctx context.Context, job *job, req codex.Request) (sandbox.Result, error) {
	w, err := job.workspace("")
	if err != nil {
		return sandbox.Result{}, err
	}
	task := w.task(codex.WorkspaceWrite)
	if err := task.Check(job.settings); err != nil {
		return sandbox.Result{}, err
	}
	if err := job.askToWrite(nil); err != nil {
		return sandbox.Result{}, err
	}
	done, err := w.takeTurn(ctx, req.Timeout)
	if err != nil {
		return sandbox.Result{}, err
	}
	defer done()
	var changes outcome
	result, err := w.delegate(ctx, task, req, &changes)
	if changes.UndoID != 0 {
		job.warn("Codex changed these files: %s. %s", listed(changes.FilesChanged), undoHint(changes.UndoID))
	}
	for _, note := range changes.Notes {
		job.warn("%s", note)
	}
	if result.MayLackAccess {
		job.warn("%s", accessNote)
	}
	return result, err
}

// request refuses what Codex would drop or pass on unchecked.
func (a askArgs) request() (codex.Request, error) {
	req := codex.Request{Prompt: a.Prompt, Model: a.Model, Effort: a.ReasoningEffort, Keep: a.SessionID != nil}
	theirs, _ := codex.ReadConfig() // Codex itself says what is wrong with its settings.
	req.Timeout = codex.TimeLimit(cmp.Or(req.Effort, theirs.Effort))
	if req.Keep {
		req.Thread = *a.SessionID
	}
	dirs, err := codex.CleanIncludeDirs(a.IncludeDirs)
	switch chars := utf8.RuneCountInString(a.Prompt); {
	case err != nil:
		return req, err
	case chars > maxAskChars:
		return req, fmt.Errorf("the prompt has %d characters; keep it to %d", chars, maxAskChars)
	case len(dirs) > 0 && req.Thread != "":
		return req, errors.New("includeDirs cannot be given when a session is resumed; leave it out, since the thread has those of its first call")
	case len(dirs) > 0:
		req.Prompt += fmt.Sprintf("\n\nRead these folders of the project as needed: %q", dirs)
	}
	return req, nil
}

// chooseModel finds the request's model, or the default, among the account's, and checks
// that it takes the effort.
func chooseModel(ctx context.Context, runner codex.Runner, req codex.Request) (codex.Model, error) {
	id := req.Model
	if id == "" {
		var err error
		id, err = runner.DefaultModel(ctx)
		if err != nil {
			return codex.Model{}, err
		}
	}
	models, _ := runner.Models(ctx)
	i := slices.IndexFunc(models, func(model codex.Model) bool { return model.ID == id })
	if i < 0 {
		// A model that the catalogue lacks is for the provider to judge.
		return codex.Model{ID: id}, nil
	}
	model := models[i]
	if req.Effort != "" && !slices.Contains(model.Efforts, req.Effort) {
		return model, codex.Errorf(codex.KindModel, "%s does not take the effort %s; choose from %s", id, req.Effort, strings.Join(model.Efforts, ", "))
	}
	return model, nil
}
