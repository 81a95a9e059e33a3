// Package pair has Codex review a project, read-only, over many rounds. It holds consent,
// what is sent, the findings and the decisions on them, and the journal that keeps it all.
package pair

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"

	"pairhelm/codex"
	"pairhelm/session/config"
	"pairhelm/session/worktree"
)

// Project is one folder's pairings. Several processes may have it open at once, and
// its methods may be called in parallel.
type Project struct {
	Root    string
	state   string
	journal *journal

	mu   sync.Mutex
	near string // Where the search for the marker starts.
	repo *worktree.Repo
}

// Open finds the project that holds dir. It reads and writes nothing yet.
func Open(dir string) *Project {
	root := worktree.Root(dir)
	state := config.ProjectDir(root)
	p := &Project{Root: root, state: state, journal: &journal{path: filepath.Join(state, "journal.jsonl")}, near: root}
	if inside, ok := p.relative(dir); ok {
		p.near = filepath.Join(root, inside)
	}
	return p
}

// relative gives a path from the root, if it lies inside the project.
func (p *Project) relative(path string) (string, bool) {
	path, _ = filepath.Abs(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	inside, err := filepath.Rel(p.Root, path)
	return inside, err == nil && filepath.IsLocal(inside)
}

func (p *Project) worktree(ctx context.Context) (repo *worktree.Repo, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.repo == nil {
		if p.isHome() {
			return nil, fmt.Errorf("%s is not a project, and all of it would count as new work; go to a project's folder", p.Root)
		}
		p.repo, err = worktree.Open(ctx, p.Root, filepath.Join(p.state, "snapshots"))
	}
	return p.repo, err
}

// isHome reports the home folder or the root, unless that is a repository.
func (p *Project) isHome() bool {
	home, _ := filepath.EvalSymlinks(os.Getenv("HOME"))
	_, err := os.Lstat(filepath.Join(p.Root, ".git"))
	return err != nil && (p.Root == home || p.Root == "/")
}

func (p *Project) reviewLock() string { return filepath.Join(p.state, "review.lock") }

// Current gives the most recently active pairing, with its findings followed to where
// their code is now. It is nil when there has been none.
func (p *Project) Current(ctx context.Context) (*Pairing, error) {
	return p.Pairing(ctx, "")
}

// Pairing is Current for the pairing with the given id.
func (p *Project) Pairing(ctx context.Context, id string) (*Pairing, error) {
	pairing, err := p.recorded(id)
	if pairing != nil {
		p.follow(ctx, pairing)
	}
	return pairing, err
}

// recorded gives a copy of a pairing as the journal has it.
func (p *Project) recorded(id string) (pairing *Pairing, err error) {
	read := func(h *history) { pairing = h.find(id).clone() }
	if err = p.journal.view(read); pairing == nil || pairing.Status != Active || config.Locked(p.reviewLock()) {
		return pairing, err
	}
	// The round may have ended between the two looks. If not, its process died.
	if err = p.journal.view(read); pairing != nil && pairing.Status == Active {
		pairing.interrupt()
	}
	return pairing, err
}

// Decide labels a finding in the latest pairing that has it, and in any other that is
// open. A label stands against anyone of lower rank.
func (p *Project) Decide(id string, label Label) (finding Finding, err error) {
	by := label.By
	if label.Decision == Undecided {
		label = Label{Decision: Undecided}
	}
	err = p.journal.update(func(h *history) (records []record, _ error) {
		for _, pairing := range slices.Backward(h.pairings) {
			known, latest := pairing.finding(id), records == nil
			switch {
			case known == nil, !latest && (pairing.Closed || known.By.outranks(by)):
				continue
			case known.By.outranks(by):
				return nil, fmt.Errorf("the %s has %s finding %s, and that stands; only they can change it, in `pairhelm pair`", known.By, known.Decision, id)
			case latest:
				finding = *known
				finding.Label = label
			}
			records = append(records, record{Pairing: pairing.ID, Decided: &decided{id, known.key(), label}})
		}
		if records == nil {
			return nil, fmt.Errorf("there is no finding %q in this project; `pairhelm pair status` lists the ids", id)
		}
		return records, nil
	})
	return finding, err
}

// Finish closes a pairing's thread.
func (p *Project) Finish(id string) error {
	return p.journal.append(record{Pairing: id, Closed: true})
}

// Changed signals whenever any process changes the journal or the standing consent,
// until ctx ends.
func (p *Project) Changed(ctx context.Context) (<-chan struct{}, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("watch the pairing journal: %w", err)
	}
	if err := errors.Join(os.MkdirAll(p.state, 0o700), watcher.Add(p.state)); err != nil {
		_ = watcher.Close()
		return nil, fmt.Errorf("watch the pairing journal: %w", err)
	}
	changed := make(chan struct{}, 1)
	go func() {
		defer close(changed)
		defer func() { _ = watcher.Close() }()
		for {
			select {
			case <-ctx.Done():
				return
			case <-watcher.Errors: //nolint:errcheck // Events were lost, and one may have mattered.
			case event := <-watcher.Events:
				if ext := filepath.Ext(event.Name); ext != ".json" && ext != ".jsonl" {
					continue
				}
			}
			select {
			case changed <- struct{}{}:
			default:
			}
		}
	}()
	return changed, nil
}

func runner() (codex.Runner, error) {
	settings, err := config.Load()
	return settings.Runner(), err
}
