package pair

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/google/renameio/v2"
	fastjson "github.com/segmentio/encoding/json"

	"pairhelm/session/config"
)

const (
	journalVersion = 1
	journalWait    = 10 * time.Second
	keepPairings   = 50
	keepFor        = 30 * 24 * time.Hour
)

// journal is an append-only file of records. Writers take turns under a lock. Readers
// need none: they take whole lines only, and pick up where they left off.
type journal struct {
	path    string
	mu      sync.Mutex
	file    fs.FileInfo
	first   []byte // The file's first line, since a new file may get the old one's inode.
	offset  int64
	history *history
}

// view calls read with the history up to now.
func (j *journal) view(read func(*history)) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := j.catchUp(); err != nil {
		return err
	}
	read(j.history)
	return nil
}

func (j *journal) catchUp() error {
	f, err := os.Open(j.path)
	if errors.Is(err, fs.ErrNotExist) {
		j.file, j.offset, j.history = nil, 0, newHistory()
		return nil
	}
	if err != nil {
		return fmt.Errorf("read the pairing journal: %w; check its owner and mode", err)
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	first := make([]byte, len(j.first))
	if _, _ = f.ReadAt(first, 0); j.file == nil || !os.SameFile(j.file, info) || info.Size() < j.offset || !bytes.Equal(first, j.first) {
		j.file, j.first, j.offset, j.history = info, nil, 0, newHistory()
	}
	data := make([]byte, info.Size()-j.offset)
	n, err := f.ReadAt(data, j.offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	for line := range bytes.Lines(data[:bytes.LastIndexByte(data[:n], '\n')+1]) {
		var r record
		// A damaged line costs only itself. The standard decoder would double the time to open.
		err := fastjson.Unmarshal(line, &r)
		if r.Version > journalVersion {
			return fmt.Errorf("%s was %w (format %d): upgrade pairhelm", j.path, config.ErrNewer, r.Version)
		}
		if err == nil {
			j.history.apply(&r)
		}
		if j.offset == 0 {
			j.first = bytes.Clone(line)
		}
		j.offset += int64(len(line))
	}
	return nil
}

func (j *journal) append(records ...record) error {
	return j.update(func(*history) ([]record, error) { return records, nil })
}

// update saves the records that decide gives, with no other writer in between.
func (j *journal) update(decide func(*history) ([]record, error)) error {
	return j.exclusively(func() error {
		records, err := decide(j.history)
		if err != nil || len(records) == 0 {
			return err
		}
		if err := j.write(records); err != nil {
			return fmt.Errorf("this was not saved: %w; make room or make the folder writable, and try again", err)
		}
		return nil
	})
}

func (j *journal) exclusively(work func() error) error {
	ctx, cancel := context.WithTimeout(context.Background(), journalWait)
	defer cancel()
	unlock, err := config.Lock(ctx, j.path+".lock", func() {})
	if err != nil {
		return err
	}
	defer unlock()
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := j.catchUp(); err != nil {
		return err
	}
	return work()
}

func (j *journal) write(records []record) error {
	var lines bytes.Buffer
	for _, r := range records {
		r.Version, r.At = journalVersion, time.Now().UTC()
		if err := json.NewEncoder(&lines).Encode(r); err != nil {
			return err
		}
	}
	f, err := os.OpenFile(j.path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	// Past the offset there can only be a line that a crash tore, which was never shown.
	if err = f.Truncate(j.offset); err == nil {
		_, err = f.WriteAt(lines.Bytes(), j.offset)
	}
	// Losing the last lines of activity to a power cut is not worth a wait on each.
	if err == nil && records[0].Event == nil && records[0].Edited == nil {
		err = f.Sync()
	}
	if err != nil {
		_ = f.Truncate(j.offset)
	}
	return errors.Join(err, f.Close())
}

// prune drops old pairings. Their rejections stay for good.
func (j *journal) prune() error {
	return j.exclusively(func() error {
		kept, old := map[string]bool{}, false
		for i, p := range slices.Backward(j.history.pairings) {
			// A hook starts a pairing at each commit, and those must not crowd out Pi's.
			kept[p.ID] = (len(j.history.pairings)-i < keepPairings || p.Standing && !p.Closed) && time.Since(p.active) < keepFor
			old = old || !kept[p.ID]
		}
		if !old {
			return nil
		}
		data, err := os.ReadFile(j.path)
		if err != nil {
			return err
		}
		var rejections, rest bytes.Buffer
		encoder := json.NewEncoder(&rejections)
		err = encoder.Encode(record{Version: journalVersion, At: time.Now().UTC()})
		for key, label := range j.history.rejections {
			err = errors.Join(err, encoder.Encode(record{Version: journalVersion, Decided: &decided{Key: key, Label: label}}))
		}
		for line := range bytes.Lines(data[:j.offset]) {
			var r struct{ Pairing string }
			if json.Unmarshal(line, &r) == nil && kept[r.Pairing] {
				rest.Write(line)
			}
		}
		if err != nil {
			return err
		}
		// The kept findings need the rejections before them, and their older decisions must not lift one.
		return renameio.WriteFile(j.path, slices.Concat(rejections.Bytes(), rest.Bytes(), rejections.Bytes()), 0o600)
	})
}
