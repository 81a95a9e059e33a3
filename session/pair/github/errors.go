package github

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"

	"pairhelm/codex/redact"
)

// exitSignedOut is gh's exit code when it has no login. A rejected token exits 1.
const exitSignedOut = 4

// errOldProgram is a gh that lacks a field that we asked for.
var errOldProgram = errors.New("this gh is too old; upgrade it")

// explain reads gh's words for a failure, since nearly every failure has the same exit code.
func explain(err error, stdout []byte, stderr string) error {
	if errors.Is(err, exec.ErrNotFound) {
		return errors.New("gh was not found, and pairhelm reaches GitHub through it; install GitHub's CLI, then run `gh auth login`")
	}
	exit, ran := errors.AsType[*exec.ExitError](err)
	switch {
	case !ran:
		return fmt.Errorf("gh could not be run (%w); install GitHub's CLI again", err)
	case exit.ExitCode() == exitSignedOut:
		return errors.New("gh is not signed in; run `gh auth login`, or set GH_TOKEN")
	case strings.Contains(stderr, "Unknown JSON field"):
		return errOldProgram
	}
	said := cmp.Or(oneLine(stderr+" "+reasons(stdout, stderr)), err.Error())
	for _, cause := range []struct{ pattern, format string }{
		{`rate limit|HTTP 429|submitted too quickly`, "GitHub's rate limit is reached (%s); wait a minute or more, then try again"},
		{`HTTP 401|bad credentials`, "GitHub refused gh's token (%s); run `gh auth login`, or renew GH_TOKEN"},
		{`no pull requests found|could not determine current branch`, "this branch has no pull request (%s); open one with `gh pr create`, or name one with --pr N"},
		{`could not resolve to a PullRequest`, "there is no such pull request (%s); `gh pr list` shows the open ones"},
		{`no git remotes|none of the git remotes|not a git repository|no default remote`, "this project has no remote on GitHub (%s); add one, or set GH_REPO to OWNER/NAME and pass --pr N"},
		{`pending review`, "you have a pending review on this pull request (%s); submit or discard it on GitHub, then post again"},
		{`your own pull request`, "GitHub lets nobody approve, or request changes to, their own pull request (%s); post a plain comment"},
		{`not permitted to approve`, "this token may not approve pull requests (%s); post a plain comment, or allow that in the repository's settings for Actions"},
		{`HTTP 422`, "GitHub refused it, so nothing was posted (%s); the pull request may have changed, so review what was pushed and post again"},
		{`HTTP 40[34]|not accessible|could not resolve to a Repository`, "GitHub denied access (%s); check `gh auth status`, and that the token may read and write pull requests"},
		{`HTTP 5\d\d|error connecting|dial |timeout|EOF`, "GitHub could not be reached (%s); check the network and try again"},
	} {
		if found, _ := regexp.MatchString("(?i)"+cause.pattern, said); found {
			return fmt.Errorf(cause.format, said)
		}
	}
	return fmt.Errorf("gh failed (%s); check `gh auth status`, then try again", said)
}

// reasons gives the details of a refusal that gh left in the answer's body and did not print.
func reasons(body []byte, printed string) string {
	var refusal struct{ Errors []any }
	_ = json.Unmarshal(body, &refusal)
	var missing []string
	for _, entry := range refusal.Errors {
		if object, ok := entry.(map[string]any); ok {
			entry = object["message"]
		}
		if text, ok := entry.(string); ok && !strings.Contains(printed, text) {
			missing = append(missing, text)
		}
	}
	return strings.Join(missing, ", ")
}

func oneLine(text string) string {
	return fmt.Sprintf("%.400s", strings.Join(strings.Fields(redact.Text(text)), " "))
}

func unreadable(err error) error {
	return fmt.Errorf("gh's answer could not be read (%w); upgrade gh, and check that no wrapper adds to its output", err)
}
