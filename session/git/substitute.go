package git

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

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

const withheldStart = "\x00withheld credential file "

// Withhold gives what a tree holds in place of a credential file: a digest, so that an edit
// or a move shows, and the number of its lines.
func Withhold(root, path string, info fs.FileInfo) string {
	if info.Size() > MaxFileBytes {
		return standIn(path, info, false)
	}
	data, err := os.ReadFile(filepath.Join(root, path))
	if err != nil {
		return standIn(path, info, false)
	}
	lines := 0
	for range bytes.Lines(data) {
		lines++
	}
	return fmt.Sprintf("%s%x %d", withheldStart, sha256.Sum256(data), lines)
}

func parseWithheld(text string) (digest string, lines int) {
	_, _ = fmt.Sscan(strings.TrimPrefix(text, withheldStart), &digest, &lines)
	return digest, lines
}

// Digest is that by which Withhold knows a file.
func Digest(file io.Reader) (string, error) {
	sum := sha256.New()
	_, err := io.Copy(sum, file)
	return hex.EncodeToString(sum.Sum(nil)), err
}

// WithheldDigests gives the digests of the files that some blobs stand for, if Withhold made
// them. An empty file, which is like any other, has none.
func (t Trees) WithheldDigests(ctx context.Context, ids []string) (map[string]bool, error) {
	digests := map[string]bool{}
	err := t.Blobs(ctx, ids, func(_ string, _ int64, blob io.Reader) error {
		start, err := io.ReadAll(io.LimitReader(blob, sniffBytes))
		if digest, lines := parseWithheld(string(start)); bytes.HasPrefix(start, []byte(withheldStart)) && lines > 0 {
			digests[digest] = true
		}
		return err
	})
	return digests, err
}
