package e2e

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
)

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2]) / float64(time.Millisecond)
}

// BenchmarkPiStartUp times RPC mode to its first answer, for each way of installing. The
// set-ups take turns, and each is compared with bare Pi's run of the same turn, so that a
// busy machine slows them alike.
func BenchmarkPiStartUp(b *testing.B) {
	clone := taggedClone(b)
	release := releaseForNpm(b, clone, releaseTag)
	d := bareDesk(b).withGitSource(clone)
	newNpmRegistry(b).publish(release.main, release.program)
	setUps := []struct {
		name    string
		install func()
	}{
		{name: "bare", install: func() {}},
		{name: "empty", install: func() { d.put("../empty/extensions/empty.ts", "export default () => {};") }},
		{name: "copy", install: func() { pairhelm(b, d.Root, "install", "pi") }},
		{name: "npm", install: func() { d.pi("install", "npm:pairhelm") }},
		{name: "git", install: func() { d.pi("install", gitSource) }},
	}
	use := func(name string) { b.Setenv("PI_CODING_AGENT_DIR", filepath.Join(d.agent, "..", name)) }
	for _, setUp := range setUps {
		use(setUp.name)
		d.check(os.CopyFS(os.Getenv("PI_CODING_AGENT_DIR"), os.DirFS(d.agent)))
		setUp.install()
		// The first start also compiles the TypeScript, and keeps the result.
		d.timeStartUp()
	}
	var bare []time.Duration
	ratios := map[string][]float64{}
	for b.Loop() {
		use("bare")
		base := d.timeStartUp()
		bare = append(bare, base)
		for _, setUp := range setUps[1:] {
			use(setUp.name)
			ratios[setUp.name] = append(ratios[setUp.name], float64(d.timeStartUp())/float64(base))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(bare), "bare-ms")
	for name, values := range ratios {
		slices.Sort(values)
		b.ReportMetric(values[len(values)/2], name+"/bare")
	}
}

func (d *desk) timeStartUp() time.Duration {
	pi := exec.Command("pi", "--mode", "rpc")
	pi.Dir = d.Root
	in, _ := pi.StdinPipe()
	out, _ := pi.StdoutPipe()
	began := time.Now()
	d.check(pi.Start())
	fmt.Fprintln(in, `{"type":"get_state"}`)
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if strings.Contains(lines.Text(), "get_state") {
			break
		}
	}
	took := time.Since(began)
	d.check(errors.Join(in.Close(), pi.Wait()))
	return took
}

// BenchmarkIdleChild gives the child's memory, and how often it wakes in an idle second.
func BenchmarkIdleChild(b *testing.B) {
	d := newDesk(b).withTracker("codemode", 75).pairing("")
	pi := d.rpc().prompt("hello")
	d.live(listIssues)
	total := func(pattern, field string) (sum float64) {
		files, _ := filepath.Glob(fmt.Sprintf(pattern, childOf(pi.cmd.Process.Pid)))
		if len(files) == 0 {
			b.Skip("needs /proc")
		}
		for _, file := range files {
			status, _ := os.ReadFile(file)
			_, rest, _ := strings.Cut(string(status), "\n"+field+":")
			n, _ := strconv.ParseFloat(strings.Fields(rest)[0], 64)
			sum += n
		}
		return sum
	}
	wakes := func() float64 { return total("/proc/%d/task/*/status", "voluntary_ctxt_switches") }
	time.Sleep(2 * time.Second)
	before := wakes()
	for b.Loop() {
		time.Sleep(time.Second)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric((wakes()-before)/float64(b.N), "wakes/s")
	b.ReportMetric(total("/proc/%d/status", "VmRSS")/1024, "MB")
}

func BenchmarkVersion(b *testing.B) {
	for b.Loop() {
		contains(b, pairhelm(b, ".", "--version").stdout, "pairhelm")
	}
}

// tty is a terminal that answers no query, and shows when output arrives.
type tty struct {
	t      testing.TB
	file   *os.File
	chunks chan string
	close  func() // Ends the program before the test does.
}

func (d *desk) tty(argv ...string) *tty {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = d.Root
	cmd.Env = append(os.Environ(), "TERM=xterm-256color", "COLORTERM=truecolor")
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 120, Rows: 36})
	d.check(err)
	term := &tty{t: d.t, file: file, chunks: make(chan string, 1024)}
	go func() { _, _ = io.Copy(term, file) }()
	term.close = sync.OnceFunc(func() {
		child := childOf(cmd.Process.Pid)
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		_ = file.Close()
		d.awaitEnd(child)
	})
	d.t.Cleanup(term.close)
	return term
}

func (term *tty) Write(data []byte) (int, error) {
	term.chunks <- string(data)
	return len(data), nil
}

// until gives the output up to a text.
func (term *tty) until(text string) (seen string) {
	for !strings.Contains(seen, text) {
		select {
		case chunk := <-term.chunks:
			seen += chunk
		case <-time.After(patience):
			term.t.Fatalf("the terminal never got %q: %q", text, tail(seen))
		}
	}
	return seen
}

// time waits for the screen to rest, and then times keys to the text that they bring.
func (term *tty) time(keys, text string) time.Duration {
	for resting := false; !resting; {
		select {
		case <-term.chunks:
		case <-time.After(100 * time.Millisecond):
			resting = true
		}
	}
	began := time.Now()
	_, _ = term.file.WriteString(keys)
	term.until(text)
	return time.Since(began)
}

func TestOnlyTheAppAsksForTheBackgroundAndItDoesNotWait(t *testing.T) {
	const question = "\x1b]11;?"
	d := bareDesk(t)
	lacks(t, d.tty(program, "--version").until("pairhelm "), question, "\x1b[6n")

	term := d.tty(program, "pair")
	untinted := term.until("float64")
	contains(t, untinted, question)
	lacks(t, untinted, "\x1b[6n", "[48;")
	_, _ = term.file.WriteString("\x1b]11;rgb:ffff/ffff/ffff\x1b\\")
	// This is the tint of a removed line on white.
	term.until("48;2;254;232;231")
	_, _ = term.file.WriteString("c")
	term.until("your comment")
}
