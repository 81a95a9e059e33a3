package install

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	ct "pairhelm/codex/codextest"
	"pairhelm/session/config"
)

const ourPackageJSON = `{"name":"pairhelm"}`

func thisExtension() Extension {
	return Extension{Build: "this", Files: func(Way) (map[string][]byte, error) {
		return map[string][]byte{EntryFile: []byte("export default () => {};")}, nil
	}}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// piHome gives a new user's Pi folder, with files as pairs of a name and a text.
func piHome(t *testing.T, files ...string) string {
	t.Helper()
	ct.Isolate(t)
	putFiles(t, piFolder(""), files...)
	return piFolder("")
}

func putFiles(t *testing.T, dir string, files ...string) {
	t.Helper()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, []byte(files[i+1]), 0o700))
	}
}

func TestOurPackageIsFoundByEveryFormOfSource(t *testing.T) {
	const npm, clone = "npm/node_modules/pairhelm", "git/example.com/me/helm"
	const hosted = "git/github.com/me/helm"
	agent := piHome(t,
		npm+"/package.json", ourPackageJSON, "npm/node_modules/@me/helm/package.json", ourPackageJSON,
		"npm/node_modules/pairhelm-other/package.json", `{"name":"pairhelm-other"}`,
		clone+"/package.json", ourPackageJSON, clone+"/.git/HEAD", "",
		"git/example.com/me/other/package.json", `{"name":"other"}`, "git/example.com/me/other/.git/HEAD", "",
		hosted+"/package.json", ourPackageJSON, "../../my helm/package.json", ourPackageJSON)
	for source, want := range map[string]string{
		"npm:pairhelm": npm, "npm:pairhelm@1.2.3": npm, "npm:pairhelm@file:/a@b/x.tgz": npm,
		"npm:@me/helm": "npm/node_modules/@me/helm", "npm:@me/helm@^1": "npm/node_modules/@me/helm",
		"git:example.com/me/helm": clone, "git:example.com/me/helm@feature/x": clone, "git:git@example.com:me/helm.git": clone,
		"https://example.com/me/helm.git@v1": clone, "http://example.com:8080/me/helm.git": clone, "ssh://git@example.com/me/helm#v1": clone,
		"https://github.com/me/helm/tree/main": hosted, "git:github:me/helm": hosted, "git:me/helm@v1": hosted, "https://www.github.com/me/helm/": hosted,
		"git:example.com/lost/pairhelm": "git/example.com/lost/pairhelm", "lost/pairhelm": "lost/pairhelm", "npm:@other/pairhelm": "",
		"../../my helm": "../../my helm", "~/my helm": "../../my helm", filepath.Join(agent, "../../my helm"): "../../my helm",
		"npm:pairhelm-other": "", "git:example.com/me/other": "", "git:example.com/me/other@helm": "", "git:example.org/me/helm": "", "./gone": "",
	} {
		for _, settings := range []string{`{"packages":[%q]}`, "\ufeff{\r\n\"packages\":[{\"source\":%q,\"skills\":[]}]}"} {
			putFiles(t, agent, "settings.json", fmt.Sprintf(settings, source))
			found := packages("")
			if want == "" && len(found) != 0 || want != "" && (len(found) != 1 || found[0].BaseDir != filepath.Join(agent, want)) {
				t.Errorf("%s is found as %+v, want %q", source, found, want)
			}
		}
	}
}

func TestEachKindOfExtensionHasItsRemoval(t *testing.T) {
	for want, installed := range map[string]installation{
		"`pi remove npm:web-tools`":         {Source: "npm:web-tools", Origin: packageOrigin, Scope: userScope},
		"`pi remove git:h.com/o/r --local`": {Source: "git:h.com/o/r", Origin: packageOrigin, Scope: projectScope},
		"`pi remove '/my tools'`":           {Source: "../my tools", Origin: packageOrigin, BaseDir: "/my tools", Path: "/my tools/index.ts"},
		"`pi remove /a/one.ts`":             {Source: "../one.ts", Origin: packageOrigin, BaseDir: "/a", Path: "/a/one.ts"},
		"`rm /a/extensions/web.ts`":         {Source: foundSource, Path: "/a/extensions/web.ts"},
		"`rm -r /a/extensions/web`":         {Source: foundSource, Path: "/a/extensions/web/index.ts"},
		"`rm -r /a/extensions/site`":        {Source: foundSource, Path: "/a/extensions/site/src/main.ts"},
		"`rm /a/extensions/index.ts`":       {Source: foundSource, Path: "/a/extensions/index.ts"},
		"without the -e":                    {Source: "cli", Scope: temporaryScope, Path: "/a/web.ts"},
		"switch it off in `pi config`":      {Source: "builtin", Path: "builtin:mcp"},
	} {
		if got := installed.removal(); !strings.Contains(got, want) {
			t.Errorf("%+v: %q, want %s", installed, got, want)
		}
	}
}

func TestAClashNamesEachOwnerOnce(t *testing.T) {
	web := installation{Source: "npm:web-tools", Origin: packageOrigin}
	panel := installation{Source: "npm:panel", Origin: packageOrigin}
	got := takenNotice([]TakenName{{Name: "web_search", By: web}, {Name: "/tools", By: panel}, {Name: "/tools", By: web}})
	const want = "Another extension already has web_search, /tools. pairhelm's is /pairhelm-tools. The rest of pairhelm works, and its doctor shows this again.\n" +
		"npm:web-tools has web_search, /tools. To remove it, run `pi remove npm:web-tools`.\n" +
		"npm:panel has /tools. To remove it, run `pi remove npm:panel`."
	if got != want {
		t.Errorf("the notice is:\n%s", got)
	}
}

func TestCheckKnowsTheFaultsOfAPackage(t *testing.T) {
	program := "npm/node_modules/@pairhelm/" + runtime.GOOS + "-" + NpmCPU(runtime.GOARCH) + "/pairhelm"
	const manifest = "npm/node_modules/pairhelm/manifest.json"
	const thisBuild = `{"build":"this"}`
	for want, files := range map[string][]string{
		"Pi 1.10.0, with the extension from npm:pairhelm": {manifest, thisBuild, program, ""},
		"has no program, so it is off; repeat":            {manifest, thisBuild},
		"run `pi update --extensions`":                    {manifest, `{"build":"other"}`, program, ""},
		"more than once":                                  {manifest, thisBuild, program, "", "extensions/pairhelm/.installed", "index.ts"},
	} {
		agent := piHome(t, "settings.json", `{"packages":["npm:pairhelm"]}`, "npm/node_modules/pairhelm/package.json", ourPackageJSON, "bin/pi", "#!/bin/sh\necho 1.10.0")
		putFiles(t, agent, files...)
		t.Setenv("PATH", filepath.Join(agent, "bin"))
		project := t.TempDir()
		if summary, err := thisExtension().Check(project); !strings.Contains(fmt.Sprint(summary, err), want) || Missing(project) != nil {
			t.Errorf("the check gives %q, %v; want %q", summary, err, want)
		}
	}
}

func TestAProjectsEntryForThePackageReplacesTheUsers(t *testing.T) {
	piHome(t, "settings.json", `{"packages":["npm:pairhelm"]}`)
	project := t.TempDir()
	putFiles(t, piFolder(project), "settings.json", `{"packages":["npm:pairhelm@1"]}`)
	if found := installations(project); len(found) != 1 || found[0].Scope != projectScope {
		t.Errorf("the installations are %+v", found)
	}
}

func TestCheckFindsACopyWhoseProgramMayNotRun(t *testing.T) {
	agent := piHome(t, "bin/pi", "#!/bin/sh\necho 1.10.0")
	t.Setenv("PATH", filepath.Join(agent, "bin"))
	_, err := thisExtension().Install("")
	check(t, err)
	_, err = thisExtension().Check("")
	check(t, err)
	check(t, os.Chmod(filepath.Join(copyFolder(""), programFile), 0o644))
	if _, err := thisExtension().Check(""); !strings.Contains(fmt.Sprint(err), "may not be run; run `pairhelm install pi`") {
		t.Errorf("the check gives %v", err)
	}
}

func TestUninstallSaysWhatToRunWhenPiRefuses(t *testing.T) {
	agent := piHome(t, "settings.json", `{"packages":["npm:pairhelm"]}`, "npm/node_modules/pairhelm/package.json", ourPackageJSON,
		"bin/pi", "#!/bin/sh\necho Removing; echo No room >&2; exit 1")
	t.Setenv("PATH", filepath.Join(agent, "bin"))
	if _, err := Uninstall(""); fmt.Sprint(err) != "the package npm:pairhelm stays: No room; run `pi remove npm:pairhelm`" {
		t.Errorf("the error is %v", err)
	}
}

func TestTheUserIsToldOfEachProgramOnce(t *testing.T) {
	piHome(t)
	if !IsNewProgram("/a") || !IsNewProgram("/b") || IsNewProgram("/a") || IsNewProgram("/b") {
		t.Error("want each path to be new exactly once")
	}
}

func TestWhatTheUserWasToldBeforeTheUpgradeIsNotRepeated(t *testing.T) {
	piHome(t)
	check(t, os.CopyFS(config.StateDir(), os.DirFS("testdata/aa5a0f5")))
	if IsNewProgram("/home/me/.pi/agent/npm/node_modules/@pairhelm/linux-x64/pairhelm") {
		t.Error("the program counts as new")
	}
}

func TestARivalIsToldOfOnceAndThenOnlyInDoctor(t *testing.T) {
	agent, project := piHome(t, "extensions/theirs.ts", ""), t.TempDir()
	putFiles(t, project, ".pi/extensions/local.ts", "")
	users := TakenName{Name: "/tools", By: installation{Path: filepath.Join(agent, "extensions/theirs.ts"), Source: foundSource, Scope: userScope}}
	projects := TakenName{Name: "web_fetch", By: installation{Path: filepath.Join(project, ".pi/extensions/local.ts"), Source: foundSource, Scope: projectScope}}
	var told []bool
	for _, start := range []struct {
		taken   []TakenName
		watched bool
	}{
		{[]TakenName{users}, false}, {[]TakenName{users}, false}, {[]TakenName{users}, true}, {[]TakenName{users}, true},
		{[]TakenName{users, projects}, true}, {[]TakenName{users, projects}, true},
	} {
		told = append(told, NoteRivals(project, start.taken, start.watched) != "")
	}
	if fmt.Sprint(told) != "[true false true false true false]" {
		t.Errorf("the starts that told: %v", told)
	}
	if here, elsewhere := Rivals(project), Rivals(t.TempDir()); len(here) != 2 || len(elsewhere) != 1 || !strings.Contains(elsewhere[0], "theirs.ts, has /tools") {
		t.Errorf("doctor says %q here, and %q elsewhere", here, elsewhere)
	}
	// One is switched off in Pi, and the other deleted.
	NoteRivals(project, []TakenName{projects}, true)
	check(t, os.Remove(projects.By.Path))
	if left := Rivals(project); len(left) > 0 {
		t.Errorf("doctor still says %q", left)
	}
}
