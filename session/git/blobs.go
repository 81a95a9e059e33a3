package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Read gives the contents of those paths that are ordinary files in a tree. It leaves out
// a file over MaxFileBytes.
func (t Trees) Read(ctx context.Context, tree string, paths []string) (map[string]string, error) {
	files := map[string]string{}
	entries, err := t.filesAmong(ctx, tree, paths)
	if err != nil {
		return files, err
	}
	ids := make([]string, len(entries))
	for i, entry := range entries {
		ids[i] = entry.ID
	}
	texts, err := t.Texts(ctx, ids)
	for _, entry := range entries {
		if text, read := texts[entry.ID]; read {
			files[entry.Path] = text
		}
	}
	return files, err
}

// Texts gives the contents of blobs, by their ids. It leaves out those over MaxFileBytes.
func (t Trees) Texts(ctx context.Context, ids []string) (map[string]string, error) {
	texts := map[string]string{}
	err := t.Blobs(ctx, ids, func(id string, size int64, blob io.Reader) error {
		if _, read := texts[id]; read || size > MaxFileBytes {
			return nil
		}
		var text strings.Builder
		text.Grow(int(size))
		if _, err := io.CopyN(&text, blob, size); err != nil {
			return err
		}
		texts[id] = text.String()
		t.memory.keepBlob(id, texts[id])
		return nil
	})
	return texts, err
}

// Blobs calls visit with each of the blobs in turn, and stops at its first error. Visit
// may read as little of a blob as it likes.
func (t Trees) Blobs(ctx context.Context, ids []string, visit func(id string, size int64, blob io.Reader) error) error {
	return t.openBlobs(ctx, ids, func(blobs *blobStream) error {
		for _, id := range ids {
			size, blob, err := blobs.next(id)
			if err == nil {
				err = visit(id, size, blob)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// blobStream gives blobs in the order in which they were asked for.
type blobStream struct {
	known   map[string]string
	out     *bufio.Reader // Has the others.
	current *io.LimitedReader
}

// openBlobs starts git only if some of the blobs are not remembered.
func (t Trees) openBlobs(ctx context.Context, ids []string, read func(*blobStream) error) error {
	blobs := &blobStream{known: map[string]string{}}
	var unknown []string
	for _, id := range ids {
		if text, known := t.memory.blob(id); known {
			blobs.known[id] = text
		}
	}
	for _, id := range ids {
		if _, known := blobs.known[id]; !known {
			unknown = append(unknown, id)
		}
	}
	if len(unknown) == 0 {
		return read(blobs)
	}
	return t.Git.stream(ctx, Terminated(unknown, "\n"), []string{"cat-file", "--buffer", "--batch=%(objectsize)"}, func(out *bufio.Reader) error {
		blobs.out = out
		return read(blobs)
	})
}

func (s *blobStream) next(id string) (size int64, blob io.Reader, err error) {
	if text, known := s.known[id]; known {
		return int64(len(text)), strings.NewReader(text), nil
	}
	if s.current != nil {
		// A line end follows each blob.
		if _, err := s.out.Discard(int(s.current.N) + 1); err != nil {
			return 0, nil, err
		}
	}
	header, _ := s.out.ReadString('\n')
	size, err = strconv.ParseInt(strings.TrimSpace(header), 10, 64)
	if err != nil {
		return 0, nil, fmt.Errorf("git cannot read the file with the id %s; check the repository with `git fsck`", id)
	}
	s.current = &io.LimitedReader{R: s.out, N: size}
	return size, s.current, nil
}

// sizes gives the size of each blob that git has.
func (t Trees) sizes(ctx context.Context, ids []string) (map[string]int64, error) {
	sizes := map[string]int64{}
	var unknown []string
	for _, id := range ids {
		if text, known := t.memory.blob(id); known {
			sizes[id] = int64(len(text))
		} else {
			unknown = append(unknown, id)
		}
	}
	if len(unknown) == 0 {
		return sizes, nil
	}
	out, err := t.Git.Run(ctx, Terminated(unknown, "\n"), "cat-file", "--buffer", "--batch-check=%(objectname) %(objectsize)")
	for line := range strings.Lines(out) {
		id, number, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if size, err := strconv.ParseInt(number, 10, 64); err == nil {
			sizes[id] = size
		}
	}
	return sizes, err
}
