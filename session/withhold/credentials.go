package withhold

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pairhelm/codex/redact"
	"pairhelm/session/config"
	"pairhelm/session/git"
	"pairhelm/session/storage"
)

const (
	maxCredentialBytes = 4 << 20
	// The search takes the shallowest folders first, which is where credentials are.
	maxFolders           = 20_000
	maxFoldersOutsideGit = 500
	gitPatience          = 10 * time.Second
)

// knownSecrets reads the values of a project's credential files, whether or not git ignores
// them. It gives each with the name of a file that has it.
func knownSecrets(root string) map[string]string {
	credentials, examples := findCredentialFiles(root)
	sources := map[string]string{}
	for _, file := range slices.Backward(credentials) {
		for _, value := range redact.ValuesOf(file, readText(filepath.Join(root, file))) {
			sources[value] = file
		}
	}
	known := redact.NewKnown(sources)
	var public []string
	for _, example := range examples {
		// Only the committed text counts, since a fresh copy of .env has the real values.
		if len(known.In(readText(filepath.Join(root, example)))) > 0 {
			public = append(public, redact.ValuesOf(example, committedText(root, example))...)
		}
	}
	for _, value := range public {
		delete(sources, value)
	}
	return sources
}

// readText gives nothing for what is no small text file. A pipe, which some password managers
// put in the place of .env, would block.
func readText(file string) string {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxCredentialBytes {
		return ""
	}
	data, err := storage.ReadText(file)
	if err != nil || bytes.IndexByte(data, 0) >= 0 {
		return ""
	}
	return string(data)
}

func committedText(root, file string) string {
	ctx, cancel := context.WithTimeout(context.Background(), gitPatience)
	defer cancel()
	text, _ := git.In(root).Run(ctx, "", "cat-file", "blob", "HEAD:./"+file)
	return text
}

// findCredentialFiles names them from the root, with the templates for them, such as .env.example.
func findCredentialFiles(root string) (credentials, examples []string) {
	limit := folderLimit(root)
	folders := []string{"."}
	for i := 0; i < min(len(folders), limit); i++ {
		entries, _ := os.ReadDir(filepath.Join(root, folders[i]))
		if i > 0 && slices.ContainsFunc(entries, marksInstalledFolder) {
			continue
		}
		for _, entry := range entries {
			name := path.Join(folders[i], entry.Name())
			switch {
			case entry.IsDir() && holdsOthersFiles(entry.Name()):
			case entry.IsDir():
				folders = append(folders, name)
			case redact.IsCredentialFile(name), redact.IsSecretSource(name):
				credentials = append(credentials, name)
			case redact.IsCredentialTemplate(name):
				examples = append(examples, name)
			}
		}
	}
	return credentials, examples
}

// folderLimit keeps the search out of a whole home folder or disk, which is no project.
func folderLimit(root string) int {
	home, _ := os.UserHomeDir()
	switch {
	case root == "/" || home != "" && root == config.RealPath(home):
		return 1
	case git.IsTop(root):
		return maxFolders
	}
	return maxFoldersOutsideGit
}

func holdsOthersFiles(folder string) bool {
	return slices.Contains(othersFolders, folder)
}

var othersFolders = strings.Fields(".git node_modules site-packages __pycache__ .terraform .gradle .next Pods")

// marksInstalledFolder knows a Python environment, and a cache such as Cargo's target folder.
func marksInstalledFolder(entry fs.DirEntry) bool {
	return entry.Name() == "pyvenv.cfg" || entry.Name() == "CACHEDIR.TAG"
}
