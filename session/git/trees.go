package git

import (
	"context"
	"io/fs"
	"os"
	"strings"
)

// Trees reads and compares trees. They are named by their ids or a commit's, and "" is
// the empty tree.
type Trees struct {
	Git     Runner
	Partial bool // The repository is a partial clone.

	gitDir  string // The user's, or outside git our own.
	scratch string // A folder of our own, for caches and temporary files.
	memory  *memory
}

// NewTrees reads the trees that run can, and may write to the folder scratch.
func NewTrees(run Runner, gitDir, scratch string) Trees {
	promisors, _ := fs.Glob(os.DirFS(gitDir), "objects/pack/*.promisor")
	return Trees{Git: run, Partial: len(promisors) > 0, gitDir: gitDir, scratch: scratch, memory: new(memory)}
}

// Forget has git asked anew, and so shows what it has lost since it last answered.
func (t Trees) Forget() { t.memory.forget() }

// Has reports whether a tree or commit can still be read.
func (t Trees) Has(ctx context.Context, tree string) bool {
	if tree == "" {
		return true
	}
	_, err := t.Git.Run(ctx, "", "cat-file", "-e", tree)
	return err == nil
}

// Added lists the files that a tree has and an earlier one lacks.
func (t Trees) Added(ctx context.Context, earlier, tree string) ([]string, error) {
	earlier, err := t.OrEmpty(ctx, earlier)
	if err != nil {
		return nil, err
	}
	out, err := t.Git.Run(ctx, "", "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=A", earlier, tree, "--")
	return SplitNUL(out), err
}

// OrEmpty turns "" into the id of the empty tree, which depends on the repository's hash.
func (t Trees) OrEmpty(ctx context.Context, tree string) (string, error) {
	if tree != "" {
		return tree, nil
	}
	return t.Git.Line(ctx, "hash-object", "-t", "tree", "--stdin")
}

// Objects lists the trees and blobs that make up the wanted trees, but not the others.
// Those that git lacks are given apart.
func (t Trees) Objects(ctx context.Context, wanted, others []string) (present []string, missing map[string]bool, err error) {
	var input strings.Builder
	for _, tree := range wanted {
		input.WriteString(tree + "^{tree}\n")
	}
	for _, tree := range others {
		input.WriteString("^" + tree + "^{tree}\n")
	}
	out, err := t.Git.Run(ctx, input.String(), "rev-list", "--objects", "--no-object-names", "--missing=print", "--stdin")
	missing = map[string]bool{}
	for id := range strings.FieldsSeq(out) {
		if id, isMissing := strings.CutPrefix(id, "?"); isMissing {
			missing[id] = true
		} else {
			present = append(present, id)
		}
	}
	return present, missing, err
}
