package pair

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"go.yaml.in/yaml/v3"

	"pairhelm/session/config"
)

const (
	markerFolder   = ".codex-pair"
	markerFile     = markerFolder + "/context.md"
	maxMarkerBytes = 1 << 20
)

// Marker is what .codex-pair/ says, or the defaults where there is none. It is part of
// the repository, so it can narrow a review but never allow one.
type Marker struct {
	Path          string // From the root; empty when there is no marker.
	Model, Effort string
	Threshold     Severity
	BlockOnHigh   bool
	Remarks       []string // What was not taken as written.

	context               string
	timeout               time.Duration
	debounce, debounceMax time.Duration
	maxFileBytes          int
	folder                string // What include is relative to.
	include               globs
}

func defaultMarker() Marker {
	return Marker{Threshold: Medium, timeout: 800 * time.Second, debounce: 15 * time.Second, debounceMax: time.Minute, maxFileBytes: maxFileBytes, folder: "."}
}

// choice gives the model and effort that the marker asks for, taking what it leaves unsaid
// from the terms, and whether the two agree.
func (m *Marker) choice(terms Terms) (model, effort string, agreed bool) {
	model, effort = cmp.Or(m.Model, terms.Model), cmp.Or(m.Effort, terms.Effort)
	return model, effort, model == terms.Model && effort == terms.Effort
}

// Marker reads the nearest marker, from the latest edit or the working directory up to
// the root.
func (p *Project) Marker() (Marker, error) {
	p.mu.Lock()
	folder, _ := filepath.Rel(p.Root, p.near)
	p.mu.Unlock()
	for folder != "." && !p.hasMarker(folder) {
		folder = path.Dir(folder)
	}
	m := defaultMarker()
	if m.folder = folder; p.hasMarker(folder) {
		m.Path = path.Join(folder, markerFile)
	}
	text, readErr := p.readMarkerFile(path.Join(folder, markerFile))
	err := errors.Join(readErr, m.parse(text))
	if err != nil {
		return m, fmt.Errorf("%s: %w", path.Join(folder, markerFolder), err)
	}
	m.include, err = p.readGlobs(folder, "include")
	return m, err
}

// lookNear moves the search for the marker to a folder, if one lies above that.
func (p *Project) lookNear(folder string) {
	for ; !p.hasMarker(folder); folder = filepath.Dir(folder) {
		if folder == "." {
			return
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.near = filepath.Join(p.Root, folder)
}

func (p *Project) hasMarker(folder string) bool {
	_, err := os.Lstat(filepath.Join(p.Root, folder, markerFile))
	return err == nil
}

func (p *Project) readMarkerFile(name string) (string, error) {
	full := filepath.Join(p.Root, name)
	info, err := os.Stat(full)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return "", nil
	}
	if target, inside := p.relative(full); err == nil && (!inside || isCredential(target) || !info.Mode().IsRegular() || info.Size() > maxMarkerBytes) {
		return "", fmt.Errorf("%s must be an ordinary file of under 1 MB inside the project", path.Base(name))
	}
	data, err := config.ReadText(full)
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(strings.ToValidUTF8(string(data), "\ufffd")), err
}

// CreateMarker writes a marker for the user to fill in, unless there is one.
func (p *Project) CreateMarker() error {
	root, err := os.OpenRoot(p.Root)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	if p.hasMarker(".") {
		return nil
	}
	return errors.Join(root.MkdirAll(markerFolder, 0o755), root.WriteFile(markerFile, []byte(`---
surfaceThreshold: med
---
<!-- Tell the reviewer what this project is and what must never break. -->
`), 0o644))
}

func (m *Marker) parse(text string) error {
	match := regexp.MustCompile(`(?s)\A\s*---[ \t]*\n(?:(.*?)\n)??[ \t]*---[ \t]*(?:\n|\z)`).FindStringSubmatch(text)
	if match == nil {
		if regexp.MustCompile(`\A\s*---[ \t]*\n\s*\w+\s*:`).MatchString(text) {
			return errors.New("the front matter of context.md has no closing line; end it with ---")
		}
		m.context = strings.TrimSpace(text)
		return nil
	}
	m.context = strings.TrimSpace(text[len(match[0]):])
	// People indent keys and leave out the space after the colon, which YAML forbids.
	front := regexp.MustCompile(`(?m)^[ \t]*([\w-]+)[ \t]*:[ \t]*`).ReplaceAllString(match[1], "$1: ")
	var fields map[string]any
	if err := yaml.Unmarshal([]byte("\n"+front), &fields); err != nil {
		return fmt.Errorf("the front matter of context.md takes lines of `name: value` (%w)", err)
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if fields[name] == nil {
			continue
		}
		if err := m.set(name, strings.Trim(fmt.Sprint(fields[name]), " \t“”‘’")); err != nil {
			return fmt.Errorf("in context.md, %s %w", name, err)
		}
	}
	m.debounceMax = max(m.debounceMax, m.debounce)
	return nil
}

func (m *Marker) set(name, value string) (err error) {
	word := strings.ToLower(value)
	milliseconds := func(low, high int) (d time.Duration, err error) {
		n, err := m.number(name, value, low, high)
		return time.Duration(n) * time.Millisecond, err
	}
	switch strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(name)) {
	case "model":
		m.Model = value
	case "reasoningeffort":
		m.Effort = word
	case "timeoutms":
		m.timeout, err = milliseconds(5_000, 1_800_000)
	case "debouncems":
		m.debounce, err = milliseconds(100, 600_000)
	case "debouncemaxms":
		m.debounceMax, err = milliseconds(100, 600_000)
	case "maxfilebytes":
		m.maxFileBytes, err = m.number(name, value, 1_000, maxFileBytes)
	case "surfacethreshold":
		if m.Threshold = Severity(word); word == "med" {
			m.Threshold = Medium
		}
		if m.Threshold.Rank() < 0 {
			return fmt.Errorf("must be high, med or low, not %q", value)
		}
	case "blockon":
		if m.BlockOnHigh = word == "high"; !m.BlockOnHigh && !slices.Contains([]string{"", "off", "none", "false"}, word) {
			return fmt.Errorf("must be HIGH or off, not %q", value)
		}
	case "fallbackmodel", "reviewer":
		m.Remarks = append(m.Remarks, fmt.Sprintf("The marker's %s is not honoured: only the Codex model that you chose reviews.", name))
	default:
		m.Remarks = append(m.Remarks, fmt.Sprintf("The marker's %s is not a known setting, and has no effect.", name))
	}
	return err
}

func (m *Marker) number(name, value string, low, high int) (int, error) {
	given, err := strconv.ParseFloat(strings.NewReplacer(",", "", "_", "").Replace(value), 64)
	if err != nil || math.IsNaN(given) {
		return 0, fmt.Errorf("must be a plain number, not %q", value)
	}
	taken := min(max(given, float64(low)), float64(high))
	if taken != given {
		m.Remarks = append(m.Remarks, fmt.Sprintf("The marker's %s is taken as %d, since it must be from %d to %d.", name, int(taken), low, high))
	}
	return int(taken), nil
}
