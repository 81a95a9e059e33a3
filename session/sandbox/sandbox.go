// Package sandbox is the one door to Codex. Each constructor names what a run may see:
//
//	ForReview    the masked copy of the tree under review
//	ForQuestion  a masked copy of today's files
//	ForTask      the project in place, less its secrets, and the user's toolchains
//	ForSummary   nothing
//
// Sandbox.Run then masks the prompt, has the confinement proved, and starts Codex.
package sandbox

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pairhelm/codex"
	"pairhelm/session/config"
	"pairhelm/session/git"
	"pairhelm/session/withhold"
)

// Sandbox is a place in which Codex can take turns. It must be closed.
type Sandbox struct {
	runner codex.Runner
	masker withhold.Masker
	access codex.Access
	// maskPrompt is the masker's Prose, unless the prompts are made of masked files.
	maskPrompt func(text string) string
	// briefing follows each prompt, and tells the model what it cannot see, and why.
	briefing string
	cleanUps []func()
}

// Result is what a turn produced.
type Result struct {
	codex.Result
	Masked bool // The prompt held a secret, and Codex got a mask for it.
}

// open makes a sandbox for the project at root that names no folder yet, and so cannot run.
func open(root string) (*Sandbox, config.Settings, error) {
	masker, maskerErr := withhold.LoadMasker(root)
	s, settings, err := openWith(masker)
	return s, settings, cmp.Or(err, maskerErr)
}

func openWith(masker withhold.Masker) (*Sandbox, config.Settings, error) {
	settings, settingsErr := config.Load()
	s := &Sandbox{runner: settings.Runner(), masker: masker, maskPrompt: masker.Prose}
	s.runner.Mask = masker.Prose
	s.access.Hidden = privateFolders()
	_, missing := s.runner.Locate()
	return s, settings, cmp.Or(settingsErr, missing)
}

// privateFolders hold logins, or unmasked files of any project. They are hidden also where
// they lie inside the project or among the system's programs.
func privateFolders() []string {
	folders := []string{home(), config.StateDir(), filepath.Dir(config.Path()), codex.Home(), filepath.Join(home(), ".pi", "agent")}
	if pi := os.Getenv("PI_CODING_AGENT_DIR"); filepath.IsAbs(pi) {
		folders = append(folders, pi)
	}
	if scratch, err := config.ScratchDir(); err == nil {
		folders = append(folders, scratch)
	}
	return folders
}

// Run has Codex take one turn.
func (s *Sandbox) Run(ctx context.Context, req codex.Request) (Result, error) {
	prompt := s.maskPrompt(req.Prompt)
	masked := prompt != req.Prompt
	req.Prompt = prompt
	if masked {
		req.Prompt += "\n\nEach [masked:…] above stands for a secret that you are not given. Never write one to a file."
	}
	if s.briefing != "" {
		req.Prompt += "\n\n" + s.masker.Prose(s.briefing)
	}
	// A task reads source files unmasked, and may repeat a secret in what it shows of its work.
	if onEvent := req.OnEvent; onEvent != nil {
		req.OnEvent = func(event codex.Event) {
			event.Text = s.masker.Prose(event.Text)
			onEvent(event)
		}
	}
	result, err := s.runner.Run(ctx, s.access, req)
	for i, command := range result.Commands {
		result.Commands[i].Line = s.masker.Prose(command.Line)
	}
	return Result{Result: result, Masked: masked}, err
}

// Prove makes the checks with which Run begins, and calls no model.
func (s *Sandbox) Prove(ctx context.Context) error { return s.runner.Prove(ctx, s.access) }

// Masker is the one that masks this sandbox's prompts and copy.
func (s *Sandbox) Masker() withhold.Masker { return s.masker }

// Close removes what the runs wrote outside the project.
func (s *Sandbox) Close() {
	for _, cleanUp := range slices.Backward(s.cleanUps) {
		cleanUp()
	}
	s.cleanUps = nil
}

// closeOn gives the sandbox, or closes it if its making has failed.
func (s *Sandbox) closeOn(err error) (*Sandbox, error) {
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// tempFolder makes a private folder that lasts until Close.
func (s *Sandbox) tempFolder() (string, error) {
	parent, err := config.ScratchDir()
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(parent, "run-")
	if err != nil {
		return "", err
	}
	s.cleanUps = append(s.cleanUps, func() { _ = removeAll(dir) })
	return config.RealPath(dir), nil
}

// ForSummary gives an empty folder and no tools. The secrets of the project that holds dir
// are masked all the same.
func ForSummary(dir string) (*Sandbox, error) {
	root, _ := projectOf(dir)
	s, _, err := open(root)
	if err != nil {
		return nil, err
	}
	s.access.NoShell = true
	s.access.Dir, err = s.tempFolder()
	return s.closeOn(err)
}

// projectOf gives the project that holds dir. There is none in a folder that holds the
// user's home, which would make all of that the project.
func projectOf(dir string) (root string, found bool) {
	root = git.Root(dir)
	if holdsHome(root) {
		// A repository of dotfiles does not make one project of all that lies under it.
		root = config.RealPath(dir)
	}
	return root, !holdsHome(root)
}

// holdsHome passes over a project that keeps a home folder for its builds, as in .home.
// That one is hidden like any other.
func holdsHome(dir string) bool {
	return within(dir, home()) && !strings.HasPrefix(home(), dir+"/.")
}

func home() string { return config.RealPath(filepath.Join("/", os.Getenv("HOME"))) }

func within(folder, path string) bool {
	return path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, "/")+"/")
}

func withinAny(folders []string, path string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return within(folder, path) })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
