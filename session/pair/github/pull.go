package github

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// PullRequest is a pull request as it is now. Its title and body are someone else's text.
type PullRequest struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	Body   string `json:"body"`
	URL    string `json:"url"`
	State  string `json:"state"` // OPEN, MERGED or CLOSED.
	Author struct {
		Login string `json:"login"`
	} `json:"author"`
	BaseRef    string `json:"baseRefName"`
	HeadRef    string `json:"headRefName"`
	BaseCommit string `json:"baseRefOid"` // The base branch's commit, not the merge base.
	HeadCommit string `json:"headRefOid"`

	root       string // The project in which gh runs.
	host       string
	repository string // OWNER/NAME of the base repository.
}

// Name is the pull request as GitHub abbreviates it: OWNER/NAME#41.
func (pr PullRequest) Name() string { return fmt.Sprintf("%s#%d", pr.repository, pr.Number) }

// IsOver reports a pull request that is merged or closed.
func (pr PullRequest) IsOver() bool { return pr.State == "MERGED" || pr.State == "CLOSED" }

// StateWord is open, merged or closed.
func (pr PullRequest) StateWord() string { return strings.ToLower(pr.State) }

// View asks for a pull request by its number, or with 0 for that of the current branch.
func View(ctx context.Context, root string, number int) (PullRequest, error) {
	const fields = "number,title,body,url,state,author,baseRefName,headRefName,headRefOid"
	pr, err := view(ctx, root, number, fields+",baseRefOid")
	if errors.Is(err, errOldProgram) {
		pr, err = view(ctx, root, number, fields)
	}
	if err != nil {
		return PullRequest{}, err
	}
	if pr.BaseCommit == "" {
		pr.BaseCommit, err = pr.baseCommit(ctx)
		if err != nil {
			return PullRequest{}, err
		}
	}
	// These go on git's command line.
	commitID := regexp.MustCompile(`^[0-9a-f]{40,64}$`)
	if !commitID.MatchString(pr.HeadCommit) || !commitID.MatchString(pr.BaseCommit) {
		return PullRequest{}, unreadable(errors.New("it names no commits"))
	}
	return pr, nil
}

func view(ctx context.Context, root string, number int, fields string) (PullRequest, error) {
	args := []string{"pr", "view", "--json", fields}
	if number != 0 {
		args = append(args, strconv.Itoa(number))
	}
	pr := PullRequest{root: root}
	out, err := gh(ctx, root, nil, args...)
	if err != nil {
		return pr, err
	}
	if err := decode(out, &pr); err != nil {
		return pr, err
	}
	// `gh api` ignores the remote's host, so later calls take it from this address.
	address, err := url.Parse(pr.URL)
	if err != nil {
		return pr, unreadable(err)
	}
	repository, isPull := strings.CutSuffix(address.Path, fmt.Sprint("/pull/", pr.Number))
	if !isPull || address.Host == "" {
		return pr, unreadable(fmt.Errorf("%q is no pull request's address", pr.URL))
	}
	pr.host = address.Host
	pr.repository = strings.TrimPrefix(repository, "/")
	return pr, nil
}

// baseCommit asks the REST API for what an old gh cannot give.
func (pr PullRequest) baseCommit(ctx context.Context) (string, error) {
	out, err := pr.api(ctx, "", nil)
	if err != nil {
		return "", err
	}
	var pull struct{ Base struct{ SHA string } }
	err = decode(out, &pull)
	return pull.Base.SHA, err
}
