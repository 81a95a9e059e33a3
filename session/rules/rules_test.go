package rules

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// newProject makes the files that testdata/cases.txt speaks of, and gives the project's root.
func newProject(t testing.TB) string {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", filepath.Join(top, "home"))
	t.Setenv("XDG_STATE_HOME", "")
	t.Setenv("XDG_CONFIG_HOME", "")
	files := `shop/.env shop/.env.example shop/top.txt shop/it’s.txt shop/secrets/key shop/api/.env shop/api/secrets
		shop/api/generated/a.go shop/migrations/1.sql shop/vendor/a/b.lock shop/.git/HEAD
		home/.ssh/id home/shared.conf home/local.conf home/.local/state/pairhelm/default.json`
	for _, name := range strings.Fields(files) {
		write(t, filepath.Join(top, name))
	}
	links := map[string]string{
		"innocent":        ".env",
		"chain":           "innocent",
		"vault":           "secrets",
		"db":              "migrations",
		"dangling":        "migrations/3.sql",
		"outside":         "../home",
		"local.conf":      "../home/local.conf",
		"api/shared.conf": filepath.Join(top, "home/shared.conf"),
	}
	for name, target := range links {
		if err := os.Symlink(target, filepath.Join(top, "shop", name)); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(top, "shop")
}

func write(t testing.TB, path string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, nil, 0o644); err != nil {
		t.Fatal(err)
	}
}

// newSet takes limits such as "ask bash; allow bash(ls *)".
func newSet(t testing.TB, root, limits string) Set {
	set := Set{Dir: root, Roots: []string{root}, Tools: map[string]Action{}}
	for limit := range strings.SplitSeq(limits, "; ") {
		action, text, _ := strings.Cut(limit, " ")
		if !IsRule(text) {
			set.Tools[text] = Action(action)
			continue
		}
		rule, err := Parse(Action(action), text)
		if err != nil {
			t.Fatal(err)
		}
		set.Rules = append(set.Rules, rule)
	}
	return set
}

func TestTheTableOfCases(t *testing.T) {
	table, err := os.ReadFile("testdata/cases.txt")
	if err != nil {
		t.Fatal(err)
	}
	root := newProject(t)
	var set Set
	for i, line := range strings.Split(string(table), "\n") {
		first, rest, _ := strings.Cut(line, " ")
		switch first {
		case "", "#":
		case "=":
			set = newSet(t, root, rest)
		default:
			tool, argument, _ := strings.Cut(rest, " ")
			verdict := set.Judge(tool, strings.NewReplacer("⏎", "\n", "ROOT", root).Replace(argument))
			if verdict.Action != Action(first) {
				t.Errorf("cases.txt:%d: %s: got %s (%s)", i+1, line, verdict.Action, verdict.Why())
			}
		}
	}
}

func TestAMistypedRuleIsRefusedWithTheCure(t *testing.T) {
	for text, cure := range map[string]string{
		"bash(ls":                    "in brackets",
		"ls)":                        "in brackets",
		"bash(ls) now":               "in brackets",
		"bsah(ls)":                   `not on "bsah"`,
		"(ls)":                       "rules are on",
		"Bash(ls)":                   "write bash(ls)",
		"write(a)":                   "write edit(a)",
		"WebFetch(a.test)":           "write web_fetch(a.test)",
		"bash( )":                    "empty",
		"bash(ls) bash(rm)":          "of its own",
		"read(a),read(b)":            "of its own",
		"bash(curl * | sh)":          "judged alone",
		"bash(git push, git pull)":   "one command",
		"read(“.env”)":               "curly quote",
		"bash(echo 'a)":              "close its quotes",
		"bash(A=1 make)":             "leave them out",
		"bash(rm $DIR)":              "write *",
		"bash(a\nb)":                 "line break",
		"read(!.env)":                "exception",
		"read(a[)":                   "close its [",
		"read(.env, .npmrc)":         "one glob",
		`edit(src\main)`:             "write /",
		"edit($DIR/a)":               "variable",
		"web_fetch(a.test/private)":  "leave out the path",
		"web_fetch(a.test b.test)":   "one host",
		"web_fetch(.example.com)":    "one host",
		"web_fetch(localhost:three)": "port",
	} {
		if _, err := Parse(Block, text); err == nil || !strings.Contains(err.Error(), cure) {
			t.Errorf("%q: got %v, want %q", text, err, cure)
		}
	}
	if _, err := Parse("off", "bash(ls)"); err == nil {
		t.Error("a rule took the state off")
	}
	for _, text := range []string{" bash( ls  * ) ", "bash(export *)", "bash(rm -rf ~)", "bash(echo ')')", "edit(app/(shop)/**)", `read("my notes/")`} {
		if rule, err := Parse(Ask, text); err != nil || rule.Text != strings.TrimSpace(text) {
			t.Errorf("%q: got %q, %v", text, rule.Text, err)
		}
	}
}

func TestTheVerdictNamesWhatDecides(t *testing.T) {
	set := newSet(t, newProject(t), "ask bash; allow bash(ls *); ask bash(git  push *); block read(.env)")
	for line, want := range map[string]string{
		"ls":                  "the rule `allow bash(ls *)` covers `ls`",
		"make":                "the whole of bash is set to ask",
		"$CMD; git push up":   "the rule `ask bash(git  push *)` covers `git push up`",
		"git $X":              "the rule `ask bash(git  push *)` may cover `git …`, which cannot be known without running it",
		"git push; ls a/.env": "the rule `block read(.env)` covers a/.env",
	} {
		if got := set.Judge("bash", line).Why(); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestAProposalAllowsItsCallAndLittleMore(t *testing.T) {
	root := newProject(t)
	set := newSet(t, root, "ask bash; ask read; ask write; ask web_fetch; allow bash(ls *)")
	for call, want := range map[string]string{
		"bash go test ./... -run A":           "bash(go test *)",
		"bash cd api && timeout 5 go vet; ls": "bash(go vet *)",
		"bash git -C api log | head -n 3":     "bash(git log *) bash(head *)",
		"bash npm run build -- --watch":       "bash(npm run build *)",
		"bash gh pr view 12":                  "bash(gh pr view *)",
		"bash ./check.sh -v":                  "bash(./check.sh *)",
		"bash rm -rf 'my build'":              "bash(rm -rf 'my build')",
		"bash python3 -c 'print(1)'":          "bash(python3 -c 'print(1)')",
		"bash git --version":                  "bash(git --version)",
		"bash ls > logs/a":                    "edit(logs/**)",
		"bash rm *":                           "",
		"bash sudo make":                      "",
		"bash $CMD":                           "",
		"read api/main.go":                    "read(api/**)",
		"read secrets":                        "read(secrets/**)",
		"write main.go":                       "edit(./main.go)",
		"write app/[id]/page.ts":              `edit(app/\[id]/**)`,
		"write ~/notes":                       "edit(~/notes)",
		"read /nowhere/a":                     "read(//nowhere/a)",
		"web_fetch https://Go.dev/doc":        "web_fetch(go.dev)",
	} {
		tool, argument, _ := strings.Cut(call, " ")
		proposal := set.Judge(tool, argument).Proposal
		if got := strings.Join(proposal, " "); got != want {
			t.Errorf("%s: proposed %q, want %q", call, got, want)
		}
		wider := set
		wider.Rules = slices.Clone(set.Rules)
		for _, text := range proposal {
			wider.Rules = append(wider.Rules, Rule{Action: Allow, Text: text})
		}
		if allowed := wider.Judge(tool, argument).Action == Allow; allowed != (want != "") {
			t.Errorf("%s: allowed is %v with %q", call, allowed, proposal)
		}
	}
}

func TestALeadingAtMeansWhatItDoesToTheRunningPi(t *testing.T) {
	set := newSet(t, newProject(t), "block read(.env); block edit(@types/**)")
	for _, stripsAt := range []bool{false, true} {
		set.StripsAt = stripsAt
		if blocked := set.Judge("read", "@.env").Action == Block; blocked != stripsAt {
			t.Errorf("with StripsAt %v, @.env is blocked: %v", stripsAt, blocked)
		}
		if blocked := set.Judge("write", "@types/a.ts").Action == Block; blocked == stripsAt {
			t.Errorf("with StripsAt %v, @types/a.ts is blocked: %v", stripsAt, blocked)
		}
	}
}

func TestAProjectReachedThroughALinkKeepsItsRules(t *testing.T) {
	root := newProject(t)
	link := filepath.Join(filepath.Dir(root), "a [link]")
	if err := os.Symlink(root, link); err != nil {
		t.Fatal(err)
	}
	set := newSet(t, root, "block read(secrets/**)")
	set.Dir = filepath.Join(link, "api")
	for _, path := range []string{"../secrets/key", root + "/secrets/key"} {
		if set.Judge("read", path).Action != Block {
			t.Errorf("%s is not blocked", path)
		}
	}
	if !set.Files(Read, Block).Has("secrets/key") {
		t.Error("secrets/key is not among the blocked files")
	}
}

func TestGrepLosesTheLinesOfStoppedFiles(t *testing.T) {
	root := newProject(t)
	write(t, filepath.Join(root, "api/a-1- b.pem"))
	set := newSet(t, root, "block read(**/.env); block read(*.pem); ask read(secrets/**)")
	output := "main.go:1: load(.env:2: )\n.env:1: KEY=1\n.env-2- MORE=2\na-1- b.pem:1: KEY\nmain.go-2- }"
	got, fired := set.FilterGrep("api", output)
	if !strings.HasPrefix(got, "main.go:1: load(.env:2: )\nmain.go-2- }\n\n[Files that the rule `block read(**/.env)`") || len(fired) != 2 {
		t.Errorf("got %q, with %v", got, fired)
	}
	if got, _ := set.FilterGrep("", "secrets/key:1: KEY"); strings.Contains(got, "KEY") {
		t.Errorf("a file that asks came back unasked: %q", got)
	}
	if got, _ := set.FilterGrep("vault", "key:1: KEY"); got != "key:1: KEY" {
		t.Errorf("a folder that the user allowed lost its lines: %q", got)
	}
}

func TestAHugeLineIsJudgedOrAsks(t *testing.T) {
	set := newSet(t, newProject(t), "block bash(git push *); block read(.env)")
	for line, want := range map[string]Action{
		"git commit -m '" + strings.Repeat("git push ", 50_000) + "'": Allow,
		strings.Repeat("true && ", 5000) + "git push":                 Block,
		strings.Repeat("true; ", 20_000) + "git push":                 Ask,
		strings.Repeat("eval ", 100) + "ls":                           Ask,
		strings.Repeat("env ", 5000) + "ls":                           Ask,
		"echo " + strings.Repeat("{a,b}", 40):                         Allow,
		"a=b; " + strings.Repeat("a=$a$a; ", 200) + "cat $a":          Allow,
		strings.Repeat("a", 2<<20):                                    Ask,
	} {
		if got := set.Judge("bash", line).Action; got != want {
			t.Errorf("%.40s…: got %s, want %s", line, got, want)
		}
	}
}

func FuzzJudge(f *testing.F) {
	table, _ := os.ReadFile("testdata/cases.txt")
	for line := range strings.Lines(string(table)) {
		if _, command, ok := strings.Cut(line, " bash "); ok {
			f.Add(strings.ReplaceAll(command, "⏎", "\n"))
		}
	}
	set := newSet(f, newProject(f), "ask bash; allow bash(go test *); block bash(git push *); block read(.env); block edit(migrations/**)")
	f.Fuzz(func(t *testing.T, line string) {
		if set.Judge("bash", "git push\n"+line).Action == Allow {
			t.Errorf("%q hides the command before it", line)
		}
		_, _ = Parse(Ask, "bash("+line+")")
	})
}

func BenchmarkJudgeWith100Rules(b *testing.B) {
	var limits []string
	for i := range 25 {
		limits = append(limits, fmt.Sprintf("ask bash(git do%d *); allow bash(make job%[1]d *); block read(**/key%[1]d); block edit(dir%[1]d/**)", i))
	}
	set := newSet(b, newProject(b), strings.Join(limits, "; "))
	for tool, argument := range map[string]string{"bash": "cd api && git diff main.go | grep -n total > out.txt", "read": "api/main.go"} {
		b.Run(tool, func(b *testing.B) {
			for b.Loop() {
				set.Judge(tool, argument)
			}
		})
	}
}
