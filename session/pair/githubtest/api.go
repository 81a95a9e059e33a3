package githubtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	maxBodyCharacters = 65536
	pageSize          = 2 // Small, so that every test reads several pages.
)

type object = map[string]any

func (h *Hub) routes() http.Handler {
	const pullPath = " /repos/" + repository + "/pulls/{number}"
	mux := http.NewServeMux()
	mux.HandleFunc("POST /graphql", h.query)
	mux.HandleFunc("GET"+pullPath, h.rest(func(w http.ResponseWriter, _ *http.Request, p *pull) {
		answer(w, http.StatusOK, object{"base": object{"sha": p.base}})
	}))
	mux.HandleFunc("GET"+pullPath+"/files", h.rest(func(w http.ResponseWriter, r *http.Request, p *pull) {
		answerPage(w, r, h.files(p.base, p.head))
	}))
	mux.HandleFunc("POST"+pullPath+"/reviews", h.rest(h.postReview))
	mux.HandleFunc("GET"+pullPath+"/reviews", h.rest(listReviews))
	mux.HandleFunc("GET"+pullPath+"/comments", h.rest(h.listComments))
	mux.HandleFunc("POST"+pullPath+"/comments", h.rest(h.postFileComment))
	mux.HandleFunc("POST"+pullPath+"/comments/{comment}/replies", h.rest(h.postReply))
	return mux
}

func answer(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	// gh joins pages by dropping their last byte, so no line break may follow.
	body, _ := json.Marshal(value)
	_, _ = w.Write(body)
}

func answerPage[T any](w http.ResponseWriter, r *http.Request, all []T) {
	page, _ := strconv.Atoi(cmp.Or(r.FormValue("page"), "1"))
	start := min((page-1)*pageSize, len(all))
	end := min(start+pageSize, len(all))
	if end < len(all) {
		w.Header().Set("Link", fmt.Sprintf(`<https://api.github.com%s?page=%d>; rel="next"`, r.URL.Path, page+1))
	}
	answer(w, http.StatusOK, append([]T{}, all[start:end]...))
}

type query struct {
	Query     string
	Variables struct {
		ViewedNumber int    `json:"pr_number"`
		Branch       string `json:"headRefName"`

		Number                  int
		ID, ThreadID, EndCursor string
	}
}

// query answers pairhelm's GraphQL operations, and the two of `gh pr view`.
func (h *Hub) query(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	defer h.mu.Unlock()
	var q query
	_ = json.NewDecoder(r.Body).Decode(&q)
	if data := h.answerOurs(q); data != nil {
		answer(w, http.StatusOK, object{"data": data})
		return
	}
	asked := q.Variables
	nodes := []object{}
	for _, p := range h.pulls {
		if p.number == asked.ViewedNumber || p.branch == asked.Branch {
			nodes = append(nodes, object{"number": p.number, "title": p.title, "body": p.body, "state": p.state, "author": object{"login": Author},
				"url":         fmt.Sprint(address, "/pull/", p.number),
				"baseRefName": "main", "baseRefOid": p.base, "headRefName": p.branch, "headRefOid": p.head})
		}
	}
	switch {
	case asked.ViewedNumber == 0:
		answer(w, http.StatusOK, object{"data": object{"repository": object{"pullRequests": object{"nodes": nodes}}}})
	case len(nodes) == 0:
		message := fmt.Sprintf("Could not resolve to a PullRequest with the number of %d.", asked.ViewedNumber)
		answer(w, http.StatusOK, object{"errors": []object{{"type": "NOT_FOUND", "message": message}}})
	default:
		answer(w, http.StatusOK, object{"data": object{"repository": object{"pullRequest": nodes[0]}}})
	}
}

// rest finds a call's pull request, and gives the failure that the test has asked for.
func (h *Hub) rest(handle func(http.ResponseWriter, *http.Request, *pull)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		defer h.mu.Unlock()
		number, _ := strconv.Atoi(r.PathValue("number"))
		planned, fails := h.failures[r.Method]
		delete(h.failures, r.Method)
		switch {
		case fails && planned.status == http.StatusUnprocessableEntity:
			refuse(w, planned.message)
		case fails:
			answer(w, planned.status, object{"message": planned.message})
		case h.pulls[number] == nil:
			answer(w, http.StatusNotFound, object{"message": "Not Found"})
		default:
			handle(w, r, h.pulls[number])
		}
	}
}

func refuse(w http.ResponseWriter, reason string) {
	answer(w, http.StatusUnprocessableEntity, object{"message": "Unprocessable Entity", "errors": []string{reason}})
}

func listReviews(w http.ResponseWriter, r *http.Request, p *pull) {
	states := map[string]string{"COMMENT": "COMMENTED", "APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED"}
	var reviews []object
	for _, review := range p.reviews {
		reviews = append(reviews, object{"body": review.Body, "commit_id": review.CommitID, "state": states[review.Event], "user": object{"login": review.Author}})
	}
	answerPage(w, r, reviews)
}

func (h *Hub) postReview(w http.ResponseWriter, r *http.Request, p *pull) {
	var review Review
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
		answer(w, http.StatusBadRequest, object{"message": "Problems parsing JSON"})
		return
	}
	review.CommitID = cmp.Or(review.CommitID, p.head)
	if reason := h.whyRefused(review, p); reason != "" {
		refuse(w, reason)
		return
	}
	review.Author = h.login
	p.reviews = append(p.reviews, review)
	for _, c := range review.Comments {
		h.addThread(p, Thread{Path: c.Path, Side: c.Side, StartLine: c.StartLine, Line: c.Line, Messages: []Message{{Author: h.login, Body: c.Body}}})
	}
	answer(w, http.StatusOK, object{"html_url": fmt.Sprintf("%s/pull/%d#pullrequestreview-%d", address, p.number, len(p.reviews))})
}

// whyRefused is empty for a sound review. As on GitHub, one bad comment fails the whole
// review, and is not named.
func (h *Hub) whyRefused(review Review, p *pull) string {
	if review.Event != "COMMENT" && h.login == Author {
		return "Can not approve your own pull request"
	}
	if review.Body == "" && review.Event != "APPROVE" || utf8.RuneCountInString(review.Body) > maxBodyCharacters {
		return "Body is missing or too long"
	}
	if !slices.Contains(strings.Fields(h.git("rev-list", p.base+".."+p.head)), review.CommitID) {
		return "The commitOID is not part of the pull request"
	}
	files := h.files(p.base, review.CommitID)
	for _, comment := range review.Comments {
		i := slices.IndexFunc(files, func(f file) bool { return f.Name == comment.Path })
		switch {
		case i < 0:
			return "Path could not be resolved"
		case comment.StartLine >= comment.Line:
			return "The start line must precede the end line"
		case !files[i].hasInOneHunk(comment):
			return "Line could not be resolved"
		case comment.Body == "" || utf8.RuneCountInString(comment.Body) > maxBodyCharacters:
			return "Body is missing or too long"
		}
	}
	return ""
}

type file struct {
	Name    string `json:"filename"`
	OldName string `json:"previous_filename,omitempty"`
	Patch   string `json:"patch,omitempty"`
}

// files is the diff from the merge base, with three lines of context.
func (h *Hub) files(base, head string) []file {
	var files []file
	fields := strings.Split(h.git("diff", "--name-status", "--find-renames", "-z", base+"..."+head), "\x00")
	for ; len(fields) >= 2; fields = fields[2:] {
		var f file
		if strings.HasPrefix(fields[0], "R") {
			f.OldName = fields[1]
			fields = fields[1:]
		}
		f.Name = fields[1]
		diff := h.git("diff", "--unified=3", "--find-renames", base+"..."+head, "--", f.Name, cmp.Or(f.OldName, f.Name))
		if start := strings.Index(diff, "\n@@ "); start >= 0 {
			f.Patch = strings.TrimSuffix(diff[start+1:], "\n")
		}
		files = append(files, f)
	}
	return files
}

func (f file) hasInOneHunk(comment Comment) bool {
	header := regexp.MustCompile(`(?m)^@@ -(\d+),?(\d*) \+(\d+),?(\d*) @@`)
	for _, numbers := range header.FindAllStringSubmatch(f.Patch, -1) {
		side := numbers[3:5]
		if comment.Side == "LEFT" {
			side = numbers[1:3]
		}
		start, _ := strconv.Atoi(side[0])
		count, _ := strconv.Atoi(cmp.Or(side[1], "1"))
		if cmp.Or(comment.StartLine, comment.Line) >= start && comment.Line < start+count {
			return true
		}
	}
	return false
}

// git runs in the bare repository. It is called from the server, where a test cannot stop.
func (h *Hub) git(args ...string) string {
	out, err := exec.Command("git", append([]string{"--git-dir", h.bare, "--literal-pathspecs"}, args...)...).Output()
	if err != nil {
		h.t.Errorf("git %v: %v", args, err)
	}
	return string(out)
}
