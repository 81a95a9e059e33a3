package tools

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"pairhelm/session/config"
	"pairhelm/session/rules"
)

// under gives a call under rules such as "block read(.env)".
func (u *user) under(tool string, limits ...string) Call {
	u.t.Helper()
	set := rules.Set{Dir: u.project.Root, Roots: []string{u.project.Root}, Tools: map[string]rules.Action{}}
	for _, limit := range limits {
		action, text, _ := strings.Cut(limit, " ")
		if !rules.IsRule(text) {
			set.Tools[text] = rules.Action(action)
			continue
		}
		rule, err := rules.Parse(rules.Action(action), text)
		if err != nil {
			u.t.Fatal(err)
		}
		set.Rules = append(set.Rules, rule)
	}
	return Call{Name: tool, Rules: &set}
}

// otherSite starts a second host, and counts its requests.
func (u *user) otherSite() (host string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		_, _ = w.Write([]byte("the other site"))
	}))
	u.t.Cleanup(server.Close)
	host = server.Listener.Addr().String()
	u.t.Setenv("PAIRHELM_ALLOW_HOSTS", os.Getenv("PAIRHELM_ALLOW_HOSTS")+","+host)
	return host, requests
}

func TestARuleOnAHostHoldsOnEachRedirect(t *testing.T) {
	u := newUser(t)
	other, requests := u.otherSite()
	u.web.Handle("/moved", http.RedirectHandler("http://"+other, http.StatusFound))
	stub := u.serves("/stub", "text/html", `<meta http-equiv=refresh content="0; url=http://`+other+`">`)
	for _, tool := range []string{"web_fetch", "web_fetch_codex"} {
		for _, rule := range []string{"block web_fetch(" + other + ")", "ask web_fetch(" + other + ")"} {
			for _, address := range []string{"http://" + other, u.site + "/moved", stub} {
				u.callsWith(t.Context(), u.under(tool, rule), args{"url": address}).fails("`" + rule + "`")
			}
		}
	}
	onlyFirst := u.under("web_fetch", "ask web_fetch", "allow web_fetch("+u.site+")")
	u.callsWith(t.Context(), onlyFirst, args{"url": u.site + "/moved"}).fails("leads to "+other, "the whole of web_fetch is set to ask")
	u.callsWith(t.Context(), onlyFirst, args{"url": u.serves("/here", "text/plain", "at home")}).works("at home")
	if requests.Load() != 0 {
		t.Errorf("the stopped host got %d requests", requests.Load())
	}
}

func TestARedirectThatAsksGoesOnOnceTheUserAgrees(t *testing.T) {
	u := newUser(t)
	other, requests := u.otherSite()
	u.web.Handle("/moved", http.RedirectHandler("http://"+other, http.StatusFound))
	call := u.under("web_fetch", "ask web_fetch("+other+")")
	answer, questions := errors.New("the user said no"), 0
	call.Permit = func(step Step) error {
		if step(*call.Rules).Action == rules.Allow {
			return nil
		}
		questions++
		return answer
	}
	u.callsWith(t.Context(), call, args{"url": u.site + "/moved"}).fails("the user said no")
	answer = nil
	u.callsWith(t.Context(), call, args{"url": u.site + "/moved"}).works("the other site")
	if questions != 2 || requests.Load() != 1 {
		t.Errorf("two calls made %d questions and %d requests", questions, requests.Load())
	}
}

func TestAPatchIsHeldToTheRulesOnItsPaths(t *testing.T) {
	u := newUser(t, "db/1.sql", "one\n", "docs/a.md", "one\n", "notes.txt", "private\n")
	change := func(path string) string { return "--- a/" + path + "\n+++ b/" + path + "\n@@ -1 +1 @@\n-one\n+two\n" }
	patches := func(arguments args, limits ...string) reply {
		return u.callsWith(t.Context(), u.under("apply_patch_codex", limits...), arguments)
	}
	patches(args{"patch": change("docs/a.md") + change("db/1.sql")}, "block edit(db/**)").fails("`block edit(db/**)` covers db/1.sql")
	patches(args{"patch": change("1.sql"), "cwd": "db"}, "ask edit(db/**)").fails("no UI")
	patches(args{"patch": "*** Begin Patch\n*** Update File: docs/a.md\n*** Move to: db/2.sql\n@@\n-one\n+two\n*** End Patch"}, "block edit(db/**)").fails("db/2.sql")
	patches(args{"patch": change("db/1.sql")}, "ask edit", "allow edit(docs/**)").fails("the whole of edit is set to ask")
	u.finds("db/1.sql", "one\n")
	u.finds("docs/a.md", "one\n")

	patches(args{"patch": change("db/1.sql"), "dry_run": true}, "block edit(db/**)", "block write").works()
	r := patches(args{"patch": "*** Begin Patch\n*** Delete File: notes.txt\n*** End Patch", "dry_run": true}, "block read(notes.txt)").fails("read(notes.txt)")
	lacks(t, r.Text, "private")
	patches(args{"patch": change("docs/a.md")}, "ask edit", "allow edit(docs/**)", "block edit(db/**)").works()
	u.finds("docs/a.md", "two\n")
}

func TestATaskThatMakesAFileAgainstARuleFails(t *testing.T) {
	u := newUser(t, ".gitignore", "*.local\n", "old.local", "kept\n", "main.go", "a\n")
	call := u.under("codex_task", "block edit(*.local)", "ask edit(db/**)")
	u.codex.Will("echo b > main.go", claims(nil))
	u.callsWith(t.Context(), call, args{"task": "Change main."}).works()
	u.codex.Will("mkdir db; touch db/1.sql new.local", claims(nil))
	r := u.callsWith(t.Context(), call, args{"task": "Add files."}).
		fails("db, which the rule `ask edit(db/**)` covers", "new.local, which the rule `block edit(*.local)` covers").
		has("files_changed", `["db/1.sql","new.local"]`)
	lacks(t, r.Text, "old.local")
}

func TestFullAccessIsRefusedWhileARuleOnPathsStands(t *testing.T) {
	u := newUser(t)
	if err := config.Set("allowFullAccess", "true"); err != nil {
		t.Fatal(err)
	}
	u.callsWith(t.Context(), u.under("codex_task", "block read(notes/**)"), args{"task": "Look.", "sandbox": "danger-full-access"}).fails("use workspace-write")
	u.neverRanCodex()
}
