package sandbox

import (
	"cmp"
	"context"
	"os"
	"strings"
	"unicode"

	"pairhelm/session/git"
	"pairhelm/session/snapshot"
	"pairhelm/session/withhold"
)

// Want is what the copy must hold.
type Want struct {
	Tree, BeforeTree string
	Changed          []string // The paths in Tree that are under review. A partial copy is made around them.
	BeforePaths      []string // The paths in BeforeTree that go in before/.
	Withheld         func(path string) bool
	// Masker, if set, was loaded when Tree was taken. To load another takes a walk of the project.
	Masker *withhold.Masker
	Look   *Look // If one was begun ahead, with Masker.
}

// masker is what a copy needs of a withhold.Masker.
type masker interface {
	File(path, text string) (masked string, count int)
	Version() string
}

// Held says how much of the tree the copy holds.
type Held struct {
	Partial bool
	Folders []string // Of a partial copy, those that it holds whole.
	Files   int      // In project/.
}

// sync brings the copy to exactly what is wanted. It writes only the files that have
// changed, in the tree or on disk.
func (c *Copy) sync(ctx context.Context, repo *snapshot.Repo, want Want, masker masker) (Held, error) {
	look := want.Look
	if look == nil {
		look = c.Look(masker)
	}
	wanted, result, err := wantedFiles(ctx, repo, want)
	if err != nil {
		return Held{}, err
	}
	isFresh := look.isFresh(c)
	if err := c.makeFolders(); err != nil {
		return Held{}, err
	}
	if !isFresh {
		look = c.Look(masker)
		look.taking.Wait()
	}
	if err := cmp.Or(look.err, c.removeStrays(look.disk)); err != nil {
		return Held{}, c.failure(err)
	}
	next, missing, err := c.reuse(wanted, look.manifest, look.disk)
	if err != nil {
		return Held{}, c.failure(err)
	}
	written, notText, writeErr := c.write(ctx, repo, missing, masker)
	next.MaskVersion = look.maskVersion
	next.Files = append(next.Files, written...)
	next.NotText = append(next.NotText, notText...)
	// Saved after a failure too, so that a cancelled sync goes on where it stopped.
	saveErr := c.writeManifest(next)
	if writeErr != nil {
		return Held{}, writeErr
	}
	if saveErr != nil {
		return Held{}, c.failure(saveErr)
	}
	c.files = next.Files
	result.Files = 0
	for _, f := range next.Files {
		if strings.HasPrefix(f.Name, projectFolder) {
			result.Files++
		}
	}
	return result, nil
}

// wantedFiles lists what the copy must hold, as far as that is known without reading any file.
func wantedFiles(ctx context.Context, repo *snapshot.Repo, want Want) ([]file, Held, error) {
	entries, err := repo.Trees.List(ctx, want.Tree)
	if err != nil {
		return nil, Held{}, err
	}
	entries, result := choose(entries, want.Changed, size{files: MaxFiles, bytes: MaxBytes})
	earlier, err := repo.Trees.Find(ctx, want.BeforeTree, want.BeforePaths)
	if err != nil {
		return nil, Held{}, err
	}
	files := make([]file, 0, len(entries)+len(earlier))
	add := func(folder string, entries []git.Entry) {
		for _, entry := range entries {
			isWithheld := want.Withheld != nil && want.Withheld(entry.Path) || withhold.TooBulky(entry.Path, entry.Size)
			if mayBeText(entry) && isSafe(entry.Path) && !isWithheld {
				files = append(files, file{Name: folder + "/" + entry.Path, ID: entry.ID, Executable: entry.Executable})
			}
		}
	}
	add(projectFolder, entries)
	add(beforeFolder, earlier)
	return files, result, nil
}

func mayBeText(entry git.Entry) bool {
	return !entry.Link && entry.Size <= git.MaxFileBytes
}

// isSafe refuses a path that leaves the copy, or would make it a repository whose settings
// git obeys. Git makes no such tree, but a pull request can hold one.
func isSafe(path string) bool {
	// With HEAD, objects/ and refs/ at its top, a folder is a bare repository.
	if !strings.Contains(path, "/") && strings.EqualFold(visible(path), "HEAD") {
		return false
	}
	for name := range strings.SplitSeq(path, "/") {
		if name == "" || name == "." || name == ".." || strings.EqualFold(visible(name), ".git") {
			return false
		}
	}
	return true
}

// visible drops the characters that macOS may ignore in a name.
func visible(name string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, name)
}

// reuse keeps the files on disk that are still right, and removes all others. It gives a
// manifest of those kept, and the files that remain to be written.
func (c *Copy) reuse(wanted []file, last manifest, disk onDisk) (next manifest, missing []pending, err error) {
	intact := make(map[string]*file, len(last.Files))
	for i, f := range last.Files {
		if disk.files[f.Name] == f.Stamp {
			intact[f.Name] = &last.Files[i]
		}
	}
	notText := make(map[string]bool, len(last.NotText))
	for _, id := range last.NotText {
		notText[id] = true
	}
	next.Files = make([]file, 0, len(wanted))
	for _, f := range wanted {
		switch old := intact[f.Name]; {
		case notText[f.ID]:
			next.NotText = append(next.NotText, f.ID)
		case old != nil && old.ID == f.ID && old.Executable == f.Executable:
			next.Files = append(next.Files, *old)
			delete(disk.files, f.Name)
		default:
			missing = append(missing, pending{file: f})
		}
	}
	c.takeMasked(missing, intact)
	for name := range disk.files {
		if err := removeAll(c.path(name)); err != nil {
			return next, nil, err
		}
	}
	return next, missing, c.removeEmptyFolders(disk.folders, next.Files)
}

// takeMasked spares a second masking: what goes in before/ was mostly in project/ until now.
func (c *Copy) takeMasked(missing []pending, intact map[string]*file) {
	room := int64(64 << 20)
	for i, f := range missing {
		for _, folder := range []string{projectFolder, beforeFolder} {
			old := intact[folder+"/"+f.treePath()]
			if old == nil || old.ID != f.ID || old.Stamp.Size > room {
				continue
			}
			if masked, err := os.ReadFile(c.path(old.Name)); err == nil {
				missing[i].masked = masked
				room -= old.Stamp.Size
				break
			}
		}
	}
}
