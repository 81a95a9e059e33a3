package git

import (
	"bytes"
	"io"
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
	kindEmpty    kind = iota // Nothing, or no file.
	kindText                 // Lines that can be shown.
	kindBinary               // No lines.
	kindPointer              // A pointer to a file in Git LFS.
	kindOpaque               // Lines that cannot be shown: too many, or in UTF-16.
	kindStandIn              // Stands for a file that was not read, and may be text.
	kindWithheld             // Stands for a credential file, which is never stored.
)

type content struct {
	kind  kind
	data  []byte       // Absent for a large blob, unless it is text.
	lines []hashedLine // In place of data, for text that is only counted.
}

type contentReader func(size int64, blob io.Reader) (content, error)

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
	case bytes.HasPrefix(start, []byte(withheldStart)) && size < 200:
		return kindWithheld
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

// isUTF16 also knows text with no byte-order mark, in which every other byte is mostly NUL.
func isUTF16(start []byte) bool {
	if bytes.HasPrefix(start, []byte("\xff\xfe")) || bytes.HasPrefix(start, []byte("\xfe\xff")) {
		return true
	}
	const fewest = 8
	isASCII := func(low, high byte) bool {
		return high == 0 && (' ' <= low && low <= '~' || '\t' <= low && low <= '\r')
	}
	little, big, units := 0, 0, len(start)/2
	for i := range units {
		if isASCII(start[2*i], start[2*i+1]) {
			little++
		}
		if isASCII(start[2*i+1], start[2*i]) {
			big++
		}
	}
	return units >= fewest && max(little, big) >= units*9/10
}

// readContent holds in memory only what may be shown.
func readContent(size int64, blob io.Reader) (content, error) {
	start := make([]byte, min(size, sniffBytes))
	if _, err := io.ReadFull(blob, start); err != nil {
		return content{}, err
	}
	c := content{kind: kindOf(start, size)}
	mayBeText := c.kind == kindBinary && size <= MaxFileBytes && mostlyPrintable(start)
	if c.kind != kindText && c.kind != kindWithheld && !mayBeText {
		return c, nil
	}
	c.data = append(start, make([]byte, size-int64(len(start)))...)
	_, err := io.ReadFull(blob, c.data[len(start):])
	return c, err
}

// hashContent holds none of a blob.
func hashContent(size int64, blob io.Reader) (content, error) {
	start := make([]byte, min(size, sniffBytes))
	if _, err := io.ReadFull(blob, start); err != nil {
		return content{}, err
	}
	c := content{kind: kindOf(start, size)}
	if c.kind == kindText {
		c.lines = hashLines(io.MultiReader(bytes.NewReader(start), blob))
	}
	return c, nil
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
	if c.kind == kindBinary && c.data != nil && utf8.Valid(c.data) {
		c.kind = kindText
	}
	return c
}

func (c content) text() []byte {
	if c.kind != kindText {
		return nil
	}
	return c.data
}

// lineCount is how many lines a blob has, or stands for.
func (c content) lineCount() int {
	if c.kind == kindWithheld {
		_, lines := parseWithheld(string(c.data))
		return lines
	}
	return len(c.lines) + bytes.Count(c.text(), []byte("\n"))
}
