package tools

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"pairhelm/session/config"
	"pairhelm/session/pair"
	"pairhelm/session/rules"
)

// handler is a tool's work. It fills details as it goes, so that a failure still
// reports what was done. With an error, the text may be empty or say more.
type handler[Args, Details any] func(ctx context.Context, job *job, args Args, details *Details) (text string, err error)

// job is what a handler knows of its call, and where it leaves its remarks.
type job struct {
	call     Call
	dir      string // Absolute.
	host     string
	uncut    bool
	settings config.Settings
	rules    rules.Set
	progress func(text string) // Never nil; see Call.Progress.
	requests pair.Requests
	headline string   // Defaults to the first line of the text.
	warnings []string // Added to the text, and given to a reporter.
}

func (j *job) warn(format string, args ...any) {
	j.warnings = append(j.warnings, fmt.Sprintf(format, args...))
}

// askToWrite gives the host and the rules their say before files change. See Call.MayWrite.
func (j *job) askToWrite(paths []string) error {
	if j.call.MayWrite != nil {
		warning, err := j.call.MayWrite(paths)
		if err != nil {
			return err
		}
		if warning != "" {
			j.warn("%s", warning)
		}
	}
	return j.permitWrites(paths)
}

// reporter is implemented by details that have fields such as ok, error or warnings.
// It is called last, also when bad arguments kept the handler from running.
type reporter interface {
	report(warnings []string, err error)
}

// define completes a Tool with its schemas and its handler. See arguments.go for the
// tags that Args may carry.
func define[Args, Details any](tool Tool, handle handler[Args, Details]) Tool {
	params := parametersOf[Args]()
	tool.Input = params.schema
	tool.Output = outputSchema[Details]()
	tool.run = func(ctx context.Context, call Call) Result {
		var (
			args    Args
			details Details
			text    string
		)
		job, err := newJob(call)
		if err == nil {
			job.warnings, err = params.decode(call.Args, tool, &args)
		}
		if err == nil {
			err = job.permitStart(args)
		}
		if err == nil {
			text, err = handle(ctx, job, args, &details)
		}
		if r, ok := any(&details).(reporter); ok {
			r.report(append([]string{}, job.warnings...), err)
		}
		return job.result(text, details, err)
	}
	return tool
}

func newJob(call Call) (j *job, err error) {
	j = &job{host: call.Host, uncut: call.Uncut, progress: call.Progress, call: call, requests: call.Requests}
	if j.progress == nil {
		j.progress = func(string) {}
	}
	j.dir, err = filepath.Abs(call.Dir)
	if err != nil {
		return j, fmt.Errorf("find the working directory: %w", err)
	}
	j.rules, err = rulesOf(call, j.dir)
	if err != nil {
		return j, err
	}
	j.settings, err = config.Load()
	return j, err
}

func (j *job) result(text string, details any, err error) Result {
	if err != nil {
		j.headline = firstLine(err.Error())
		if text != "" {
			text = "\n\n" + text
		}
		text = err.Error() + text
	}
	headline := cmp.Or(j.headline, firstLine(text))
	// A host may show people the headline alone.
	if len(j.warnings) > 0 && err == nil {
		headline += fmt.Sprintf(" · %.200s", firstLine(j.warnings[0]))
	}
	if len(j.warnings) > 1 && err == nil {
		headline += " · " + count(len(j.warnings)-1, "more warning")
	}
	for _, warning := range j.warnings {
		text += "\n\nWarning: " + warning
	}
	return Result{Text: text, Headline: headline, Details: details, IsError: err != nil}
}
