package github

import (
	"cmp"
	"context"
	"encoding/json"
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

// Posted gives the texts of the pull request's reviews and of their comments.
func (pr PullRequest) Posted(ctx context.Context) ([]string, error) {
	var texts []string
	for _, below := range []string{"/reviews", "/comments"} {
		entries, err := list[struct{ Body string }](ctx, pr, below)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			texts = append(texts, entry.Body)
		}
	}
	return texts, nil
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

// Review is a text with comments, on one commit.
type Review struct {
	Commit   string    `json:"commit_id"`
	Body     string    `json:"body"`
	Comments []Comment `json:"comments,omitempty"`
}

// Post publishes a review that neither approves nor requests changes, and gives its address.
func (pr PullRequest) Post(ctx context.Context, review Review) (url string, err error) {
	input, err := json.Marshal(struct {
		Review
		Event string `json:"event"`
	}{Review: review, Event: "COMMENT"})
	if err != nil {
		return "", err
	}
	out, err := pr.api(ctx, "/reviews", input, "--input", "-")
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
