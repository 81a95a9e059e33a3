package uitest

import (
	"flag"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"pairhelm/ui/kit"
)

// Hostile is text that would clear the screen, set the title and the clipboard, and
// reverse what follows, among characters of every width.
const Hostile = "x\x1b[2J\x1b]0;title\x07\x1b]52;c;aGk=\x07\u009b1m\u202e\r\b\t漢字かな👩‍💻é1️⃣"

var (
	update  = flag.Bool("update", false, "rewrite the golden frames")
	styles  = regexp.MustCompile(`\x1b\[[0-9;]*m`)
	colours = regexp.MustCompile(`\x1b\[([0-9;]*;)?[349][0-9]`)
)

// Fits checks that the frame fills the terminal exactly and holds no control sequence
// but styles.
func (d *Driver) Fits() *Driver {
	d.t.Helper()
	text := styles.ReplaceAllString(d.View(), "")
	if kit.Text(text) != text {
		d.t.Fatalf("at %dx%d the frame holds control characters:\n%s", d.width, d.height, kit.Text(text))
	}
	lines := strings.Split(text, "\n")
	if len(lines) != d.height {
		d.t.Fatalf("at %dx%d the frame has %d rows:\n%s", d.width, d.height, len(lines), text)
	}
	for i, line := range lines {
		if width := ansi.StringWidth(line); width != d.width {
			d.t.Fatalf("at %dx%d row %d is %d wide:\n%s", d.width, d.height, i, width, text)
		}
	}
	return d
}

// Inspect checks the present state: without colour it reads the same, and it fits at the
// extremes, on both sides of each change of layout, and at a few sizes that its name
// picks. When PAIRHELM_GALLERY names a folder, its frames are kept there.
func (d *Driver) Inspect(name string) *Driver {
	d.t.Helper()
	width, height := d.width, d.height
	text := d.Screen()
	d.Send(kit.ThemeMsg{Theme: kit.NewTheme(kit.PaletteNamed("dark"), termenv.Ascii)})
	// A clock on the screen may have moved on.
	if clock := regexp.MustCompile(`\d`); colours.MatchString(d.View()) || clock.ReplaceAllString(d.Screen(), "") != clock.ReplaceAllString(text, "") {
		d.t.Fatalf("without colour the frame has colour, or other text:\n%s", d.View())
	}
	if folder := os.Getenv("PAIRHELM_GALLERY"); folder != "" {
		for _, look := range []string{"light", "dark"} {
			d.Send(kit.ThemeMsg{Theme: theme(look)})
			d.Resize(132, 34).save(folder, name+"-wide-"+look)
			d.Resize(80, 24).save(folder, name+"-80-"+look)
		}
	}
	d.Send(kit.ThemeMsg{Theme: theme("dark")})
	sizes := [][2]int{{20, 6}, {20, 80}, {250, 6}, {250, 80}, {77, 7}, {78, 8}, {91, 11}, {92, 12}, {109, 14}, {110, 15}}
	random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(name))), 0))
	for range 4 {
		sizes = append(sizes, [2]int{20 + random.IntN(110), 6 + random.IntN(30)})
	}
	for _, size := range sizes {
		d.Resize(size[0], size[1]).Fits()
	}
	return d.Resize(width, height)
}

// FitsEverySize checks Fits at every width from 20 to 250 and every height from 6 to 80,
// and then goes back to the size before.
func (d *Driver) FitsEverySize() *Driver {
	d.t.Helper()
	width, height := d.width, d.height
	for w := 20; w <= 250; w++ {
		d.Resize(w, 6+w%11).Fits()
	}
	for h := 6; h <= 80; h++ {
		d.Resize(20+h*h%97, h).Fits()
	}
	return d.Resize(width, height)
}

// Golden waits until the screen is testdata/NAME.txt, which go test -update rewrites.
func (d *Driver) Golden(name string) *Driver {
	d.t.Helper()
	path := filepath.Join("testdata", name+".txt")
	if *update {
		d.write(path, d.Screen()+"\n")
	}
	want, err := os.ReadFile(path)
	if err != nil {
		d.t.Fatal(err)
	}
	return d.Until("the screen in "+path+", which go test -update rewrites", func() bool { return d.Screen()+"\n" == string(want) })
}

// Screenshot keeps the frame for .ci/screenshots when PAIRHELM_SHOTS names a folder.
func (d *Driver) Screenshot(name string) *Driver {
	if folder := os.Getenv("PAIRHELM_SHOTS"); folder != "" {
		d.save(folder, name)
	}
	return d
}

// Shots is Screenshot on a dark and on a light terminal, with the default theme.
func (d *Driver) Shots(name string) *Driver {
	for look, background := range map[string]string{"dark": "#16181f", "light": "#ffffff"} {
		d.Send(kit.ThemeMsg{Theme: kit.NewTheme(kit.PaletteOn(background), termenv.TrueColor)}).Fits().Screenshot(name + "-" + look)
	}
	return d
}

func (d *Driver) save(folder, name string) { d.write(filepath.Join(folder, name+".ansi"), d.View()) }

func (d *Driver) write(path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		d.t.Fatal(err)
	}
}

// Documents checks that a page of the manual holds a keymap's table.
func Documents(t testing.TB, page string, keys kit.Keymap) {
	t.Helper()
	if text, err := os.ReadFile(page); !strings.Contains(string(text)+"\n", "\n\n"+keys.Markdown()+"\n") {
		t.Errorf("%s (%v) lacks this table:\n%s", page, err, keys.Markdown())
	}
}

// Neighbour stands in for the app's other screen, so that the title line is the real one.
func Neighbour(name string) kit.Screen { return neighbour{name: name} }

type neighbour struct {
	kit.Screen
	name string
}

func (n neighbour) Name() string { return n.name }
