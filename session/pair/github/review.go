package github

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
)

// File is a file that a pull request changes.
type File struct {
	Path    string `json:"filename"`
	OldPath string `json:"previous_filename"`
	Patch   string `json:"patch"` // Its hunks; empty for a binary or a large file.
}

// Files gives the pull request's diff as GitHub shows it, which stops at 3,000 files.
func (pr PullRequest) Files(ctx context.Context) ([]File, error) {
	return list[File](ctx, pr, "/files")
}

// Account is the one that gh is signed in with.
type Account struct {
	Login    string
	IsAuthor bool // It opened the pull request.
}

// Account asks GraphQL, since the REST API does not tell a workflow's token who it is.
func (pr PullRequest) Account(ctx context.Context) (Account, error) {
	const query = `query Account($owner: String!, $name: String!, $number: Int!) {
		viewer { login }
		repository(owner: $owner, name: $name) { pullRequest(number: $number) { viewerDidAuthor } }
	}`
	var data struct {
		Viewer     struct{ Login string }
		Repository struct {
			PullRequest struct{ ViewerDidAuthor bool }
		}
	}
	err := pr.graphQL(ctx, query, pr.variables(), &data)
	return Account{Login: data.Viewer.Login, IsAuthor: data.Repository.PullRequest.ViewerDidAuthor}, err
}

// Posted is the text of a review, or of a comment on the diff.
type Posted struct {
	Body   string `json:"body"`
	Commit string `json:"commit_id"`
	State  string `json:"state"` // Of a review, such as APPROVED.
	Path   string `json:"path"`  // Of a comment.
	Line   int    `json:"line"`
	User   struct {
		Login string `json:"login"`
	} `json:"user"`
}

// PostedBy gives an account's reviews of the pull request, oldest first, and then its comments.
func (pr PullRequest) PostedBy(ctx context.Context, account Account) ([]Posted, error) {
	var own []Posted
	for _, below := range []string{"/reviews", "/comments"} {
		entries, err := list[Posted](ctx, pr, below)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			// A deleted account has no login.
			if entry.User.Login != "" && strings.EqualFold(entry.User.Login, account.Login) {
				own = append(own, entry)
			}
		}
	}
	return own, nil
}

// Side is a side of a diff.
type Side string

// The sides.
const (
	OldSide Side = "LEFT"
	NewSide Side = "RIGHT"
)

// Comment is a text on lines of the diff.
type Comment struct {
	Path      string `json:"path"`
	Body      string `json:"body"`
	Line      int    `json:"line"` // The last line.
	Side      Side   `json:"side"`
	StartLine int    `json:"start_line,omitempty"` // Only for a range.
	StartSide Side   `json:"start_side,omitempty"`
}

// Verdict is what a review says of the pull request as a whole. The zero value only comments.
type Verdict int

// The verdicts.
const (
	CommentOnly Verdict = iota
	Approve
	RequestChanges
)

func (v Verdict) event() string {
	return [...]string{CommentOnly: "COMMENT", Approve: "APPROVE", RequestChanges: "REQUEST_CHANGES"}[v]
}

// Verdict is that of a review. It reports false for a comment, and for a review that gives none.
func (p Posted) Verdict() (Verdict, bool) {
	switch p.State {
	case "APPROVED":
		return Approve, true
	case "CHANGES_REQUESTED":
		return RequestChanges, true
	}
	// A dismissal takes back the verdict.
	return CommentOnly, p.State == "DISMISSED"
}

// Review is a text with comments, on one commit.
type Review struct {
	Commit   string    `json:"commit_id"`
	Verdict  Verdict   `json:"-"`
	Body     string    `json:"body,omitempty"`
	Comments []Comment `json:"comments,omitempty"`
}

// Post publishes a review, and gives its address.
func (pr PullRequest) Post(ctx context.Context, review Review) (url string, err error) {
	return pr.create(ctx, "/reviews", struct {
		Review
		Event string `json:"event"`
	}{Review: review, Event: review.Verdict.event()})
}

// FileComment is a text on a whole file of the diff. A review cannot carry one.
type FileComment struct {
	Commit string `json:"commit_id"`
	Path   string `json:"path"`
	Body   string `json:"body"`
}

// PostOnFile publishes a comment on a whole file, and gives its address.
func (pr PullRequest) PostOnFile(ctx context.Context, comment FileComment) (url string, err error) {
	return pr.create(ctx, "/comments", struct {
		FileComment
		Subject string `json:"subject_type"`
	}{FileComment: comment, Subject: "file"})
}

func (pr PullRequest) create(ctx context.Context, below string, value any) (url string, err error) {
	input, err := json.Marshal(value)
	if err != nil {
		return "", err
	}
	out, err := pr.api(ctx, below, input, "--input", "-")
	if err != nil {
		return "", err
	}
	var posted struct {
		URL string `json:"html_url"`
	}
	// It is posted by now, so an odd answer must not look like a failure.
	_ = json.Unmarshal(out, &posted)
	return cmp.Or(posted.URL, pr.URL), nil
}
