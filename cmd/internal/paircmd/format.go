package paircmd

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/post"
	"pairhelm/session/pair/report"
	"pairhelm/session/pair/sarif"
	"pairhelm/session/withhold"
)

// format is a way to print a report. It is a flag's value.
type format string

const (
	formatText     format = "text"
	formatJSON     format = "json"
	formatMarkdown format = "markdown"
	formatSARIF    format = "sarif"
)

func formatNames() []string {
	return []string{string(formatText), string(formatJSON), string(formatMarkdown), string(formatSARIF)}
}

func (f *format) String() string { return string(*f) }

func (f *format) Type() string { return "FORMAT" }

func (f *format) Set(name string) error {
	if !slices.Contains(formatNames(), name) {
		return errors.New("choose text, json, markdown or sarif")
	}
	*f = format(name)
	return nil
}

// output is the two flags that choose a format.
type output struct {
	named  format
	asJSON bool
}

func (o *output) addFlags(cmd *cobra.Command) {
	cmd.Flags().Var(&o.named, "format", "print the report as text, json, markdown (safe to paste on GitHub) or sarif")
	cmd.Flags().BoolVar(&o.asJSON, "json", false, "the same as --format json")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formatNames(), cobra.ShellCompDirectiveNoFileComp))
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if o.asJSON && cmp.Or(o.named, formatJSON) != formatJSON {
			return usagef("--json and --format %s disagree; give one of them", o.named)
		}
		return nil
	}
}

func (o *output) format() format {
	if o.asJSON {
		return formatJSON
	}
	return cmp.Or(o.named, formatText)
}

func (e Env) printReport(cmd *cobra.Command, format format, report report.Report) error {
	switch format {
	case formatJSON:
		return e.PrintJSON(cmd, report)
	case formatMarkdown:
		report.Comments = e.withoutSecrets(report.Comments)
		return say(cmd, post.Inert(report.Markdown()))
	case formatSARIF:
		log, err := sarif.Of(report)
		if err != nil {
			return err
		}
		return e.PrintJSON(cmd, json.RawMessage(log))
	}
	return say(cmd, report.Markdown())
}

// withoutSecrets makes the user's comments fit to publish. Unlike a finding's, a comment's
// quote is from the real file, which may be a withheld one.
func (e Env) withoutSecrets(findings []finding.Finding) []finding.Finding {
	// Without the project's key it masks with one of its own.
	masker, _ := withhold.LoadMasker(e.Project().Root)
	findings = slices.Clone(findings)
	for i, f := range findings {
		if f.Comment {
			findings[i].Quote = ""
			findings[i].Title = masker.Prose(f.Title)
			findings[i].Body = masker.Prose(f.Body)
		}
	}
	return findings
}
