package mcp

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"pairhelm/session/config"
)

// folder is where the tools run.
type folder struct {
	path string
	// notProject is set when the client seems to have started us nowhere in particular.
	notProject error
}

// findFolder takes the folder that was named, else the working directory. A client that
// has no workspace, or no variables, passes ${workspaceFolder} as it is or as nothing.
func findFolder(named string) (folder, error) {
	if strings.HasPrefix(named, "${") {
		named = ""
	}
	// No shell stands between a client's settings and us.
	if named == "~" || strings.HasPrefix(named, "~/") {
		named = os.Getenv("HOME") + named[1:]
	}
	path, err := filepath.Abs(named)
	here, statErr := os.Stat(path)
	if err != nil || statErr != nil || !here.IsDir() {
		return folder{}, fmt.Errorf("%q is not a folder; give the project's folder with --dir", path)
	}
	// Desktop clients start servers in one of these, and all under it would be writable.
	home, _ := os.Stat(os.Getenv("HOME"))
	if named == "" && (path == "/" || os.SameFile(here, home)) {
		notProject := fmt.Errorf("the MCP server was started in %s, not in a project, so only the read-only tools run; "+
			"add --dir and the project's folder to its arguments", path)
		return folder{path: path, notProject: notProject}, nil
	}
	return folder{path: path}, config.AdoptState(path)
}
