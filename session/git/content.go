package git

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	// MaxFileBytes is the size of the largest file that is read. A snapshot holds a stand-in
	// for a larger one: its path, size and time.
	MaxFileBytes = 16 << 20
	// As in git, a NUL within this many bytes makes a file binary.
	sniffBytes = 8000
)

// kind is what a blob holds.
type kind int

const (
	kindEmpty   kind = iota // Nothing, or no file.
	kindText                // Lines that can be shown.
	kindBinary              // No lines.
	kindPointer             // A pointer to a file in Git LFS.
	kindOpaque              // Lines that cannot be shown: too many, or in UTF-16.
	kindStandIn             // Stands for a file that was not read, and may be text.
)

type content struct {
	kind kind
	data []byte // Absent for a large blob, unless it is text.
}

// IsText reports whether a file's content can be shown and masked as lines. It is false for
// binary files, UTF-16, LFS pointers and the stand-ins of files that were not read.
func IsText(data []byte) bool {
	k := kindOf(data, int64(len(data)))
	return k == kindText || k == kindEmpty
}

// kindOf judges a blob by its size and its first sniffBytes or more.
func kindOf(start []byte, size int64) kind {
	start = start[:min(len(start), sniffBytes)]
	hasNUL := bytes.IndexByte(start, 0) >= 0
	switch {
	case size == 0:
		return kindEmpty
	case isPointer(start):
		return kindPointer
	case hasNUL && isUTF16(start):
		return kindOpaque
	case size < sniffBytes && isStandIn(start):
		return kindStandIn
	case hasNUL:
		return kindBinary
	case size > MaxFileBytes:
		return kindOpaque
	}
	return kindText
}

func isUTF16(start []byte) bool {
	return bytes.HasPrefix(start, []byte("\xff\xfe")) || bytes.HasPrefix(start, []byte("\xfe\xff"))
}

// readContent holds in memory only what may be shown.
func readContent(size int64, blob io.Reader) (content, error) {
	start := make([]byte, min(size, sniffBytes))
	if _, err := io.ReadFull(blob, start); err != nil {
		return content{}, err
	}
	c := content{kind: kindOf(start, size)}
	mayBeText := c.kind == kindBinary && size <= MaxFileBytes && mostlyPrintable(start)
	if c.kind != kindText && !mayBeText {
		return c, nil
	}
	rest, err := io.ReadAll(blob)
	c.data = append(start, rest...)
	return c, err
}

func mostlyPrintable(data []byte) bool {
	controls := 0
	for _, b := range data {
		if b < '\t' {
			controls++
		}
	}
	return controls <= len(data)/10
}

// asText takes a binary file as text if a few NULs are all that is odd about it.
func (c content) asText() content {
	if c.data != nil && utf8.Valid(c.data) {
		c.kind = kindText
	}
	return c
}

func (c content) text() string {
	if c.kind != kindText {
		return ""
	}
	return string(c.data)
}

// Substitute gives what a tree holds in place of a file under root: an LFS pointer, or a
// stand-in. It gives "" for a file that is recorded as it is.
func Substitute(root, path string, info fs.FileInfo, lfs Attributed) string {
	f, err := os.Open(filepath.Join(root, path))
	if err != nil {
		return standIn(path, info, false)
	}
	defer func() { _ = f.Close() }()
	if info.Size() <= MaxFileBytes && lfs == NotToLFS {
		return ""
	}
	start, _ := io.ReadAll(io.LimitReader(f, sniffBytes))
	holds := kindOf(start, info.Size())
	switch {
	case holds == kindEmpty, holds == kindPointer:
		return ""
	case lfs == AlreadyToLFS, lfs == NewlyToLFS && holds != kindText:
		if pointer, err := pointerTo(io.MultiReader(bytes.NewReader(start), f), info); err == nil {
			return pointer
		}
	case info.Size() <= MaxFileBytes:
		return ""
	}
	return standIn(path, info, holds == kindBinary)
}

// standIn is recorded in place of a file that is not read. That of a binary file is
// itself a binary file like any other.
func standIn(path string, info fs.FileInfo, binary bool) string {
	text := fmt.Sprintf("\x00%s %d %d", path, info.Size(), info.ModTime().UnixNano())
	if binary {
		return text + " binary"
	}
	return text
}

func isStandIn(data []byte) bool {
	if bytes.LastIndexByte(data, 0) != 0 {
		return false
	}
	words := strings.Split(string(data), " ")
	if len(words) < 3 {
		return false
	}
	_, sizeErr := strconv.ParseUint(words[len(words)-2], 10, 64)
	_, timeErr := strconv.ParseInt(words[len(words)-1], 10, 64)
	return sizeErr == nil && timeErr == nil
}
