package page

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"pairhelm/session/config"
)

// The cache is in files, so that one command can go on where another stopped, and an idle
// process holds no page. It only saves a request, so a fault in it is a miss and no error.
const (
	keepFor     = 5 * time.Minute
	cachePrefix = "fetched-"
)

// Reuse gives the page if it was loaded in the last few minutes, and otherwise nil.
func (l Loader) Reuse(address string) *Page {
	asked, err := url.Parse(strings.TrimSpace(address))
	if err != nil {
		return nil
	}
	dir, err := config.ScratchDir()
	if err != nil {
		return nil
	}
	data, err := os.ReadFile(l.cacheFile(dir, address))
	p := new(Page)
	if err != nil || gob.NewDecoder(bytes.NewReader(data)).Decode(p) != nil || time.Since(p.Fetched).Abs() > keepFor {
		return nil
	}
	for _, visited := range p.Visited {
		if l.Check != nil && l.Check(visited) != nil {
			return nil
		}
	}
	p.URL.Fragment = asked.Fragment
	p.Reused = true
	return p
}

// keep saves a page under the address that was asked for, and the one that it led to.
func (l Loader) keep(address string, p *Page) {
	dir, err := config.ScratchDir()
	var data bytes.Buffer
	if err != nil || gob.NewEncoder(&data).Encode(p) != nil {
		return
	}
	removeExpired(dir)
	asked, final := l.cacheFile(dir, address), l.cacheFile(dir, p.URL.String())
	_ = renameio.WriteFile(asked, data.Bytes(), 0o600)
	if final != asked {
		_ = renameio.WriteFile(final, data.Bytes(), 0o600)
	}
}

// cacheFile depends on Allow, so that opening a host takes its pages out of the cache.
func (l Loader) cacheFile(dir, address string) string {
	address, _, _ = strings.Cut(strings.TrimSpace(address), "#")
	key := sha256.Sum256(fmt.Appendf(nil, "%q %t %q", address, l.Raw, l.Allow))
	return filepath.Join(dir, fmt.Sprintf("%s%x", cachePrefix, key[:16]))
}

func removeExpired(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), cachePrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepFor {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
