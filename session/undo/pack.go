package undo

import (
	"bufio"
	"cmp"
	"fmt"
	"io/fs"
	"os"
)

// packFile holds an entry's contents end to end. One file is far quicker to write than thousands.
const packFile = "contents"

// packWriter keeps its first error for close, as its buffer does.
type packWriter struct {
	file   *os.File
	buffer *bufio.Writer
	size   int64
}

func createPack(path string) (*packWriter, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	return &packWriter{file: file, buffer: bufio.NewWriterSize(file, 256<<10)}, nil
}

func (p *packWriter) add(mode fs.FileMode, content []byte) *Version {
	version := &Version{Mode: mode, Offset: p.size, Size: int64(len(content))}
	_, _ = p.buffer.Write(content)
	p.size += version.Size
	return version
}

func (p *packWriter) close() error {
	return cmp.Or(p.buffer.Flush(), p.file.Sync(), p.file.Close())
}

// pack reads saved contents.
type pack struct{ *os.File }

func openPack(path string) (pack, error) {
	file, err := os.Open(path)
	if err != nil {
		return pack{}, fmt.Errorf("the saved contents are gone: %w", err)
	}
	return pack{file}, nil
}

func (p pack) content(v *Version) ([]byte, error) {
	content := make([]byte, v.Size)
	if _, err := p.ReadAt(content, v.Offset); err != nil {
		return nil, fmt.Errorf("the saved contents in %s are damaged: %w", p.Name(), err)
	}
	return content, nil
}
