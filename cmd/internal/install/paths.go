// Package install puts the extension into Pi, finds it there however it was installed, takes
// it out, and words what the user is told about that.
package install

const (
	// EntryFile is the one that Pi loads.
	EntryFile = "index.ts"
	// ManifestFile holds all that the extension knows of pairhelm.
	ManifestFile = "manifest.json"
	programFile  = "pairhelm"
)

// Extension is the extension of one build of pairhelm.
type Extension struct {
	// Build is the same for an extension and a program only if they belong together.
	Build string
	// Files gives all that Pi loads but the program, by their paths in the extension's folder.
	Files func(Way) (map[string][]byte, error)
}

// Way is what differs between the ways of installing the extension.
type Way struct {
	// ThroughPi says that `pi install` fetched it, so the user may not know where the program is.
	ThroughPi bool `json:"throughPi"`
	// ProgramScope is the npm scope that has a package with the program for each platform.
	// Without one, the program is in the extension's folder.
	ProgramScope string `json:"programScope,omitempty"`
	// Repair tells the user how to mend a damaged installation.
	Repair string `json:"repair"`
}
