// Package github reads pull requests and their threads, and posts to them, through the gh program. It holds
// no credential of its own, and each of its errors names the cause and the cure.
package github

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const callTimeout = 2 * time.Minute

// gh runs the program in the project's root, and gives what it printed.
func gh(ctx context.Context, root string, input []byte, args ...string) ([]byte, error) {
	limited, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(limited, "gh", args...)
	cmd.Dir = root
	cmd.Env = environment()
	cmd.Stdin = bytes.NewReader(input)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.WaitDelay = time.Second
	err := cmd.Run()
	switch {
	case err == nil:
		return stdout.Bytes(), nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case limited.Err() != nil:
		return nil, fmt.Errorf("GitHub did not answer within %s; check the network and try again", callTimeout)
	}
	return nil, explain(err, stdout.Bytes(), stderr.String())
}

// environment keeps gh from asking questions, and from colouring or tracing its JSON.
func environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"CLICOLOR_FORCE", "GH_FORCE_TTY", "GH_DEBUG", "DEBUG"}, name)
	})
	return append(env, "GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "NO_COLOR=1")
}

// api calls a REST path below the pull request, on the pull request's own host.
func (pr PullRequest) api(ctx context.Context, below string, input []byte, flags ...string) ([]byte, error) {
	path := fmt.Sprintf("repos/%s/pulls/%d%s", pr.repository, pr.Number, below)
	return gh(ctx, pr.root, input, append([]string{"api", path, "--hostname", pr.host}, flags...)...)
}

// graphQL runs an operation on the pull request's own host, and decodes its data.
func (pr PullRequest) graphQL(ctx context.Context, query string, variables map[string]any, data any) error {
	input, err := json.Marshal(map[string]any{"query": query, "variables": variables})
	if err != nil {
		return err
	}
	out, err := gh(ctx, pr.root, input, "api", "graphql", "--hostname", pr.host, "--input", "-")
	if err != nil {
		return err
	}
	return decode(out, &struct{ Data any }{Data: data})
}

// variables name the pull request in a GraphQL query.
func (pr PullRequest) variables() map[string]any {
	owner, name, _ := strings.Cut(pr.repository, "/")
	return map[string]any{"owner": owner, "name": name, "number": pr.Number}
}

// list reads every page of a list. Old versions of gh print one array for each page.
func list[T any](ctx context.Context, pr PullRequest, below string) ([]T, error) {
	out, err := pr.api(ctx, below, nil, "--paginate")
	if err != nil {
		return nil, err
	}
	var all []T
	pages := json.NewDecoder(bytes.NewReader(out))
	for {
		var page []T
		err := pages.Decode(&page)
		if errors.Is(err, io.EOF) {
			return all, nil
		}
		if err != nil {
			return nil, unreadable(err)
		}
		all = append(all, page...)
	}
}

func decode(out []byte, value any) error {
	if err := json.Unmarshal(out, value); err != nil {
		return unreadable(err)
	}
	return nil
}
