package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/git/repotest"
)

type args = ct.Object

// user has a new home folder, a project and a fake Codex. Every provider's address leads
// to a server of the test's own.
type user struct {
	t       *testing.T
	tools   *Registry
	codex   *ct.Fake
	project *repotest.Repo
	web     *http.ServeMux
	site    string
}

func newUser(t *testing.T, files ...string) *user {
	t.Helper()
	u := &user{t: t, tools: New(), codex: ct.NewFake(t), project: repotest.New(t, files...), web: http.NewServeMux()}
	server := httptest.NewServer(u.web)
	t.Cleanup(server.Close)
	u.site = server.URL
	t.Setenv("PAIRHELM_ALLOW_HOSTS", server.Listener.Addr().String())
	t.Setenv("PAIRHELM_BRAVE_URL", u.site+"/brave")
	t.Setenv("PAIRHELM_DUCKDUCKGO_URL", u.site+"/duck")
	return u
}

// serves gives the URL of a new page.
func (u *user) serves(path, contentType, body string) string {
	u.web.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		fmt.Fprint(w, body)
	})
	return u.site + path
}

func (u *user) calls(tool string, arguments any) reply {
	u.t.Helper()
	return u.callsWith(u.t.Context(), Call{Name: tool}, arguments)
}

// callsWith holds every result, good or bad, to its tool's output schema.
func (u *user) callsWith(ctx context.Context, call Call, arguments any) reply {
	u.t.Helper()
	call.Args, call.Dir = json.RawMessage(ct.JSON(arguments)), u.project.Root
	r := reply{t: u.t, Result: u.tools.Call(ctx, call)}
	tool, _ := u.tools.Find(call.Name)
	schema, err := tool.Output.Resolve(nil)
	if err == nil {
		err = json.Unmarshal([]byte(ct.JSON(r.Details)), &r.details)
	}
	if err == nil {
		err = schema.Validate(r.details)
	}
	if err != nil || r.Headline == "" || strings.Contains(r.Headline, "\n") {
		u.t.Errorf("%s: %v, with the headline %q and the details %.2000s", call.Name, err, r.Headline, ct.JSON(r.Details))
	}
	return r
}

type reply struct {
	Result
	t       *testing.T
	details map[string]any
}

// works and fails also look for parts in the text that the model is sent.
func (r reply) works(parts ...string) reply { r.t.Helper(); return r.ends(false, parts) }
func (r reply) fails(parts ...string) reply { r.t.Helper(); return r.ends(true, parts) }

func (r reply) ends(badly bool, parts []string) reply {
	r.t.Helper()
	if r.IsError != badly {
		r.t.Errorf("isError is %t: %.2000s", r.IsError, r.Text)
	}
	contains(r.t, r.Text, parts...)
	return r
}

// has takes pairs of a dotted path into the details and the value there, as JSON unless it
// is a string.
func (r reply) has(pairs ...string) reply {
	r.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := r.field(pairs[i]); got != pairs[i+1] {
			r.t.Errorf("%s is %.500s, want %s", pairs[i], got, pairs[i+1])
		}
	}
	return r
}

func (r reply) field(path string) string {
	var value any = r.details
	for name := range strings.SplitSeq(path, ".") {
		object, _ := value.(map[string]any)
		var found bool
		if value, found = object[name]; !found {
			return "(absent)"
		}
	}
	return ct.JSON(value)
}

// file reads the file that a field names.
func (r reply) file(path string) string {
	r.t.Helper()
	data, err := os.ReadFile(r.field(path))
	if err != nil {
		r.t.Fatal(err)
	}
	return string(data)
}

func (r reply) fitsInline() reply {
	r.t.Helper()
	if shown := cut(r.Text, inlineBytes, inlineLines); shown.Truncated {
		r.t.Errorf("the text has %d bytes in %d lines", shown.TotalBytes, shown.TotalLines)
	}
	return r
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.3000s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in:\n%.3000s", part, text)
		}
	}
}
