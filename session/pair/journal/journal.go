// Package journal appends a project's records to one file, and replays them into pairings
// and the one list of findings. It knows nothing of what a round does.
package journal

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	fastjson "github.com/segmentio/encoding/json"

	"pairhelm/session/pair/anchor"
	"pairhelm/session/storage"
)

const (
	version  = 1
	lockWait = 10 * time.Second
)

// Journal is an append-only file of records. Writers take turns under a lock. Readers
// need none: they take whole lines only, and pick up where they left off.
type Journal struct {
	Path string
	// RoundLock is held by whichever process runs a round.
	RoundLock string
	// Versions has the files that the anchors of findings are in.
	Versions anchor.Store

	mu      sync.Mutex
	file    fs.FileInfo
	first   []byte // The file's first line, since a new file may get the old one's inode.
	offset  int64
	lines   int
	history *History
}

// In names the journal in a project's state folder. It reads nothing yet.
func In(folder string) *Journal {
	return &Journal{
		Path:      filepath.Join(folder, "journal.jsonl"),
		RoundLock: filepath.Join(folder, "review.lock"),
		Versions:  anchor.Store{Folder: filepath.Join(folder, "anchors")},
	}
}

// View calls read with the history up to now.
func (j *Journal) View(read func(*History)) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := j.catchUp(); err != nil {
		return err
	}
	read(j.history)
	return nil
}

// Pairing gives a copy of the pairing with an id, or of the latest for "". It is nil if
// there is none.
func (j *Journal) Pairing(id string) (*Pairing, error) {
	pairings, err := j.Pairings(func(h *History) []*Pairing {
		if p := h.Find(id); p != nil {
			return []*Pairing{p}
		}
		return nil
	})
	if len(pairings) == 0 {
		return nil, err
	}
	return pairings[0], err
}

// Pairings gives copies of those that pick chooses. A round whose process has died shows
// as failed.
func (j *Journal) Pairings(pick func(*History) []*Pairing) ([]*Pairing, error) {
	var copies []*Pairing
	var active *Pairing
	read := func(h *History) {
		copies = nil
		active = nil
		for _, p := range pick(h) {
			copies = append(copies, h.copyOf(p))
			if p.Status == Active {
				active = copies[len(copies)-1]
			}
		}
	}
	err := j.View(read)
	if active == nil || storage.Locked(j.RoundLock) {
		return copies, err
	}
	// The round may have ended between the two looks. If not, its process died.
	err = j.View(read)
	if active != nil {
		active.interrupt()
	}
	return copies, err
}

func (j *Journal) restart(file fs.FileInfo) {
	j.file = file
	j.first = nil
	j.offset = 0
	j.lines = 0
	j.history = newHistory()
}

func (j *Journal) catchUp() error {
	f, err := os.Open(j.Path)
	if errors.Is(err, fs.ErrNotExist) {
		j.restart(nil)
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
	if j.wasReplaced(f, info) {
		j.restart(info)
	}
	data := make([]byte, info.Size()-j.offset)
	n, err := f.ReadAt(data, j.offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	wholeLines := data[:bytes.LastIndexByte(data[:n], '\n')+1]
	for line := range bytes.Lines(wholeLines) {
		if err := j.replay(line); err != nil {
			return err
		}
	}
	return nil
}

func (j *Journal) wasReplaced(f *os.File, info fs.FileInfo) bool {
	if j.file == nil || !os.SameFile(j.file, info) || info.Size() < j.offset {
		return true
	}
	first := make([]byte, len(j.first))
	_, _ = f.ReadAt(first, 0)
	return !bytes.Equal(first, j.first)
}

func (j *Journal) replay(line []byte) error {
	record, readable := decode(line)
	if record.Version > version {
		return fmt.Errorf("%s was %w (format %d): upgrade pairhelm", j.Path, storage.ErrNewer, record.Version)
	}
	if j.offset == 0 {
		j.first = bytes.Clone(line)
	}
	j.offset += int64(len(line))
	j.lines++
	if !readable || !j.history.apply(&record) {
		j.history.markDamaged(&Damage{Path: j.Path, Line: j.lines}, line)
	}
	return nil
}

// decode reads a line. An empty one is an empty record.
func decode(line []byte) (record Record, readable bool) {
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
	if len(line) == 0 {
		return record, true
	}
	// The standard decoder would double the time to open.
	err := fastjson.Unmarshal(line, &record)
	lostItsPairing := record.Pairing == "" && (record.Begun != nil || record.Started != nil || record.Answered != nil || record.Ended != nil)
	return record, err == nil && record.Version > 0 && !lostItsPairing
}

// Append saves records.
func (j *Journal) Append(records ...Record) error {
	return j.Update(func(*History) ([]Record, error) { return records, nil })
}

// Update saves the records that decide gives, with no other writer in between.
func (j *Journal) Update(decide func(*History) ([]Record, error)) error {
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

func (j *Journal) exclusively(work func() error) error {
	unlock, err := storage.Lock(context.Background(), j.Path+".lock", storage.Wait{Limit: lockWait})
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

func encode(records []Record) ([]byte, error) {
	var lines bytes.Buffer
	for _, r := range records {
		r.Version = version
		r.At = time.Now().UTC()
		if err := json.NewEncoder(&lines).Encode(r); err != nil {
			return nil, err
		}
	}
	return lines.Bytes(), nil
}

func (j *Journal) write(records []Record) error {
	lines, err := encode(records)
	if err != nil {
		return err
	}
	f, err := os.OpenFile(j.Path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	// Past the offset there can only be a line that a crash tore, which was never shown.
	err = f.Truncate(j.offset)
	if err == nil {
		_, err = f.WriteAt(lines, j.offset)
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
