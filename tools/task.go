package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pairhelm/codex"
)

const taskPrompt = `Do the task below on your own; nobody can answer questions. Keep to what it asks, follow any AGENTS.md, leave other work in the tree alone, and do not commit. ` +
	`Run the relevant tests if you change code. Then answer with the JSON object only: whether the task is done, a short summary (the answer, if the task is a question), ` +
	`the files you changed, the test commands you ran, and notes on anything left undone.

Task:
`

const taskSchema = `{"type":"object","additionalProperties":false,"required":["success","summary","files_changed","tests_run","notes"],"properties":{
"success":{"type":"boolean"},"summary":{"type":"string"},"files_changed":{"type":"array","items":{"type":"string"}},
"tests_run":{"type":"array","items":{"type":"string"}},"notes":{"type":"array","items":{"type":"string"}}}}`

type taskArgs struct {
	Task            string        `json:"task" jsonschema:"Codex sees none of this conversation"`
	Sandbox         codex.Sandbox `json:"sandbox,omitempty" default:"workspace-write" enum:"read-only,workspace-write,danger-full-access"`
	ApprovalPolicy  string        `json:"approval_policy,omitempty" default:"never" enum:"never"`
	Model           string        `json:"model,omitempty" jsonschema:"Exact id"`
	ReasoningEffort string        `json:"reasoningEffort,omitempty" enum:"low,medium,high,xhigh,max,ultra"`
	SessionID       *string       `json:"sessionId,omitempty" jsonschema:"Empty: keep the thread. Its id: follow up"`
	WebSearch       bool          `json:"web_search,omitempty"`
	TimeoutSeconds  int           `json:"timeout_seconds,omitempty" default:"900" range:"5-1800"`
	Cwd             string        `json:"cwd,omitempty"`
}

type taskDetails struct {
	Success bool `json:"success"`
	outcome
	TestsRun  []codex.Command `json:"tests_run"`
	Commands  []codex.Command `json:"commands"`
	SessionID string          `json:"sessionId,omitempty"`
}

func (d *taskDetails) report(warnings []string, err error) {
	d.outcome.report(warnings, err)
	d.Success = err == nil
	// The JSON has empty lists, not nulls.
	d.TestsRun = append([]codex.Command{}, d.TestsRun...)
	d.Commands = append([]codex.Command{}, d.Commands...)
}

// account is what the model says that it did.
type account struct {
	Success      bool
	Summary      string
	FilesChanged []string `json:"files_changed"`
	TestsRun     []string `json:"tests_run"`
	Notes        []string
}

// suggestsDenial stands in for the event that a command does not leave when it is denied at once.
func (a account) suggestsDenial() bool {
	said := strings.ToLower(a.Summary + strings.Join(a.Notes, " "))
	return !a.Success || strings.Contains(said, "permission denied") || strings.Contains(said, "taskaccess")
}

func codexTask() Tool {
	return define(Tool{
		Name: "codex_task", Title: "Delegate a bounded task to Codex", Destructive: true, OpenWorld: true,
		Description: "Give Codex a bounded coding or review task in this project. Reports the real diff and test runs.",
	}, runTask)
}

// request refuses an effort that the model does not take, which Codex would pass on unchecked.
func (a taskArgs) request(ctx context.Context, job *job) (codex.Request, error) {
	req := codex.Request{
		Prompt:    taskPrompt + a.Task,
		Model:     a.Model,
		Effort:    a.ReasoningEffort,
		WebSearch: a.WebSearch,
		Keep:      a.SessionID != nil,
		Schema:    taskSchema,
		Timeout:   seconds(a.TimeoutSeconds),
	}
	if req.Keep {
		req.Thread = *a.SessionID
	}
	if req.Effort == "" {
		return req, nil
	}
	_, err := chooseModel(ctx, job.settings.Runner(), req)
	return req, err
}

func runTask(ctx context.Context, job *job, args taskArgs, details *taskDetails) (string, error) {
	w, err := job.workspace(args.Cwd)
	if err != nil {
		return "", err
	}
	task := w.task(args.Sandbox)
	if err := task.Check(job.settings); err != nil {
		return "", err
	}
	req, err := args.request(ctx, job)
	if err != nil {
		return "", err
	}
	if args.Sandbox != codex.ReadOnly {
		if err := job.askToWrite(nil); err != nil {
			return "", err
		}
		done, err := w.takeTurn(ctx, req.Timeout)
		if err != nil {
			return "", err
		}
		defer done()
	}
	result, err := w.delegate(ctx, task, req, &details.outcome)
	if req.Keep {
		details.SessionID = result.Thread
	}
	var claimed account
	if err == nil {
		err = json.Unmarshal([]byte(result.Answer), &claimed)
	}
	if args.Sandbox != codex.FullAccess && (result.MayLackAccess || err == nil && claimed.suggestsDenial()) {
		details.note("%s", accessNote)
	}
	return details.tell(w, result.Result, claimed, err)
}

// tell words what a task did, beside what the model claims.
func (d *taskDetails) tell(w workspace, result codex.Result, claimed account, err error) (string, error) {
	d.Summary = shortAnswer(claimed.Summary)
	d.Commands = result.Commands
	d.TestsRun = testsAmong(result.Commands, claimed.TestsRun)
	if err == nil {
		d.compare(w, claimed)
		for _, note := range claimed.Notes {
			d.note("Codex adds: %.2000s", note)
		}
		if !claimed.Success {
			err = errors.New("the task is not done, by Codex's own account")
		}
	}
	measured := d.filesChanged() + "; " + d.aboutTests() + "."
	w.job.headline = measured
	tests := make([]string, len(d.TestsRun))
	for i, test := range d.TestsRun {
		tests[i] = fmt.Sprintf("%.200s (%s)", test.Line, test.Ending())
	}
	more := []string{"Tests run: " + cmp.Or(strings.Join(tests[max(len(tests)-10, 0):], "; "), "none")}
	if d.SessionID != "" {
		more = append(more, "[Thread ID: "+d.SessionID+"]")
	}
	return d.text(measured+d.codexSays(), "Files changed", more...), err
}

// failedTests gives the test commands whose last run did not pass.
func (d *taskDetails) failedTests() (failed []codex.Command) {
	for i, test := range d.TestsRun {
		ranAgain := slices.ContainsFunc(d.TestsRun[i+1:], func(later codex.Command) bool { return later.Line == test.Line })
		if test.ExitCode != 0 && !ranAgain {
			failed = append(failed, test)
		}
	}
	return failed
}

func (d *taskDetails) aboutTests() string {
	if failed := d.failedTests(); len(failed) > 0 {
		last := failed[len(failed)-1]
		return fmt.Sprintf("tests failed: %.100s (%s)", firstLine(last.Line), last.Ending())
	}
	if len(d.TestsRun) == 0 {
		return "no tests ran"
	}
	return "tests passed"
}

// testsAmong picks the commands that start a test runner, or that the model calls tests.
func testsAmong(commands []codex.Command, claimed []string) (tests []codex.Command) {
	runner := regexp.MustCompile(`(?m)(^|[;&|(])\s*(\w+=\S*\s+|(timeout \S+|time|env|npx|bunx|sh|bash|(uv|poetry|pipenv) run|(bundle|pnpm) exec|python3? -m)\s+)*` +
		`((go|cargo|npm|pnpm|yarn|bun|deno|dotnet|mvn|\./mvnw|gradle|\./gradlew|make|just|mix|swift|rake|zig build|flutter|dart)\s+(run\s+|-\S+\s+)*(test|check|nextest)\b|` +
		`(\S*/)?(pytest|unittest|tox|jest|vitest|mocha|rspec|phpunit|ctest|bats)\b|node --test|(\S*/|)(run[_-]?)?tests?\.sh\b)`)
	for _, command := range commands {
		if runner.MatchString(command.Line) || slices.ContainsFunc(claimed, func(claim string) bool { return sameCommand(claim, command) }) {
			tests = append(tests, command)
		}
	}
	return tests
}

// sameCommand allows for a claim that adds a verdict, or leaves out a cd.
func sameCommand(claim string, ran codex.Command) bool {
	claim = strings.Trim(claim, "` ")
	return claim != "" && (strings.HasPrefix(claim+" ", ran.Line+" ") || strings.HasPrefix(ran.Line+" ", claim+" ") || strings.Contains(ran.Line, "& "+claim))
}

// compare notes where the model's account differs from what happened.
func (d *taskDetails) compare(w workspace, claimed account) {
	// Tests and builds write ignored files that the model need not know of.
	unmentioned := slices.DeleteFunc(slices.Clone(d.FilesChanged), func(file string) bool {
		_, isIgnored := slices.BinarySearch(d.IgnoredChanged, file)
		return isIgnored
	})
	for _, file := range claimed.FilesChanged {
		fromDir := file
		if !filepath.IsAbs(file) {
			fromDir = filepath.Join(w.dir, file)
		}
		fromDir, _ = filepath.Rel(w.root, fromDir)
		meant := func(changed string) bool { return changed == fromDir || changed == filepath.Clean(file) }
		unmentioned = slices.DeleteFunc(unmentioned, meant)
		if !slices.ContainsFunc(d.FilesChanged, meant) {
			d.note("Codex says that it changed %s, but no such change is in the project's files.", file)
		}
	}
	if len(unmentioned) > 0 {
		d.note("Codex did not mention that it changed %s.", listed(unmentioned))
	}
	for _, claim := range claimed.TestsRun {
		if !slices.ContainsFunc(d.Commands, func(ran codex.Command) bool { return sameCommand(claim, ran) }) {
			d.note("Codex says that it ran %q, but no such command ran, or the sandbox refused it.", claim)
		}
	}
	for _, test := range d.failedTests() {
		if claimed.Success {
			d.note("Codex reports success, but the last run of %q did not pass (%s).", test.Line, test.Ending())
		}
	}
}
