package e2e

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	ct "pairhelm/codex/codextest"
)

// npmRegistry is an npm registry on loopback, and the only one that npm knows.
type npmRegistry struct {
	*httptest.Server
	t  testing.TB
	mu sync.Mutex
	// By the path that npm asks for.
	documents map[string]ct.Object
	tarballs  map[string][]byte
}

func newNpmRegistry(t testing.TB) *npmRegistry {
	r := &npmRegistry{t: t, documents: map[string]ct.Object{}, tarballs: map[string][]byte{}}
	r.Server = httptest.NewServer(r)
	t.Cleanup(r.Close)
	t.Setenv("npm_config_registry", r.URL)
	t.Setenv("npm_config_update_notifier", "false")
	t.Setenv("npm_config_fetch_retries", "0")
	t.Setenv("npm_config_audit", "false")
	t.Setenv("npm_config_cache", t.TempDir())
	return r
}

func (r *npmRegistry) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	w.Header().Set("Cache-Control", "no-store")
	if document, ok := r.documents[req.URL.Path]; ok {
		_ = json.NewEncoder(w).Encode(document)
	} else if tarball, ok := r.tarballs[req.URL.Path]; ok {
		_, _ = w.Write(tarball)
	} else {
		http.NotFound(w, req)
	}
}

// publish makes each tarball the latest version of its package.
func (r *npmRegistry) publish(tarballs ...[]byte) {
	r.t.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, tarball := range tarballs {
		about := packageJSONIn(r.t, tarball)
		name, version := about["name"].(string), about["version"].(string)
		path := "/" + name + "/-/" + version + ".tgz"
		about["dist"] = ct.Object{"tarball": r.URL + path}
		r.tarballs[path] = tarball
		r.documents["/"+name] = ct.Object{"name": name, "dist-tags": ct.Object{"latest": version}, "versions": ct.Object{version: about}}
	}
}

func packageJSONIn(t testing.TB, tarball []byte) (about ct.Object) {
	t.Helper()
	unzipped, err := gzip.NewReader(bytes.NewReader(tarball))
	if err != nil {
		t.Fatal(err)
	}
	archive := tar.NewReader(unzipped)
	for {
		header, err := archive.Next()
		if err != nil {
			t.Fatalf("the tarball has no package.json: %v", err)
		}
		if header.Name != "package/package.json" {
			continue
		}
		if err := json.NewDecoder(archive).Decode(&about); err != nil {
			t.Fatal(err)
		}
		return about
	}
}

// npmRelease is what .ci/release makes for this platform.
type npmRelease struct{ main, program []byte }

func releaseForNpm(t testing.TB, clone, version string) npmRelease {
	t.Helper()
	t.Setenv("PAIRHELM_TARGETS", runtime.GOOS+"/"+runtime.GOARCH)
	succeeds(t, clone, ".ci/release", version)
	read := func(pattern string) []byte {
		paths, _ := filepath.Glob(filepath.Join(clone, "dist", "npm", pattern+strings.TrimPrefix(version, "v")+".tgz"))
		if len(paths) != 1 {
			t.Fatalf("%s matches %q, want one tarball", pattern, paths)
		}
		data, err := os.ReadFile(paths[0])
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	return npmRelease{main: read("pairhelm-"), program: read("pairhelm-" + runtime.GOOS + "-*-")}
}
