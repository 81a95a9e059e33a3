package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"pairhelm/codex"
)

const (
	maxAskChars = 100_000
	askTimeout  = 800 * time.Second
)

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
		Description: "Ask Codex about this project, for a review or a second opinion. Read-only unless sandbox says otherwise.",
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

func ask(ctx context.Context, job *job, args askArgs, sandbox codex.Sandbox, details *askDetails) (string, error) {
	req, err := args.request(ctx, job.settings.Runner())
	if err != nil {
		return "", err
	}
	req.Dir, req.Sandbox, req.OnEvent = job.dir, sandbox, func(event codex.Event) { job.progress(event.String()) }
	if sandbox != codex.ReadOnly {
		w, err := job.workspace("")
		if err != nil {
			return "", err
		}
		done, err := w.takeTurn(ctx, askTimeout)
		if err != nil {
			return "", err
		}
		defer done()
	}
	job.progress("asking " + req.Model)
	result, err := job.settings.Runner().Run(ctx, req)
	if details.Model = result.Model; err != nil {
		return "", err
	}
	used := result.Usage
	details.Response = result.Answer
	details.Usage = &askUsage{"codex", result.Model, used.Input, used.Output, used.Cached, used.Reasoning, result.Duration.Milliseconds(), result.Model != req.Model}
	if details.Usage.FellBack {
		job.warn("%s was asked for, but Codex rerouted the call to %s", req.Model, result.Model)
	}
	if !req.Keep {
		return result.Answer, nil
	}
	details.SessionID = result.Thread
	return fmt.Sprintf("%s\n\n[Thread ID: %s]", result.Answer, result.Thread), nil
}

// request refuses what Codex would drop or pass on unchecked.
func (a askArgs) request(ctx context.Context, runner codex.Runner) (codex.Request, error) {
	req := codex.Request{Prompt: a.Prompt, Model: a.Model, Effort: a.ReasoningEffort, Keep: a.SessionID != nil, Timeout: askTimeout}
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
	if req.Model == "" {
		if req.Model, err = runner.DefaultModel(ctx); err != nil {
			return req, err
		}
	}
	if req.Effort == "" {
		return req, nil
	}
	// A model that the catalogue lacks is for the provider to judge.
	models, _ := runner.Models(ctx)
	for _, model := range models {
		if model.ID == req.Model && !slices.Contains(model.Efforts, req.Effort) {
			return req, codex.Errorf(codex.KindModel, "%s does not take the effort %s; choose from %s", model.ID, req.Effort, strings.Join(model.Efforts, ", "))
		}
	}
	return req, nil
}
