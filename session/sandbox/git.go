package sandbox

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pairhelm/codex/redact"
	"pairhelm/session/config"
	"pairhelm/session/git"
)

//go:embed git.sh
var gitScript []byte

// gitService is what git needs in order to work in a task. A file that git reads cannot just be
// denied, which is fatal to it, so git gets a stand-in for each.
type gitService struct {
	readable, hidden []string
	variables        []string

	dir      string // Holds the stand-ins, and cannot be written by the task.
	standIns int
}

func serveGit(ctx context.Context, dir, root string, found *survey) (*gitService, error) {
	g := &gitService{dir: dir, readable: []string{dir}}
	if err := os.MkdirAll(filepath.Join(dir, "bin"), 0o700); err != nil {
		return nil, err
	}
	if err := g.passUsersSettings(ctx, root); err != nil {
		return nil, err
	}
	for _, top := range found.repositories {
		if err := g.serve(ctx, top, root, found.hidden); err != nil {
			return nil, err
		}
	}
	if g.standIns == 0 {
		return g, nil
	}
	program, err := exec.LookPath("git")
	if err != nil {
		return nil, err
	}
	g.variables = append(g.variables, "PATH="+filepath.Join(dir, "bin")+":"+os.Getenv("PATH"))
	return g, errors.Join(os.WriteFile(filepath.Join(dir, "program"), []byte(program), 0o600), os.WriteFile(filepath.Join(dir, "bin", "git"), gitScript, 0o700))
}

// passUsersSettings gives git the few settings of the hidden ~/.gitconfig without which a test
// cannot commit, or `git status` reads differently.
func (g *gitService) passUsersSettings(ctx context.Context, root string) error {
	const wanted = `^(user\.(name|email)|init\.defaultbranch|core\.(autocrlf|eol)|safe\.directory)$`
	out, _ := git.In(root).Run(ctx, "", "config", "--global", "--includes", "-z", "--get-regexp", wanted)
	ignores, _ := git.In(root).Line(ctx, "config", "--global", "--includes", "--type=path", "--default=~/.config/git/ignore", "core.excludesFile")
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace
	text := "[include]\npath = /etc/gitconfig\n"
	for _, setting := range append(git.SplitNUL(out), "core.excludesFile\n"+filepath.Join(g.dir, "ignore")) {
		key, value, _ := strings.Cut(setting, "\n")
		section, name, _ := strings.Cut(key, ".")
		text += fmt.Sprintf("[%s]\n%s = \"%s\"\n", section, name, quote(value))
	}
	patterns, _ := os.ReadFile(ignores)
	// As the system's file, it gives way to a test that has a home folder of its own.
	path := filepath.Join(g.dir, "gitconfig")
	g.variables = append(g.variables, "GIT_CONFIG_SYSTEM="+path)
	return errors.Join(os.WriteFile(path, []byte(text), 0o600), os.WriteFile(filepath.Join(g.dir, "ignore"), patterns, 0o600))
}

// serve makes one repository work. One that git cannot open is left as it is.
func (g *gitService) serve(ctx context.Context, top, root string, hidden []string) error {
	out, err := git.In(top).Line(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir", "--git-path", "index")
	common, index, _ := strings.Cut(out, "\n")
	if err != nil {
		common = filepath.Join(top, ".git")
	}
	common = config.RealPath(common)
	if top == root {
		// A linked work tree has its history elsewhere. Only the top's word for that counts,
		// since a task cannot change the top's .git.
		g.readable = append(g.readable, common)
		alternates, _ := os.ReadFile(filepath.Join(common, "objects", "info", "alternates"))
		for line := range strings.Lines(string(alternates)) {
			if objects := strings.TrimSpace(line); filepath.IsAbs(objects) && filepath.Base(objects) == "objects" {
				g.readable = append(g.readable, objects)
			}
		}
	} else if !within(root, common) && !withinAny(g.readable, common) {
		return nil
	}
	standIn := filepath.Join(g.dir, fmt.Sprint("repository-", g.standIns))
	err = errors.Join(g.hideTokens(common, standIn), overlookHidden(ctx, top, index, hidden, standIn))
	if err != nil || !exists(standIn) {
		return err
	}
	g.standIns++
	return os.WriteFile(filepath.Join(standIn, "top"), []byte(top), 0o600)
}

// hideTokens hides the files of a git folder that hold a token. If its settings, or a
// submodule's, are among them, it makes a folder of links with a clean copy of the settings.
func (g *gitService) hideTokens(common, standIn string) error {
	settings := filepath.Join(common, "config")
	holders := tokenHolders(common)
	g.hidden = append(g.hidden, holders...)
	if !slices.ContainsFunc(holders, func(path string) bool { return filepath.Base(path) == "config" }) {
		return nil
	}
	text, _ := os.ReadFile(settings)
	clean := withoutTokens(string(text))
	if slices.ContainsFunc(holders, func(path string) bool { return within(filepath.Join(common, "modules"), path) }) {
		// Git looks into a submodule with a git of its own, which the script does not stand for.
		clean += "\n[diff]\nignoreSubmodules = dirty\n"
	}
	copied := filepath.Join(standIn, "common")
	entries, err := os.ReadDir(common)
	err = errors.Join(err, os.MkdirAll(copied, 0o700), os.WriteFile(filepath.Join(copied, "config"), []byte(clean), 0o600))
	for _, entry := range entries {
		if entry.Name() != "config" {
			err = errors.Join(err, os.Symlink(filepath.Join(common, entry.Name()), filepath.Join(copied, entry.Name())))
		}
	}
	return err
}

// tokenHolders finds the files in which git keeps a remote's URL or login, if they hold a token.
func tokenHolders(common string) (paths []string) {
	_ = filepath.WalkDir(common, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir():
			// A submodule may have such a name too.
			if slices.Contains([]string{"objects", "refs", "lfs", "rr-cache"}, entry.Name()) && exists(filepath.Join(path, "..", "HEAD")) {
				return filepath.SkipDir
			}
		case !entry.Type().IsRegular():
		case redact.IsCredentialFile(entry.Name()):
			paths = append(paths, path)
		case entry.Name() == "config", entry.Name() == "FETCH_HEAD":
			if text, _ := os.ReadFile(path); withoutTokens(string(text)) != string(text) {
				paths = append(paths, path)
			}
		case entry.Name() == "HEAD":
			// The reflog repeats the URL that `git pull` was given.
			if text, _ := os.ReadFile(path); strings.Contains(string(text), "://") && withoutLogins(string(text)) != string(text) {
				paths = append(paths, path)
			}
		}
		return nil
	})
	return paths
}

// withoutTokens cleans git's settings: of logins in URLs, of the settings that carry one,
// and of vendors' tokens anywhere else.
func withoutTokens(settings string) string {
	carriers := regexp.MustCompile(`(?im)^[ \t]*((extraheader|[\w-]*(pass|password|token|secret|api-?key))[ \t]*=|helper[ \t]*=.*password=).*$`)
	return redact.Masker{}.Certain(carriers.ReplaceAllString(withoutLogins(settings), ""))
}

// withoutLogins keeps a short user name that has no password, as in ssh://git@host.
func withoutLogins(text string) string {
	return regexp.MustCompile(`://([^/\s"]*:[^/\s"]*|[^/\s"]{16,})@`).ReplaceAllString(text, "://")
}

// overlookHidden makes a copy of the index in which git does not look at the tracked files
// that the user's rules hide.
func overlookHidden(ctx context.Context, top, index string, hidden []string, standIn string) error {
	if !slices.ContainsFunc(hidden, func(path string) bool { return within(top, path) }) {
		return nil
	}
	tracked := slices.DeleteFunc(trackedIn(ctx, top), func(path string) bool { return !withinAny(hidden, path) })
	if len(tracked) == 0 {
		return nil
	}
	copied := filepath.Join(standIn, "index")
	if err := errors.Join(os.MkdirAll(standIn, 0o700), git.CopyIndex(index, copied)); err != nil {
		return err
	}
	_, err := git.In(top).With("GIT_INDEX_FILE="+copied).Run(ctx, git.Terminated(tracked, "\x00"), "update-index", "-z", "--assume-unchanged", "--stdin")
	return err
}
