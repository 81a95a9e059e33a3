package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pairhelm/codex"
	ct "pairhelm/codex/codextest"
	"pairhelm/session/config"
	"pairhelm/session/git/repotest"
	"pairhelm/session/snapshot"
	"pairhelm/session/withhold"
)

func reviewOf(t *testing.T, project *repotest.Repo) *Sandbox {
	repo := must(snapshot.Open(t.Context(), project.Root, t.TempDir()))
	box := must(ForReview(t.Context(), project.Root, repo, Want{Tree: must(repo.Snapshot(t.Context()))}))
	t.Cleanup(box.Close)
	return box
}

func TestACopyOfTheSecondReleaseIsTakenOver(t *testing.T) {
	ct.NewFake(t)
	project := repotest.New(t, "cart/a.txt", "three\n", "db.yml", "POSTGRES_PASSWORD: hunter2x\n")
	state := repotest.At(t, config.ProjectDir(project.Root))
	must(0, os.CopyFS(state.Root, os.DirFS("testdata/aa5a0f5")))
	masked := state.Read("copy/project/db.yml")
	reviewOf(t, project)
	// A thread that goes on must see the same mask for the same secret.
	expect(t, state.Read("copy/project/db.yml"), masked)
	expect(t, state.Read("copy/project/cart/a.txt"), "three\n")
	expect(t, state.Read("copy/before/cart/a.txt"), "(absent)")
}

func TestAReviewsPromptLosesSecretsAndKeepsItsCode(t *testing.T) {
	fake := ct.NewFake(t).Will(ct.Answers("Fine."))
	project := repotest.New(t).Write(".env", "KEY=8f3k2j9xq7w8e9r0\n")
	const code = "+\tearlySecret = tls13.NewEarlySecret(hs.suite.hash.New, nil)\n"
	must(reviewOf(t, project).Run(t.Context(), codex.Request{Prompt: code + "8f3k2j9xq7w8e9r0 ghp_" + strings.Repeat("a1", 18)}))
	if sent := fake.Prompt(1); !strings.HasPrefix(sent, code+"[masked:") || strings.Contains(sent, "8f3k") || strings.Contains(sent, "a1a1") {
		t.Errorf("Codex was sent %q", sent)
	}
}

func TestQuestionsDoNotShareACopyWithEachOtherOrAReview(t *testing.T) {
	ct.NewFake(t)
	project := repotest.New(t, "a.txt", "reviewed\n")
	folders := []string{reviewOf(t, project).access.Dir}
	for _, text := range []string{"first\n", "second\n"} {
		project.Write("a.txt", text)
		today := must(ForQuestion(t.Context(), Question{Dir: project.Root}))
		defer today.Close()
		folders = append(folders, today.access.Dir)
	}
	for i, want := range []string{"reviewed\n", "first\n", "second\n"} {
		expect(t, repotest.At(t, folders[i]).Read("a.txt"), want)
	}
}

func TestAQuestionsCopyLacksWhatIsWithheld(t *testing.T) {
	fake := ct.NewFake(t)
	for i, project := range []*repotest.Repo{repotest.New(t), repotest.Folder(t)} {
		project.Write("a.txt", "a", ".env", "A=b", "out.txt", "x", "ruled/x", "x", "run.log", "x", ".gitignore", "*.log\n", "big/x", "x", ".codex-pair/ignore", "big\n")
		must(0, withhold.LeftOutOf(project.Root).Add("out.txt"))
		today := must(ForQuestion(t.Context(), Question{Dir: project.Root, Hidden: []string{project.Path("ruled/**")}}))
		fake.Will(ct.Lists("."), ct.Answers("See "+today.access.Dir+"/a.txt."))
		expect(t, must(today.Run(t.Context(), codex.Request{})).Answer, "See "+project.Path("a.txt")+".")
		expect(t, fake.Saw(i+1), "./.codex-pair/ignore\n./.gitignore\n./a.txt\n")
		today.Close()
	}
}

func TestAWithheldFileStaysOutOfAQuestionsCopyWhenRenamed(t *testing.T) {
	ct.NewFake(t)
	project := repotest.New(t, "notes.txt", "private notes\n", "a.txt", "public text\n")
	must(0, withhold.LeftOutOf(project.Root).Add("notes.txt"))
	project.Git("mv", "notes.txt", "n2.txt")
	project.Git("mv", "a.txt", "a2.txt")
	today := must(ForQuestion(t.Context(), Question{Dir: project.Root}))
	defer today.Close()
	expect(t, []bool{today.Holds(project.Path("n2.txt")), today.Holds(project.Path("a2.txt"))}, []bool{false, true})
}

func TestTheHomeFolderIsNoProject(t *testing.T) {
	ct.NewFake(t)
	user := repotest.At(t, home()).Write("diary.txt", "x", "notes/a.txt", "a")
	user.Git("init", "--quiet")
	for _, dir := range []string{user.Root, filepath.Dir(user.Root), "/"} {
		if _, err := ForTask(t.Context(), Task{Dir: dir, Cwd: user.Path("notes"), Mode: codex.ReadOnly}); err == nil {
			t.Errorf("a task may start in %s", dir)
		}
		today := must(ForQuestion(t.Context(), Question{Dir: dir}))
		expect(t, len(must(os.ReadDir(today.access.Dir))), 0)
		today.Close()
	}
	// A folder under a repository of dotfiles is a project of its own.
	access := accessOf(t, Task{Dir: user.Path("notes")})
	if withinAny(access.Readable, user.Path("diary.txt")) || withinAny(access.Readable, user.Path(".git")) {
		t.Errorf("the task reads %q", access.Readable)
	}
}

func accessOf(t *testing.T, task Task) codex.Access {
	task.Mode = codex.WorkspaceWrite
	box := must(ForTask(t.Context(), task))
	t.Cleanup(box.Close)
	return box.access
}

// under names the paths that lie in a folder.
func under(root string, paths []string) (names []string) {
	for _, path := range paths {
		if name, inside := strings.CutPrefix(path, root+"/"); inside {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func TestATaskIsKeptFromUntrackedCredentialsOnly(t *testing.T) {
	ct.NewFake(t)
	const certificate = "-----BEGIN CERTIFICATE-----\nx\n"
	project := repotest.New(t, ".npmrc", "x", "test/server.key", "x", "docs/a.md", "x", "ruled.txt", "x", "inner/.npmrc", "x").Write(
		".env", "x", "api/.env.local", "x", ".env.example", "x", "out.txt", "x", "settings.txt", "x", "node_modules/a/.npmrc", "x",
		"ca.pem", certificate, "both.pem", certificate+"-----BEGIN PRIVATE KEY-----\n", "nested/.npmrc", "x")
	project.Git("update-index", "--skip-worktree", "inner/.npmrc")
	nested := repotest.At(t, project.Path("nested"))
	nested.Git("init", "--quiet")
	nested.Git("add", ".npmrc")
	nested.Write(".env", "x")
	for i := range 30 {
		project.Write(fmt.Sprintf("keys/%d.key", i), "x")
	}
	must(0, os.Symlink("settings.txt", project.Path(".env.linked")))
	must(0, withhold.LeftOutOf(project.Root).Add("out.txt"))
	access := accessOf(t, Task{Dir: project.Root, HiddenGlobs: []string{project.Path("**/ruled.*")}, ReadOnlyGlobs: []string{project.Path("docs/**")}})
	expect(t, under(project.Root, access.Hidden), strings.Fields(".env api/.env.local both.pem inner/.npmrc keys nested/.env out.txt ruled.txt settings.txt"))
	expect(t, under(project.Root, access.Protected), []string{"docs"})
}

func TestOnlyToolchainsAreGrantedOfTheHomeFolder(t *testing.T) {
	ct.NewFake(t)
	t.Setenv("CARGO_HOME", "")
	t.Setenv("GOCACHE", "off")
	user := repotest.At(t, home())
	for _, name := range strings.Fields(`.local/bin/.env .local/lib/x .local/share/keyring .cargo/credentials.toml .cargo/registry/x bin/x lib/diary
		scripts/run scripts/notes pipx/tool/bin/tool pipx/tool/lib/x python/bin/python3 python/lib/x python/etc/x .ssh/id_rsa`) {
		user.Write(name, "x")
	}
	user.Write(".cargo/config.toml", "[registry]\ntoken = \"x\"\n")
	project := repotest.New(t).Write(".venv/pyvenv.cfg", "", ".venv/bin/activate", "", "bad/pyvenv.cfg", "home = "+user.Path(".ssh"), "bad/bin/activate", "")
	for link, target := range map[string]string{
		user.Path(".local/bin/tool"):     "pipx/tool/bin/tool",
		project.Path(".venv/bin/python"): "python/bin/python3",
		project.Path("bad/bin/python"):   ".ssh/id_rsa",
	} {
		must(0, os.Symlink(user.Path(target), link))
		must(0, os.Chmod(link, 0o700))
	}
	must(0, os.Chmod(user.Path("scripts/run"), 0o700))
	t.Setenv("PATH", strings.Join([]string{user.Path(".local/bin"), user.Path("bin"), user.Path("scripts"), user.Root, ".", "/", os.Getenv("PATH")}, ":"))
	tools := findToolchains(t.Context(), must(surveyProject(t.Context(), project.Root, Task{}, nil)))
	expect(t, under(user.Root, tools.readable), strings.Fields(".cargo/registry .local/bin .local/lib bin pipx/tool/bin pipx/tool/lib python/bin python/lib scripts/run"))
	expect(t, under(user.Root, tools.hidden), []string{".local/bin/.env"})
	expect(t, withinAny(tools.readable, user.Root), false)
}

func TestGitsSettingsAreCleanedOnlyWhereTheyHoldAToken(t *testing.T) {
	for _, harmless := range []string{
		"url = git@github.com:a/b.git", "url = ssh://git@host:2222/a/b", "url = https://ada@bitbucket.org/a/b", "url = https://host:8443/a/b@c",
		"helper = osxkeychain", "signingkey = 3AA5C34371567BD2", "email = ada@example.org", "merge = refs/heads/fix/password-reset",
	} {
		expect(t, withoutTokens("\t"+harmless+"\n"), "\t"+harmless+"\n")
	}
	for _, line := range []string{
		"url = https://me:s3cr3t@host/a", "url = https://:s3cr3t@host/a", "pushurl = https://s3cr3t0123456789abcdef@host/a", "url = https://me@corp.org:s3cr3t@host/a",
		`[url "https://oauth2:s3cr3t@host/"]`, "smtpPass = s3cr3t", "extraHeader = AUTHORIZATION: basic s3cr3t", `helper = "!f() { echo password=s3cr3t; }; f"`,
	} {
		if clean := withoutTokens("\t" + line + "\r\n"); strings.Contains(clean, "s3cr3t") {
			t.Errorf("%s became %s", line, clean)
		}
	}
}
