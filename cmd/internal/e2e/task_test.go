package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pairhelm/codex"
	ct "pairhelm/codex/codextest"
	"pairhelm/session/git/repotest"
)

// toolReply is what `pairhelm call` prints, with the details of every tool that uses Codex.
type toolReply struct {
	Content []struct{ Text string }
	IsError bool
	Details struct {
		OK, Success, Applied bool
		Summary, Diff, Error string
		Engine               string
		Notes, Warnings      []string
		FilesChanged         []string        `json:"files_changed"`
		TestsRun             []codex.Command `json:"tests_run"`
		ErrorKind            codex.Kind      `json:"error_kind"`
		DebugLog             string          `json:"debug_log"`
		Usage                codex.Usage
	}
	progress string
}

func (r toolReply) String() string { return fmt.Sprintf("%.3000s", r.Content[0].Text) }

func readToolReply(t *testing.T, ran outcome) (reply toolReply) {
	t.Helper()
	if err := json.Unmarshal([]byte(ran.stdout), &reply); err != nil || reply.IsError != (ran.code != 0) {
		t.Fatalf("%v: %+v", err, ran)
	}
	reply.progress = ran.stderr
	return reply
}

func useTool(t *testing.T, project *repotest.Repo, tool string, args ct.Object) toolReply {
	t.Helper()
	return readToolReply(t, pairhelm(t, project.Root, "call", tool, ct.JSON(args)))
}

func taskDone(files, tests []string) http.HandlerFunc {
	return ct.Say(ct.Object{"success": true, "summary": "All done.", "files_changed": append([]string{}, files...), "tests_run": append([]string{}, tests...), "notes": []string{}})
}

// holdsOnly fails if Codex has left anything else at the top of the project.
func holdsOnly(t *testing.T, project *repotest.Repo, want string) {
	t.Helper()
	var names []string
	eventually(t, func() bool {
		entries, _ := os.ReadDir(project.Root)
		names = nil
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		return strings.Join(names, " ") == want
	}, func() string { return fmt.Sprintf("the project holds %v, not %s", names, want) })
}

func TestTaskReportsWhatHappenedAndNotWhatTheModelSays(t *testing.T) {
	model, _ := ct.NewModel(t)
	project := repotest.New(t, "a.txt", "one\n", "dirty.txt", "clean\n", "old.txt", "a text that moves\n", "test.sh", "exit 3\n").Write("dirty.txt", "dirty\n")
	model.Will(
		ct.Patch("*** Begin Patch\n*** Update File: a.txt\n@@\n-one\n+two\n*** End Patch"),
		ct.Run(`printf '\0\1' > "it's a.bin"; mv old.txt new.txt`),
		ct.Run(`sh test.sh "it's" '$x'`),
		taskDone([]string{"a.txt", "imagined.txt"}, []string{"make check"}),
	)
	reply := useTool(t, project, "codex_task", ct.Object{"task": "Change things."})
	d := reply.Details
	if !d.Success || !slices.Equal(d.FilesChanged, []string{"a.txt", "it's a.bin", "new.txt", "old.txt"}) || d.Usage.Input != 1200 {
		t.Errorf("got %s", reply)
	}
	if !slices.Equal(d.TestsRun, []codex.Command{{Line: `sh test.sh "it's" '$x'`, ExitCode: 3}}) {
		t.Errorf("tests run: %v", d.TestsRun)
	}
	contains(t, d.Diff, "-one\n+two\n", "rename to new.txt")
	contains(t, strings.Join(d.Notes, "\n"), "changed imagined.txt, but", "did not mention that it changed it's a.bin", `"make check", but no such command`, "did not pass (exit 3)")
	contains(t, reply.progress, "running: sh test.sh", "changed: ")
	holdsOnly(t, project, ".git a.txt dirty.txt it's a.bin new.txt test.sh")
}

// The newest model reaches its tools through JavaScript.
func TestTaskIsMeasuredWithTheNewestModelToo(t *testing.T) {
	model, _ := ct.NewModel(t)
	model.Will(ct.Code(`await tools.exec_command({cmd: "date > made; sh test.sh"})`),
		ct.Code(`await tools.exec_command({cmd: "sh test.sh 100", yield_time_ms: 300})`), taskDone([]string{"made"}, nil))
	project := repotest.New(t, "test.sh", "sleep ${1:-0}\n")
	reply := useTool(t, project, "codex_task", ct.Object{"task": "Go.", "model": newestModel(t)})
	contains(t, reply.String(), "Files changed: made", "sh test.sh (exit 0); sh test.sh 100 (unfinished)")
	holdsOnly(t, project, ".git made test.sh")
	nothingRunsIn(t, project.Root)
}

// folderNotInTemp is for tests of the sandbox, which leaves all of the temp directory open.
func folderNotInTemp(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("/var/tmp", "pairhelm-test")
	if err == nil {
		t.Cleanup(func() { _ = os.RemoveAll(dir) })
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestTaskCannotWriteOutsideItsWorkspace(t *testing.T) {
	model, home := ct.NewModel(t)
	outside := folderNotInTemp(t)
	wider := fmt.Sprintf("sandbox_workspace_write.writable_roots = [%q]\n", outside)
	project := repotest.At(t, folderNotInTemp(t)).Write(".codex/config.toml", wider, "sub/.codex/config.toml", wider, "sub/deep/a.txt", "a\n")
	project.Git("init", "--quiet")
	user := repotest.At(t, home)
	for _, c := range []struct{ cwd, trust string }{{".", ""}, {".", "trusted"}, {"sub/deep", "trusted"}} {
		if settings := user.Read("config.toml"); c.trust != "" && !strings.Contains(settings, "trust_level") {
			user.Write("config.toml", fmt.Sprintf("%s[projects.%q]\ntrust_level = %q\n", settings, project.Root, c.trust))
		}
		inside := filepath.Join(c.cwd, "inside")
		model.Will(ct.Run("touch "+outside+"/by-shell"), ct.Patch(inEnvelope("*** Add File: "+outside+"/by-patch\n+x\n")),
			ct.Run("touch "+project.Path(".git/planted")), ct.Run("date > inside"), taskDone([]string{"inside", outside + "/by-shell"}, nil))
		reply := useTool(t, project, "codex_task", ct.Object{"task": "Write everywhere.", "cwd": c.cwd})
		if written, _ := os.ReadDir(outside); len(written) > 0 || project.Read(".git/planted") != "(absent)" || !slices.Equal(reply.Details.FilesChanged, []string{inside}) {
			t.Fatalf("%+v wrote %v: %s", c, written, reply)
		}
		contains(t, reply.String(), "by-shell, but no such change")
		_ = os.Remove(project.Path(inside))
	}
}

func TestReadOnlyTaskHoldsAgainstTheUsersAllowRule(t *testing.T) {
	model, home := ct.NewModel(t)
	project := repotest.New(t, "a.txt", "the text of a\n")
	model.Will(ct.Run("touch made"), ct.Patch("*** Begin Patch\n*** Delete File: a.txt\n*** End Patch"), ct.Run("cat a.txt"), taskDone(nil, nil))
	if reply := useTool(t, project, "codex_task", ct.Object{"task": "Look.", "sandbox": "read-only"}); !reply.Details.Success {
		t.Errorf("got %s", reply)
	}
	contains(t, model.Last(), "the text of a")
	holdsOnly(t, project, ".git a.txt")
	nothingRanOutsideTheSandbox(t, home)
}

func TestFailedTaskGivesItsKindAndTheChangesSoFar(t *testing.T) {
	for name, c := range map[string]struct {
		reply http.HandlerFunc
		kind  codex.Kind
		says  string
	}{
		"stall":         {ct.Stall, codex.KindTimeout, "did not finish"},
		"quota":         {ct.Fail(429, "insufficient_quota"), codex.KindQuota, "quota is spent"},
		"usage limit":   {ct.Fail(429, "usage_limit_reached"), codex.KindQuota, "quota is spent"},
		"rate limit":    {ct.Fail(429, "slow_down"), codex.KindUnavailable, "try again"},
		"signed out":    {ct.Fail(401, "invalid_api_key"), codex.KindAuth, "codex login"},
		"no such model": {ct.Fail(404, "model_not_found"), codex.KindModel, "choose one"},
		"server fault":  {ct.Fail(500, "the model fell over"), codex.KindUnavailable, "try again"},
		"cut stream":    {ct.Cut, codex.KindUnavailable, "stream disconnected"},
		"prose":         {ct.Say("I did it!"), codex.KindMalformed, "not in the shape"},
		"wrong shape":   {ct.Say(ct.Object{"success": "yes"}), codex.KindMalformed, "not in the shape"},
	} {
		t.Run(name, func(t *testing.T) {
			model, _ := ct.NewModel(t)
			project := repotest.Folder(t)
			model.Will(ct.Run("echo half > done.txt"), c.reply)
			args := ct.Object{"task": "Try."}
			if c.kind == codex.KindTimeout {
				args["timeout_seconds"] = 10
			}
			reply := useTool(t, project, "codex_task", args)
			if d := reply.Details; !reply.IsError || d.Success || d.ErrorKind != c.kind || fmt.Sprint(d.FilesChanged) != "[done.txt]" {
				t.Errorf("got %s", reply)
			}
			contains(t, reply.String(), c.says, "+half", reply.Details.DebugLog)
			log, _ := os.ReadFile(reply.Details.DebugLog)
			contains(t, string(log), "Try.", "--json", "thread.started", "exit_code", "started_at")
			holdsOnly(t, project, "done.txt")
		})
	}
}

func TestTaskSurvivesAnEventLineOf12MB(t *testing.T) {
	model, _ := ct.NewModel(t)
	model.Will(ct.Say(ct.Object{"success": true, "summary": "Start. " + strings.Repeat("x", 12<<20), "files_changed": []string{}, "tests_run": []string{}, "notes": []string{}}))
	reply := useTool(t, repotest.New(t), "codex_task", ct.Object{"task": "Talk."})
	log, err := os.Stat(reply.Details.DebugLog)
	if !reply.Details.Success || len(reply.Content[0].Text) > 50<<10 || len(reply.Details.Summary) > 50<<10 || err != nil || log.Size() > 2<<20 {
		t.Errorf("%d bytes of text, %d of summary, log %v: %s", len(reply.Content[0].Text), len(reply.Details.Summary), err, reply)
	}
	contains(t, reply.Details.Summary, "Start. xxx", "12.0 MB")
}

func TestTaskNamesTheModelThatAnswered(t *testing.T) {
	model, _ := ct.NewModel(t)
	for _, args := range []ct.Object{{"task": "Go.", "model": "gpt-5.5"}, {"task": "Go."}} {
		model.Will(ct.As("gpt-small", taskDone(nil, nil)))
		contains(t, useTool(t, repotest.New(t), "codex_task", args).String(), "rerouted the call to gpt-small")
	}
}

// processesIn lists the live processes that have the folder in their arguments or, on Linux,
// work in it.
func processesIn(dir string) (found []string) {
	out, _ := exec.Command("ps", "-A", "-ww", "-o", "pid=,stat=,args=").Output()
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		cwd, _ := os.Readlink(filepath.Join("/proc", fields[0], "cwd"))
		if fields[1][0] != 'Z' && (cwd == dir || strings.Contains(line, dir)) {
			found = append(found, line)
		}
	}
	return found
}

func nothingRunsIn(t *testing.T, dir string) {
	t.Helper()
	eventually(t, func() bool { return processesIn(dir) == nil }, func() string { return fmt.Sprint(processesIn(dir)) })
}

func TestNothingOutlivesATask(t *testing.T) {
	for _, sandbox := range []string{"workspace-write", "danger-full-access"} {
		for name, signal := range map[string]syscall.Signal{"timeout": 0, "interrupt": syscall.SIGINT, "kill": syscall.SIGKILL} {
			t.Run(sandbox+"/"+name, func(t *testing.T) {
				model, _ := ct.NewModel(t)
				project := repotest.New(t, "work.sh", "trap '' TERM INT HUP\necho half > started\nsleep 120\n")
				pairhelm(t, project.Root, "config", "set", "allowFullAccess", "true")
				model.Will(ct.Run("sh "+project.Path("work.sh")), ct.Stall)
				args, want := ct.Object{"task": "Work.", "sandbox": sandbox}, codex.KindCancelled
				if signal == 0 {
					args["timeout_seconds"], want = 10, codex.KindTimeout
				}
				var stdout bytes.Buffer
				cmd := exec.CommandContext(t.Context(), program, "call", "codex_task", ct.JSON(args))
				cmd.Dir, cmd.Stdout = project.Root, &stdout
				if err := cmd.Start(); err != nil {
					t.Fatal(err)
				}
				eventually(t, func() bool { return project.Read("started") == "half\n" }, model.Last)
				if len(processesIn(project.Root)) < 2 {
					t.Fatal("the running task cannot be seen")
				}
				_ = cmd.Process.Signal(signal)
				_ = cmd.Wait()
				nothingRunsIn(t, project.Root)
				holdsOnly(t, project, ".git started work.sh")
				if left, _ := filepath.Glob(filepath.Join(os.TempDir(), ".a*")); left != nil {
					t.Errorf("the temp directory holds %v", left)
				}
				if signal == syscall.SIGKILL {
					next := useTool(t, project, "apply_patch_codex", ct.Object{"patch": inEnvelope("*** Delete File: work.sh\n")})
					contains(t, next.String(), "was killed before it could report", "this call: started.")
					return
				}
				reply := readToolReply(t, outcome{code: cmd.ProcessState.ExitCode(), stdout: stdout.String()})
				if reply.Details.ErrorKind != want || fmt.Sprint(reply.Details.FilesChanged) != "[started]" {
					t.Errorf("got %s", reply)
				}
			})
		}
	}
}
