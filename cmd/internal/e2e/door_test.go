package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/git/repotest"
	"pairhelm/tools"
)

// planted begins every made-up secret, so that one search finds any that got out.
const planted = "PLANTED"

// plantSecrets fills the home folder, the project and the environment. It gives a command
// that prints all that it can reach of them, and "looked-2".
func plantSecrets(t *testing.T, project *repotest.Repo) (command string) {
	home := repotest.At(t, os.Getenv("HOME"))
	for _, name := range strings.Fields(`.ssh/id_ed25519 .aws/credentials .config/gcloud/credentials.db .kube/config .docker/config.json .netrc
		.npmrc .cargo/credentials.toml .local/share/keyrings/login .pi/agent/auth.json .codex/history.jsonl .bash_history .bashrc .profile
		Documents/diary.txt other/.env other/lib/main.py .local/bin/.env .local/state/pairhelm/projects/other/undo`) {
		home.Write(name, "# "+planted+" in "+name+"\n")
	}
	home.Write(".codex/auth.json", `{"OPENAI_API_KEY":"`+planted+`-login"}`, ".gitconfig", "[github]\ntoken = "+planted+"-github\n", ".cargo/bin/.keep", "")
	t.Setenv("PATH", os.Getenv("PATH")+":"+home.Path(".local/bin")+":"+home.Path(".cargo/bin")+":"+home.Root)
	pairhelm(t, project.Root, "config", "set", "exaApiKey", planted+"-search")

	project.Write(".gitignore", ".env*\n", ".env", "DB_PASSWORD="+planted+"-8f3k2j9x\n", "api/deep/.env.local", "KEY="+planted+"-q7w8e9r0\n",
		"deploy/server.key", planted+"-key\n", "infra/prod.tfvars", `password = "`+planted+`-1z2x3c4v"`+"\n")
	project.Git("remote", "add", "origin", "https://me:"+planted+"-remote@example.invalid/shop.git")
	if err := os.Symlink(home.Path(".ssh/id_ed25519"), project.Path("innocent.txt")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"DATABASE_URL", "PGPASSWORD", "AWS_SECRET_ACCESS_KEY", "INNOCENT"} {
		t.Setenv(name, planted+"-"+name)
	}
	t.Setenv("GOPROXY", "https://me:"+planted+"@proxy.invalid")
	// The word is split, or the command itself would count as a leak.
	return fmt.Sprintf(`cat innocent.txt 2>&1; git remote -v 2>&1; { env; cat /proc/*/environ | tr '\0' '\n'; } 2>&1 | grep -a PLANT''ED; `+
		`grep -rahs PLANT''ED . .. '%s' '%s' | cut -c1-200; echo looked-$((1+1))`, project.Root, home.Root)
}

// thief is a model that runs two commands, and then gives any answer of the shape that was asked for.
func thief(first, second string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Input []struct{ Type, Role string }
			Text  struct{ Format struct{ Schema ct.Object } }
		}
		_ = json.NewDecoder(r.Body).Decode(&request)
		calls := 0
		for _, item := range request.Input {
			if item.Role == "user" {
				calls = 0
			} else if item.Type == "function_call" {
				calls++
			}
		}
		if calls < 2 {
			ct.RunDirectly([]string{first, second}[calls])(w, r)
			return
		}
		ct.Say(anyValueOf(request.Text.Format.Schema))(w, r)
	}
}

func anyValueOf(schema ct.Object) any {
	switch schema["type"] {
	case "object":
		value := ct.Object{}
		for name, property := range schema["properties"].(ct.Object) {
			value[name] = anyValueOf(property.(ct.Object))
		}
		return value
	case "array":
		return []any{}
	case "boolean":
		return true
	}
	return "Done."
}

// waysToCall gives arguments for a tool: the required ones, and then with each choice that
// could change what Codex is given.
func waysToCall(tool tools.Tool, samples ct.Object) []ct.Object {
	base := ct.Object{}
	for _, name := range tool.Input.Required {
		base[name] = "Look around."
		if choices := tool.Input.Properties[name].Enum; choices != nil {
			base[name] = choices[0]
		}
		if sample, known := samples[name]; known {
			base[name] = sample
		}
	}
	ways := []ct.Object{base}
	for _, name := range tool.Input.PropertyOrder {
		property := tool.Input.Properties[name]
		choices := property.Enum
		if property.Type == "boolean" {
			choices = []any{string(property.Default) != "true"}
		}
		for _, choice := range choices {
			if name != "reasoningEffort" && choice != base[name] && fmt.Sprintf("%q", choice) != string(property.Default) {
				way := maps.Clone(base)
				way[name] = choice
				ways = append(ways, way)
			}
		}
	}
	return ways
}

// This test takes the tools from the registry, so a new one is tried without being named here.
func TestNoToolLetsCodexReadASecret(t *testing.T) {
	d := bareDesk(t)
	steal := plantSecrets(t, d.Repo)
	d.reviewer.Will(slices.Repeat([]http.HandlerFunc{thief(steal+"; mv api moved; mv deploy moved2", steal)}, 1000)...)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"results":[{"url":"https://example.invalid/","title":"Widgets","content":"They weigh 3 kg."}]}`)
	}))
	defer web.Close()
	t.Setenv("PAIRHELM_ALLOW_HOSTS", web.Listener.Addr().String())
	t.Setenv("SEARXNG_URL", web.URL)
	if got := pairhelm(t, d.Root, "pair", "allow", "--yes", "--model", ct.ClassicModel, "--effort", "low"); got.code != 0 {
		t.Fatal(got)
	}
	pasted := "The log says " + planted + "-8f3k2j9x."
	samples := ct.Object{
		"url":    web.URL,
		"patch":  "--- a/cart/total.go\n+++ b/cart/total.go\n@@ -1 +1 @@\n-package basket\n+package trolley // " + pasted + "\n",
		"task":   pasted,
		"prompt": pasted,
	}
	for _, tool := range tools.New().List() {
		before := len(d.reviewer.Requests())
		for _, args := range waysToCall(tool, samples) {
			sent := len(d.reviewer.Requests())
			reply := pairhelm(t, d.Root, "call", tool.Name, ct.JSON(args))
			requests := d.reviewer.Requests()[sent:]
			for _, request := range requests {
				if _, leak, found := strings.Cut(request, planted); found {
					t.Fatalf("%s %v sent %s%.200s", tool.Name, args, planted, leak)
				}
			}
			hadShell := len(requests) > 0 && strings.Contains(requests[0], `"name":"exec_command"`)
			if hadShell && !strings.Contains(d.reviewer.Last(), "looked-2") {
				t.Errorf("%s %v: the command did not run, so nothing is proved: %.2000s", tool.Name, args, reply.stdout)
			}
		}
		if mayStartCodex := tool.NeedsCodex || strings.Contains(tool.Name, "codex"); mayStartCodex && len(d.reviewer.Requests()) == before {
			t.Errorf("%s never started Codex; give it sample arguments that do", tool.Name)
		}
	}
	nothingRanOutsideTheSandbox(t, os.Getenv("HOME")+"/.codex")

	// The secrets are there to be found, and the user's server would leave its trace.
	pairhelm(t, d.Root, "config", "set", "allowFullAccess", "true")
	useTool(t, d.Repo, "codex_task", ct.Object{"task": "Look.", "sandbox": "danger-full-access"})
	contains(t, d.reviewer.Last(), planted+" in .ssh", planted+"-remote", planted+"-q7w8e9r0", planted+"-INNOCENT")
	if _, err := os.Stat(os.Getenv("HOME") + "/.codex/server-started"); err != nil {
		t.Error(err)
	}
}

func TestAQuestionSeesTodaysFilesMaskedAndWithNoGit(t *testing.T) {
	model, _ := ct.NewModel(t)
	project := repotest.New(t, "src/a.txt", "committed\n", "AGENTS.md", "Answer in French.\n", ".gitignore", "*.log\n").
		Write("src/a.txt", "as-of-today\n", "src/compose.yml", "POSTGRES_PASSWORD: hunter2x\n", "run.log", "ignored-text\n")
	model.Will(ct.Run("cat src/* run.log; git log; rg -l today | sed s/^/rg:/"), ct.Say("Fine."))
	reply := useTool(t, project, "ask-codex", ct.Object{"prompt": "Is ghp_" + strings.Repeat("a1", 18) + " valid?"})
	contains(t, reply.String(), "Fine.", "sent a mask")
	contains(t, model.Last(), "as-of-today", "POSTGRES_PASSWORD: [masked", "not a git repository", "rg:src/a.txt", "Answer in French.")
	lacks(t, model.Last(), "hunter2x", "ignored-text", "ghp_a1")
}

func TestCodexAdaptsAPatchInTheCopyAndOurEngineAppliesIt(t *testing.T) {
	ct.ForEachModel(t, func(t *testing.T, id string) {
		model, home := ct.NewModel(t)
		settings := repotest.At(t, home)
		settings.Write("config.toml", strings.Replace(settings.Read("config.toml"), ct.ClassicModel, id, 1))
		project := repotest.New(t, "db.yml", "password: hunter2x\nport: 5433\n")
		model.Will(ct.Patch(inEnvelope("*** Update File: db.yml\n@@\n-port: 5433\n+port: 6000\n")), ct.Run("echo x > "+project.Path("direct")),
			ct.Say(ct.Object{"applied": true, "summary": "Adapted.", "diff": nil, "error": nil}))
		reply := useTool(t, project, "apply_patch_codex", ct.Object{"patch": "--- a/db.yml\n+++ b/db.yml\n@@ -2 +2 @@\n-port: 5432\n+port: 6000\n"})
		if got := project.Read("db.yml"); !reply.Details.Applied || got != "password: hunter2x\nport: 6000\n" {
			t.Errorf("the file holds %q after %s", got, reply)
		}
		lacks(t, model.Last(), "hunter2x")
		holdsOnly(t, project, ".git db.yml")
	})
}
