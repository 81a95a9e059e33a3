package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"pairhelm/cmd/internal/install"
	"pairhelm/cmd/internal/pi"
)

// launcher is the `pairhelm` command of the npm package.
//
//go:embed launcher.mjs
var launcher []byte

// packageJSON has no licence: that is for the project's owner to choose.
type packageJSON struct {
	Name                 string              `json:"name"`
	Version              string              `json:"version"`
	Description          string              `json:"description"`
	Keywords             []string            `json:"keywords,omitempty"`
	OS                   []string            `json:"os,omitempty"`
	CPU                  []string            `json:"cpu,omitempty"`
	Bin                  map[string]string   `json:"bin,omitempty"`
	Pi                   map[string][]string `json:"pi,omitempty"`
	OptionalDependencies map[string]string   `json:"optionalDependencies,omitempty"`
	// PreferUnplugged makes Yarn unpack the program, which cannot run from a zip file.
	PreferUnplugged bool `json:"preferUnplugged,omitempty"`
}

// npmPackages gives, by their paths in dist, a package with each program and the main one.
// npm fetches only the program whose os and cpu match, so no install script is needed.
func npmPackages(version string, builds []build, manual []file) (map[string]tarball, error) {
	packages := map[string]tarball{}
	programs := map[string]string{}
	for _, built := range builds {
		cpu := install.NpmCPU(built.goarch)
		about := packageJSON{
			Name:            fmt.Sprintf("%s/%s-%s", install.ProgramScope, built.goos, cpu),
			Version:         version,
			Description:     fmt.Sprintf("The pairhelm program for %s on %s.", built.goos, cpu),
			OS:              []string{built.goos},
			CPU:             []string{cpu},
			PreferUnplugged: true,
		}
		packages[about.path()] = about.with(built.program, built.notices)
		programs[about.Name] = version
	}

	extension, err := pi.Extension().NpmFiles()
	if err != nil {
		return nil, err
	}
	files := []file{{name: "launcher.mjs", data: launcher, executable: true}, builds[0].notices}
	for _, name := range slices.Sorted(maps.Keys(extension)) {
		files = append(files, file{name: name, data: extension[name]})
	}
	// Pi supplies its own packages to the extension. They are not named as peers, because
	// `npm install -g` would then fetch all of Pi for someone who only wants the command.
	about := packageJSON{
		Name:                 install.PackageName,
		Version:              version,
		Description:          "Control Pi's tools, and pair with Codex as a read-only reviewer.",
		Keywords:             []string{"pi-package"},
		Bin:                  map[string]string{"pairhelm": "launcher.mjs"},
		Pi:                   map[string][]string{"extensions": {"./index.ts"}},
		OptionalDependencies: programs,
	}
	packages[about.path()] = about.with(append(files, manual...)...)
	return packages, nil
}

// path has the name that `npm pack` would give.
func (p packageJSON) path() string {
	return fmt.Sprintf("npm/%s-%s.tgz", strings.NewReplacer("@", "", "/", "-").Replace(p.Name), p.Version)
}

func (p packageJSON) with(files ...file) tarball {
	// Strings cannot fail to encode.
	encoded, _ := json.MarshalIndent(p, "", "  ")
	return tarball{folder: "package", files: append([]file{{name: "package.json", data: append(encoded, '\n')}}, files...)}
}

// npmVersion turns a tag, or any other name that git gives a commit, into a version that npm takes.
func npmVersion(version string) string {
	// Canonical fills in a missing part, as in v1.2, and drops what follows a +.
	tag := semver.Canonical("v" + strings.TrimPrefix(version, "v"))
	if tag != "" && strings.Contains(version, ".") {
		return tag[1:]
	}
	// The g keeps a commit id that is all digits from being a number with a leading zero.
	return "0.0.0-g" + regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(version, "-")
}
