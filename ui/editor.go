package ui

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pairhelm/ui/kit"
)

// EditorCommand is the program and arguments that open the user's editor at a line.
// As in git, the shell reads the editor's setting; it never reads the path.
func EditorCommand(path string, line int) []string {
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), "vi")
	if !filepath.IsAbs(path) {
		path = "./" + path
	}
	argv := []string{"sh", "-c", editor + ` "$@"`, "editor"}
	number := strconv.Itoa(max(line, 1))
	for _, name := range programNames(editor) {
		if place := placeArguments(name, path, number); place != nil {
			return append(argv, place...)
		}
	}
	// Most terminal editors, and scripts that wrap one, take the line as vi does.
	return append(argv, "+"+number, path)
}

// placeArguments says the place in an editor's own form, or is nil for an unknown name.
func placeArguments(editor, path, line string) []string {
	among := func(names string) bool { return slices.Contains(strings.Fields(names), editor) }
	switch {
	case among("vi vim nvim gvim mvim nano pico emacs emacsclient micro kak joe mg mcedit gedit bbedit"):
		return []string{"+" + line, path}
	case among("code code-insiders code-oss codium vscodium cursor windsurf positron"):
		return []string{"--goto", path + ":" + line}
	case among("hx helix zed zeditor zedit zed-editor zed-preview subl sublime_text pulsar lapce"):
		return []string{path + ":" + line}
	case among("idea idea64 goland pycharm charm webstorm phpstorm clion rider rubymine rustrover studio kate kwrite mate geany mousepad"):
		return []string{"--line", line, path}
	case editor == "notepad++":
		return []string{"-n" + line, path}
	case among("open xdg-open notepad ed"):
		return []string{path}
	}
	return nil
}

// programNames gives the names by which a setting may know its editor. That can stand
// behind a launcher ("flatpak run dev.zed.Zed"), in a quoted path, or behind a link such
// as Debian's "editor".
func programNames(setting string) (names []string) {
	words := regexp.MustCompile(`(?:"[^"]*"|'[^']*'|\\.|\S)+`).FindAllString(setting, -1)
	for i, word := range words {
		words[i] = strings.NewReplacer(`"`, "", "'", "", `\`, "").Replace(word)
	}
	if found, err := exec.LookPath(words[0]); err == nil {
		target, _ := filepath.EvalSymlinks(found)
		words = append(words, target)
	}
	for _, word := range words {
		name := strings.ToLower(word)
		if strings.HasSuffix(name, "zed.app/contents/macos/cli") {
			name = "zed"
		}
		name = filepath.Base(name)
		for _, ending := range []string{".exe", ".sh", ".cmd", ".appimage"} {
			name = strings.TrimSuffix(name, ending)
		}
		names = append(names, name[strings.LastIndexByte(name, '.')+1:])
	}
	return names
}

// EditorNotice words how the editor ended.
func EditorNotice(err error) kit.Notice {
	if err != nil {
		return kit.Failed(fmt.Errorf("the editor failed (%w); set VISUAL or EDITOR to your editor's command", err))
	}
	return kit.Notice{}
}
