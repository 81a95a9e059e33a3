package install

// This file makes what `pi install` takes: a built checkout, and the files of the npm package.

import (
	"path/filepath"

	"pairhelm/cmd/internal/shell"
)

const (
	// PackageName is the name in the package.json of the repository and of the npm package.
	PackageName = "pairhelm"
	// ProgramScope is the npm scope of the packages that hold the program, one for each platform.
	ProgramScope = "@pairhelm"
	// buildFolder is where, in a checkout, cmd/pairhelm/package.json sends Pi.
	buildFolder = ".build/pairhelm"
	// npmRepair names no package: the user may have this one from a registry of their own,
	// while the name on the public one is somebody else's.
	npmRepair = "repeat the `pi install` that brought it, with npm's optional dependencies allowed"
)

func checkoutRepair(checkout string) string {
	return "run `" + shell.Line("npm", "run", "build", "--prefix", checkout) + "`"
}

// BuildCheckout writes the extension and this program into a checkout, which makes it a
// working Pi package. Pi loads that copy and not the sources, so the two always match.
func (e Extension) BuildCheckout(checkout string) error {
	return e.install(filepath.Join(checkout, buildFolder), Way{ThroughPi: true, Repair: checkoutRepair(checkout)})
}

// NpmFiles gives the extension's files for the npm package, by their paths in it.
func (e Extension) NpmFiles() (map[string][]byte, error) {
	return e.Files(Way{ThroughPi: true, ProgramScope: ProgramScope, Repair: npmRepair})
}

// NpmCPU gives npm's name for one of Go's architectures.
func NpmCPU(goarch string) string {
	if goarch == "amd64" {
		return "x64"
	}
	return goarch
}
