package github

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"
)

// Thread is a conversation on some lines of the diff, or on a file. Its texts are other people's.
type Thread struct {
	ID   string
	Path string
	Side Side
	// First and Last are lines of the latest commit, or of an earlier one if the thread is
	// outdated. They are 0 for a thread on a whole file.
	First, Last int
	Outdated    bool
	Resolved    bool
	// CanToggle says that the account may resolve the thread, or open it again if it is resolved.
	CanToggle bool
	Messages  []Message
}

// Message is one comment in a thread.
type Message struct {
	Author  string
	Body    string
	Written time.Time

	id string // The REST API's.
}

type pageInfo struct {
	HasNextPage bool
	EndCursor   string
}

type messagePage struct {
	PageInfo pageInfo
	Nodes    []struct {
		FullDatabaseID json.Number
		Author         struct{ Login string }
		Body           string
		CreatedAt      time.Time
	}
}

type threadNode struct {
	ID, Path, SubjectType                string
	DiffSide                             Side
	Line, StartLine                      int
	OriginalLine, OriginalStartLine      int
	IsOutdated, IsResolved               bool
	ViewerCanResolve, ViewerCanUnresolve bool
	Comments                             messagePage
}

const messageFields = `pageInfo { hasNextPage endCursor } nodes { fullDatabaseId author { login } body createdAt }`

// Threads reads every page of the review threads, and of each one's messages.
func (pr PullRequest) Threads(ctx context.Context) ([]Thread, error) {
	const query = `query Threads($owner: String!, $name: String!, $number: Int!, $endCursor: String) {
		repository(owner: $owner, name: $name) { pullRequest(number: $number) { reviewThreads(first: 100, after: $endCursor) {
			pageInfo { hasNextPage endCursor }
			nodes {
				id path subjectType diffSide line startLine originalLine originalStartLine
				isOutdated isResolved viewerCanResolve viewerCanUnresolve
				comments(first: 100) { ` + messageFields + ` }
			}
		} } }
	}`
	var threads []Thread
	variables := pr.variables()
	for {
		var data struct {
			Repository struct {
				PullRequest struct {
					ReviewThreads struct {
						PageInfo pageInfo
						Nodes    []threadNode
					}
				}
			}
		}
		if err := pr.graphQL(ctx, query, variables, &data); err != nil {
			return nil, err
		}
		page := data.Repository.PullRequest.ReviewThreads
		for _, node := range page.Nodes {
			thread, err := pr.readThread(ctx, node)
			if err != nil {
				return nil, err
			}
			threads = append(threads, thread)
		}
		if more, err := page.PageInfo.advance(variables); !more {
			return threads, err
		}
	}
}

// advance sets the variables for the next page, if there is one.
func (p pageInfo) advance(variables map[string]any) (more bool, err error) {
	if !p.HasNextPage {
		return false, nil
	}
	if p.EndCursor == "" || variables["endCursor"] == p.EndCursor {
		return false, unreadable(errors.New("its pages do not advance"))
	}
	variables["endCursor"] = p.EndCursor
	return true, nil
}

func (pr PullRequest) readThread(ctx context.Context, node threadNode) (Thread, error) {
	const query = `query Messages($id: ID!, $endCursor: String) {
		node(id: $id) { ... on PullRequestReviewThread { comments(first: 100, after: $endCursor) { ` + messageFields + ` } } }
	}`
	thread := node.thread()
	variables := map[string]any{"id": node.ID}
	for page := node.Comments; ; {
		for _, message := range page.Nodes {
			thread.Messages = append(thread.Messages, Message{
				Author:  cmp.Or(message.Author.Login, "ghost"), // As GitHub calls a deleted account.
				Body:    message.Body,
				Written: message.CreatedAt,
				id:      message.FullDatabaseID.String(),
			})
		}
		if more, err := page.PageInfo.advance(variables); !more {
			return thread, err
		}
		var data struct {
			Node struct{ Comments messagePage }
		}
		if err := pr.graphQL(ctx, query, variables, &data); err != nil {
			return thread, err
		}
		page = data.Node.Comments
	}
}

func (node threadNode) thread() Thread {
	thread := Thread{
		ID:        node.ID,
		Path:      node.Path,
		Side:      cmp.Or(node.DiffSide, NewSide),
		Outdated:  node.IsOutdated,
		Resolved:  node.IsResolved,
		CanToggle: node.ViewerCanResolve || node.ViewerCanUnresolve,
	}
	switch {
	case node.SubjectType == "FILE":
	case node.Line > 0:
		thread.First, thread.Last = cmp.Or(node.StartLine, node.Line), node.Line
	default:
		thread.First, thread.Last = cmp.Or(node.OriginalStartLine, node.OriginalLine), node.OriginalLine
		thread.Outdated = true
	}
	return thread
}

// Reply adds a message to a thread, and gives its address. It uses the REST API, since GraphQL
// would hide the reply in a pending review.
func (pr PullRequest) Reply(ctx context.Context, thread Thread, body string) (url string, err error) {
	if len(thread.Messages) == 0 || thread.Messages[0].id == "" {
		return "", unreadable(errors.New("the thread has no comment to reply to"))
	}
	return pr.create(ctx, "/comments/"+thread.Messages[0].id+"/replies", map[string]string{"body": body})
}

// SetResolved resolves a thread, or opens it again.
func (pr PullRequest) SetResolved(ctx context.Context, thread Thread, resolved bool) error {
	mutation := "unresolveReviewThread"
	if resolved {
		mutation = "resolveReviewThread"
	}
	query := `mutation SetResolved($threadId: ID!) { ` + mutation + `(input: {threadId: $threadId}) { thread { isResolved } } }`
	return pr.graphQL(ctx, query, map[string]any{"threadId": thread.ID}, new(struct{}))
}
