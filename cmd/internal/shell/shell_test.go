package shell

import (
	"os/exec"
	"strings"
	"testing"
)

func TestAShellReadsTheWordsBack(t *testing.T) {
	words := []string{"npm:@scope/name@1.0", "", "two words", "it's", "$HOME", "a`id`b", "a;b", "*", "~/x", "a\nb", "日本"}
	out, err := exec.Command("sh", "-c", `printf '%s|' `+Line(words...)).Output()
	if want := strings.Join(words, "|") + "|"; err != nil || string(out) != want {
		t.Errorf("the shell read %q (%v), want %q", out, err, want)
	}
}

func TestPlainWordsAreNotQuoted(t *testing.T) {
	if got := Line("pi", "remove", "git:example.com/o/r@v1"); got != "pi remove git:example.com/o/r@v1" {
		t.Errorf("the line is %s", got)
	}
}
