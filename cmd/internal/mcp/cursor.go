package mcp

import (
	"bytes"
	"crypto/sha256"
	_ "embed" // For the skill.
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"pairhelm/session/storage"

	"github.com/google/renameio/v2"
)

//go:embed codex-pair/SKILL.md
var skill []byte

const receiptVersion = 1

// ErrNotInstalled means that Cursor has not been set up.
var ErrNotInstalled = errors.New("pairhelm is not installed in Cursor; to add it, run `pairhelm install cursor`")

// receipt tells uninstall what is ours to take out.
type receipt struct {
	Skill     string `json:"skill"` // Its hash, which tells our older text from the user's edits.
	AddedFile bool   `json:"addedFile"`
	AddedList bool   `json:"addedList"`
}

// cursor is a .cursor folder, the user's or a project's.
type cursor string

func cursorOf(project string) (cursor, error) {
	if project != "" {
		return cursor(filepath.Join(project, ".cursor")), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w; set it, or install with --project", err)
	}
	return cursor(filepath.Join(home, ".cursor")), nil
}

func (c cursor) list() string           { return filepath.Join(string(c), "mcp.json") }
func (c cursor) skill() string          { return filepath.Join(string(c), "skills", "codex-pair", "SKILL.md") }
func (c cursor) own(name string) string { return filepath.Join(string(c), serverName, name) }
func (c cursor) program() string        { return c.own(serverName) }
func (c cursor) receipt() string        { return c.own("installed.json") }

// read comes before any write, so that a file that cannot be read changes nothing.
func (c cursor) read() (list *serverList, r receipt, err error) {
	// A link that came with a repository would have us replace files somewhere else.
	if info, err := os.Lstat(c.own("")); err == nil && !info.IsDir() {
		return nil, r, fmt.Errorf("%s is a link or a file, where pairhelm needs a folder of its own; move it away", c.own(""))
	}
	list, err = readServerList(c.list())
	if err == nil {
		err = storage.ReadJSON(c.receipt(), receiptVersion, &r)
	}
	return list, r, err
}

// Install adds the server and the skill to Cursor, for a project or, with none, the user.
func Install(project string) (report []string, err error) {
	c, err := cursorOf(project)
	if err != nil {
		return nil, err
	}
	list, r, err := c.read()
	if err != nil {
		return nil, err
	}
	before := list.text
	r.AddedFile = r.AddedFile || !list.exists
	r.AddedList = r.AddedList || !list.top().has(serversKey)
	// Cursor starts a user's servers outside the project.
	server := entry{Type: "stdio", Command: c.program(), Args: []string{"mcp", "--dir", "${workspaceFolder}"}}
	if err := list.add(server); err != nil {
		return nil, err
	}
	if err := c.copyProgram(); err != nil {
		return nil, unwritable(err)
	}
	report = append(report, "Copied pairhelm to "+c.program())
	if c.skillIsTheirs(r) {
		report = append(report, "Kept "+c.skill()+", which is edited or not ours. To get ours, move it away and install again.")
	} else {
		if err := write(c.skill(), skill, 0o644); err != nil {
			return report, unwritable(err)
		}
		r.Skill = hash(skill)
		report = append(report, "Wrote the codex-pair skill to "+c.skill())
	}
	if err := c.saveReceipt(r); err != nil {
		return report, err
	}
	if list.text == before {
		report = append(report, "The pairhelm server is already in "+c.list())
	} else {
		if err := list.save(); err != nil {
			return report, unwritable(err)
		}
		report = append(report, "Added the pairhelm server to "+storage.Target(c.list()))
	}
	forOtherClients := map[string]map[string]entry{serversKey: {serverName: {Command: c.program(), Args: []string{"mcp"}}}}
	return append(report, "Restart Cursor, then type /codex-pair. For another MCP client, add:", encode(forOtherClients, "", "")), nil
}

func (c cursor) saveReceipt(r receipt) error {
	var saved receipt
	return storage.UpdateJSON(c.receipt(), receiptVersion, &saved, func() error {
		saved = r
		return nil
	})
}

// copyProgram keeps the set-up working when this binary is a temporary one, or in a
// checkout that is deleted later.
func (c cursor) copyProgram() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	binary, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	if err := write(c.program(), binary, 0o755); err != nil {
		return err
	}
	return write(c.own(".gitignore"), []byte("*\n"), 0o644)
}

func (c cursor) skillIsTheirs(r receipt) bool {
	found, err := storage.ReadText(c.skill())
	return !errors.Is(err, fs.ErrNotExist) && hash(found) != hash(skill) && hash(found) != r.Skill
}

// Uninstall takes out what Install added, and any folder that this leaves empty.
func Uninstall(project string) (report []string, err error) {
	c, err := cursorOf(project)
	if err != nil {
		return nil, err
	}
	list, r, err := c.read()
	if err != nil {
		return nil, err
	}
	if list.command() != "" {
		list.remove(r.AddedList)
		if r.AddedFile && list.text == emptyFile {
			err = os.Remove(storage.Target(c.list()))
		} else {
			err = list.save()
		}
		if err != nil {
			return nil, unwritable(err)
		}
		report = append(report, "Removed the pairhelm server from "+c.list())
	}
	files := []string{c.skill(), c.program(), c.own(".gitignore"), c.receipt()}
	if c.skillIsTheirs(r) {
		files = files[1:]
		report = append(report, "Kept "+c.skill()+", which is edited or not ours.")
	}
	for _, path := range files {
		err := os.Remove(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return report, unwritable(err)
		}
		if path == c.skill() || path == c.program() {
			report = append(report, "Removed "+path)
		}
		c.removeEmptyFolders(filepath.Dir(path))
	}
	if report == nil {
		report = []string{"Nothing of pairhelm's is in " + string(c)}
	}
	return report, nil
}

// removeEmptyFolders climbs from dir to the .cursor folder, and stops at one that holds anything.
func (c cursor) removeEmptyFolders(dir string) {
	for ; strings.HasPrefix(dir, string(c)); dir = filepath.Dir(dir) {
		if err := syscall.Rmdir(dir); err != nil {
			return
		}
	}
}

// Check looks at the set-up that Cursor would use in a project: its own, else the user's.
func Check(project string) (summary string, err error) {
	// Whatever is wrong with Cursor's files is Cursor's business, unless we were installed there.
	if c, ok := installedFor(project); ok && project != "" && project != os.Getenv("HOME") {
		return c.check("run `pairhelm install cursor --project`")
	}
	if c, ok := installedFor(""); ok {
		return c.check("run `pairhelm install cursor`")
	}
	return "", ErrNotInstalled
}

func installedFor(project string) (cursor, bool) {
	c, err := cursorOf(project)
	if err != nil {
		return "", false
	}
	_, err = os.Stat(c.receipt())
	return c, err == nil
}

// check compares bytes, since running a program that came with a project is not ours to risk.
func (c cursor) check(cure string) (summary string, err error) {
	list, _, err := c.read()
	if err != nil {
		return "", err
	}
	if list.command() != c.program() {
		return "", fmt.Errorf("%s does not start %s; %s", c.list(), c.program(), cure)
	}
	self, _ := os.Executable()
	ours, _ := os.ReadFile(self)
	if copied, _ := os.ReadFile(c.program()); !bytes.Equal(copied, ours) {
		return "", fmt.Errorf("%s is missing or is another build of pairhelm; %s", c.program(), cure)
	}
	if _, err := os.Stat(c.skill()); err != nil {
		return "", fmt.Errorf("the codex-pair skill is missing from %s; %s", c, cure)
	}
	return "the server and the skill are in " + string(c), nil
}

func write(path string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(path, data, mode)
}

func unwritable(err error) error {
	return fmt.Errorf("%w; make room or make the folder writable, and run this again", err)
}

// hash is blind to line endings, which git may change.
func hash(text []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))))
}
