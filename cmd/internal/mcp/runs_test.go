package mcp

import (
	"context"
	"encoding/json"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"pairhelm/codex/codextest"
	"pairhelm/tools"
)

// starts makes a call that outlasts its wait, and gives the id of its run.
func (c *client) starts(name string, arguments args) string {
	c.t.Helper()
	result, text := c.call(name, arguments)
	id := regexp.MustCompile(`"runId":"([^"]+)"`).FindStringSubmatch(text)
	if id == nil || result.IsError || result.StructuredContent.(args)["runId"] != id[1] {
		c.t.Fatalf("got %s", codextest.JSON(result))
	}
	for tool, err := range c.Tools(c.t.Context(), nil) {
		must(c.t, err)
		var schema jsonschema.Schema
		if tool.Name == name {
			must(c.t, json.Unmarshal([]byte(codextest.JSON(tool.OutputSchema)), &schema))
			fits(c.t, &schema, result.StructuredContent)
		}
	}
	return id[1]
}

func TestARunGoesOnBetweenCalls(t *testing.T) {
	fake, repo := project(t)
	gate := t.TempDir() + "/open"
	fake.Will("until test -e '"+gate+"'; do sleep 0.02; done", codextest.Answers("Late."))
	c := connect(t, repo.Root)
	id := c.starts("ask-codex", args{"prompt": "hi", "waitSeconds": "0.01", "runId": "", "cancel": nil})
	if again := c.starts("ask-codex", args{"runId": id, "prompt": "hi"}); again != id {
		t.Errorf("%s became %s", id, again)
	}
	impatient, giveUp := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer giveUp()
	_, _ = c.CallTool(impatient, &mcp.CallToolParams{Name: "ask-codex", Arguments: args{"runId": id, "waitSeconds": 600}})

	c.refuses("ask-codex", args{"runId": id, "prompt": "other"}, `cannot take another "prompt"`)
	c.refuses("codex_task", args{"runId": id}, "a run of ask-codex")
	c.refuses("ask-codex", args{"runId": "run-none"}, "there is no run")
	c.refuses("ask-codex", args{"cancel": true}, "needs the runId")
	c.refuses("ask-codex", args{"prompt": "hi", "waitSeconds": "soon"}, "must be a number")

	must(t, os.WriteFile(gate, nil, 0o600))
	for range 2 {
		if result, text := c.call("ask-codex", args{"runId": id, "waitSeconds": 600}); text != "Late." || result.StructuredContent.(args)["response"] != text {
			t.Errorf("got %s", codextest.JSON(result))
		}
	}
	if fake.Calls() != 1 {
		t.Errorf("Codex ran %d times", fake.Calls())
	}
}

func TestARunThatNobodyWaitsForCanBeStopped(t *testing.T) {
	for _, way := range []string{"cancel", "stdin closes"} {
		t.Run(way, func(t *testing.T) {
			fake, repo := project(t)
			fake.Will("echo $$ > pid", codextest.Ran("make", 0), codextest.Hangs)
			c := connect(t, repo.Root)
			id := c.starts("codex_task", args{"task": "build", "waitSeconds": 0})
			for text := ""; !strings.Contains(text, "make"); {
				_, text = c.call("codex_task", args{"runId": id, "waitSeconds": 0.05})
				if !strings.Contains(text, "Still running") {
					t.Fatal(text)
				}
			}
			pid, err := strconv.Atoi(strings.TrimSpace(repo.Read("pid")))
			must(t, err)
			if way == "cancel" {
				result, _ := c.call("codex_task", args{"runId": id, "cancel": true})
				contains(t, codextest.JSON(result.StructuredContent), `"error_kind":"cancelled"`, `"files_changed":["pid"]`)
			} else {
				must(t, c.stdin.Close())
				must(t, next(t, c.ended))
			}
			if syscall.Kill(pid, 0) == nil {
				t.Error("Codex is still running")
			}
		})
	}
}

func TestARunThatNobodyAsksAfterIsCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		all := newRuns(t.Context())
		r := all.start(request{}, nil, func(ctx context.Context, _ func(string)) tools.Result {
			<-ctx.Done()
			return tools.Result{Text: "One file changed."}
		})
		for _, wait := range []time.Duration{time.Second, 2 * patience, 0} {
			if waitFor(t.Context(), r, &wait, nil) {
				t.Fatalf("it ended in a wait of %v", wait)
			}
			time.Sleep(patience - time.Second)
		}
		time.Sleep(2 * time.Second)
		synctest.Wait()
		if _, err := all.find(r.id); err != nil || r.result.Text != errAbandoned.Error()+"\nOne file changed." {
			t.Errorf("got %q, %v", r.result.Text, err)
		}
		time.Sleep(memory)
		if _, err := all.find(r.id); err == nil {
			t.Error("the run is kept for ever")
		}
	})
}
