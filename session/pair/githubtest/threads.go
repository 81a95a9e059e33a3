package githubtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// Thread is a conversation on a line, or with no line on a file.
type Thread struct {
	Path, Side         string
	StartLine, Line    int
	Outdated, Resolved bool
	Messages           []Message
}

// Message is one comment in a thread.
type Message struct{ Author, Body string }

// AddThread puts a thread on a pull request.
func (h *Hub) AddThread(number int, thread Thread) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.addThread(h.pulls[number], thread)
}

func (h *Hub) addThread(p *pull, thread Thread) {
	p.threads = append(p.threads, len(h.threads))
	h.threads = append(h.threads, thread)
}

// Threads gives a pull request's threads, also those that its reviews began.
func (h *Hub) Threads(number int) (threads []Thread) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, id := range h.pulls[number].threads {
		thread := h.threads[id]
		thread.Messages = slices.Clone(thread.Messages)
		threads = append(threads, thread)
	}
	return threads
}

// A message's id is its thread's times this, plus its place. It is too large for 32 bits, as
// GitHub's are.
const idsPerThread = 1 << 32

func (h *Hub) listComments(w http.ResponseWriter, r *http.Request, p *pull) {
	var comments []object
	for _, id := range p.threads {
		thread := h.threads[id]
		for _, message := range thread.Messages {
			comments = append(comments, object{"path": thread.Path, "line": thread.Line, "body": message.Body, "user": object{"login": message.Author}})
		}
	}
	answerPage(w, r, comments)
}

func (h *Hub) postFileComment(w http.ResponseWriter, r *http.Request, p *pull) {
	var comment struct {
		Commit  string `json:"commit_id"`
		Subject string `json:"subject_type"`
		Path    string
		Body    string
	}
	_ = json.NewDecoder(r.Body).Decode(&comment)
	isFile := func(f file) bool { return f.Name == comment.Path }
	if comment.Subject != "file" || comment.Commit == "" || comment.Body == "" || !slices.ContainsFunc(h.files(p.base, comment.Commit), isFile) {
		refuse(w, "Path could not be resolved")
		return
	}
	h.addThread(p, Thread{Path: comment.Path, Messages: []Message{{Author: h.login, Body: comment.Body}}})
	answer(w, http.StatusCreated, object{"html_url": fmt.Sprintf("%s/pull/%d#discussion_r%d", address, p.number, len(h.threads))})
}

func (h *Hub) postReply(w http.ResponseWriter, r *http.Request, p *pull) {
	var reply struct{ Body string }
	_ = json.NewDecoder(r.Body).Decode(&reply)
	id, _ := strconv.Atoi(r.PathValue("comment"))
	thread := id/idsPerThread - 1
	// Only a thread's first comment takes replies.
	if id%idsPerThread != 0 || !slices.Contains(p.threads, thread) || reply.Body == "" {
		answer(w, http.StatusNotFound, object{"message": "Not Found"})
		return
	}
	h.threads[thread].Messages = append(h.threads[thread].Messages, Message{Author: h.login, Body: reply.Body})
	answer(w, http.StatusCreated, object{})
}

// answerOurs answers one of pairhelm's own GraphQL operations, or gives nil for another.
func (h *Hub) answerOurs(q query) object {
	p := h.pulls[q.Variables.Number]
	inPull := func(fields object) object { return object{"pullRequest": fields} }
	id, _ := strconv.Atoi(strings.TrimPrefix(cmp.Or(q.Variables.ID, q.Variables.ThreadID), "T"))
	switch {
	case strings.HasPrefix(q.Query, "query Account"):
		return object{"viewer": object{"login": h.login}, "repository": inPull(object{"viewerDidAuthor": h.login == Author})}
	case strings.HasPrefix(q.Query, "query Threads"):
		var nodes []object
		for _, id := range p.threads {
			nodes = append(nodes, h.threadNode(id))
		}
		return object{"repository": inPull(object{"reviewThreads": connection(nodes, q.Variables.EndCursor)})}
	case strings.HasPrefix(q.Query, "query Messages"):
		return object{"node": object{"comments": connection(h.messageNodes(id), q.Variables.EndCursor)}}
	case strings.HasPrefix(q.Query, "mutation"):
		h.threads[id].Resolved = !strings.Contains(q.Query, "unresolveReviewThread(")
		return object{}
	}
	return nil
}

func (h *Hub) threadNode(id int) object {
	thread := h.threads[id]
	node := object{
		"id": fmt.Sprint("T", id), "path": thread.Path, "diffSide": cmp.Or(thread.Side, "RIGHT"), "subjectType": "LINE",
		"line": nil, "startLine": nil, "originalLine": thread.Line, "originalStartLine": thread.StartLine,
		"isOutdated": thread.Outdated, "isResolved": thread.Resolved,
		"viewerCanResolve": !thread.Resolved, "viewerCanUnresolve": thread.Resolved,
		"comments": connection(h.messageNodes(id), ""),
	}
	if !thread.Outdated {
		node["line"], node["startLine"] = thread.Line, thread.StartLine
	}
	if thread.Line == 0 {
		node["subjectType"] = "FILE"
	}
	return node
}

func (h *Hub) messageNodes(id int) (nodes []object) {
	for i, message := range h.threads[id].Messages {
		nodes = append(nodes, object{
			"fullDatabaseId": fmt.Sprint((id+1)*idsPerThread + i),
			"author":         object{"login": strings.TrimSuffix(message.Author, "[bot]")},
			"body":           message.Body,
			"createdAt":      "2026-03-01T10:00:00Z",
		})
	}
	return nodes
}

// connection is the page of nodes after a cursor.
func connection(nodes []object, cursor string) object {
	start, _ := strconv.Atoi(cursor)
	end := min(start+pageSize, len(nodes))
	return object{"pageInfo": object{"hasNextPage": end < len(nodes), "endCursor": fmt.Sprint(end)}, "nodes": nodes[start:end]}
}
