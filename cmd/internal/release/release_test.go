package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryNameOfACommitBecomesAnNpmVersion(t *testing.T) {
	for name, want := range map[string]string{
		"v1.2.3": "1.2.3", "1.2.3": "1.2.3", "v1.2": "1.2.0", "v2.0.0-rc.1": "2.0.0-rc.1", "v1.2.3+mine": "1.2.3",
		"v1.2.3-4-gabc1234-dirty": "1.2.3-4-gabc1234-dirty", "d200e0f": "0.0.0-gd200e0f", "1234567": "0.0.0-g1234567",
		"0123456": "0.0.0-g0123456", "nightly_2.x": "0.0.0-gnightly-2-x",
	} {
		if got := npmVersion(name); got != want {
			t.Errorf("%s becomes %s, want %s", name, got, want)
		}
	}
}

func TestTheMainPackageNamesEachProgramAtItsOwnVersion(t *testing.T) {
	packages, err := npmPackages("1.2.3", []build{{goos: "linux", goarch: "amd64"}, {goos: "darwin", goarch: "arm64"}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	read := func(name string) (about packageJSON) {
		if err := json.Unmarshal(packages["npm/"+name+"-1.2.3.tgz"].files[0].data, &about); err != nil {
			t.Fatal(err)
		}
		return about
	}
	for name, platform := range map[string]string{"pairhelm-linux-x64": "linux x64", "pairhelm-darwin-arm64": "darwin arm64"} {
		program := read(name)
		if program.OS[0]+" "+program.CPU[0] != platform || read("pairhelm").OptionalDependencies[program.Name] != "1.2.3" {
			t.Errorf("%+v is not the program for %s in %+v", program, platform, read("pairhelm"))
		}
	}
}

func TestNoticesHoldEveryLicenceThatCoversLinkedCode(t *testing.T) {
	top := t.TempDir()
	for name, text := range map[string]string{
		"go/LICENSE": "Go's terms", "lib/LICENSE.txt": "the library's terms", "lib/NOTICE": "its notice", "lib/licence.go": "mere code",
		"lib/used/icu-license.html": "a part's terms", "lib/unused/LICENSE": "not linked", "ours/ui/lexers/LICENSE": "embedded terms", "bare/a.go": "",
	} {
		path := filepath.Join(top, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	var linked []linkedPackage
	listing := `[{"Dir":"TOP/go/src/fmt"},
		{"Dir":"TOP/lib/used","Module":{"Path":"lib","Version":"v1.0.0","Dir":"TOP/lib"}},
		{"Dir":"TOP/ours/ui","EmbedFiles":["lexers/c.xml"],"Module":{"Path":"ours","Dir":"TOP/ours","Main":true}},
		{"Dir":"TOP/ours/cmd","Module":{"Path":"ours","Dir":"TOP/ours","Main":true}},
		{"Dir":"TOP/bare","Module":{"Path":"bare","Version":"v2.0.0","Dir":"TOP/bare"}}]`
	if err := json.Unmarshal([]byte(strings.ReplaceAll(listing, "TOP", top)), &linked); err != nil {
		t.Fatal(err)
	}
	text, err := notices(linked[:4], top+"/go")
	if err != nil {
		t.Fatal(err)
	}
	for part, want := range map[string]bool{
		"Go's terms": true, "lib v1.0.0: LICENSE.txt": true, "the library's terms": true, "its notice": true, "a part's terms": true,
		"embedded terms": true, "mere code": false, "not linked": false, top: false,
	} {
		if strings.Contains(string(text), part) != want {
			t.Errorf("%q in the notices: want %v", part, want)
		}
	}
	if _, err := notices(linked, top+"/go"); err == nil || !strings.Contains(err.Error(), "bare v2.0.0 has no licence") {
		t.Errorf("a module with no licence gave %v", err)
	}
}
