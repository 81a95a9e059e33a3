package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"time"
)

type file struct {
	name       string
	data       []byte
	executable bool
}

// tarball is files under one top folder.
type tarball struct {
	folder string
	files  []file
}

// encode records no owner and no real date, so the same sources give the same checksum.
func (t tarball) encode() ([]byte, error) {
	var out bytes.Buffer
	zipped := gzip.NewWriter(&out)
	archive := tar.NewWriter(zipped)
	for _, f := range t.files {
		header := &tar.Header{
			Name:    t.folder + "/" + f.name,
			Size:    int64(len(f.data)),
			Mode:    0o644,
			ModTime: time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC),
		}
		if f.executable {
			header.Mode = 0o755
		}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), zipped.Close())
	return out.Bytes(), err
}
