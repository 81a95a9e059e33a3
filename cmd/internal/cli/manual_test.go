package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^```.*?^```")
	codeSpan    = regexp.MustCompile("`([^`\n]+)`")
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
	linkTarget  = regexp.MustCompile(`\]\(([^)]+)\)`)
	quotedText  = regexp.MustCompile(`'[^']*'|"[^"]*"`)
	// A command ends at the next shell operator or comment.
	ourCommand  = regexp.MustCompile(`(?m)(?:^ *|\(|\| |&& )pairhelm ([^\n|)#>&]+)`)
	commandWord = regexp.MustCompile(`^[a-z][a-z-]*$`)
	flagWord    = regexp.MustCompile(`^\[?(--?)([a-z][a-z-]*)`)
)

// manualPages gives the text of each page by its path.
func manualPages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("../../../docs/*.md")
	pages := map[string]string{}
	for _, path := range append(paths, "../../../README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

// anchorsOf names a page's headings as GitHub does.
func anchorsOf(page string) (anchors []string) {
	for _, title := range heading.FindAllStringSubmatch(fencedBlock.ReplaceAllString(page, ""), -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(title[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := manualPages(t)
	for path, page := range pages {
		for _, link := range linkTarget.FindAllStringSubmatch(page, -1) {
			if strings.Contains(link[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(link[1], "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if anchor != "" && !slices.Contains(anchorsOf(pages[target]), anchor) {
				t.Errorf("%s: %s names no heading", path, link[1])
			}
		}
	}
}

// checkUsage finds a command or a flag that does not exist, in the words after "pairhelm".
func checkUsage(line string) error {
	root := rootCommand()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	cmd := root
	for word := range strings.FieldsSeq(line) {
		if flag := flagWord.FindStringSubmatch(word); flag != nil {
			if !hasFlag(cmd, flag[1], flag[2]) {
				return fmt.Errorf("%s has no flag %s", cmd.CommandPath(), word)
			}
			continue
		}
		if !cmd.HasSubCommands() || !commandWord.MatchString(word) {
			continue
		}
		i := slices.IndexFunc(cmd.Commands(), func(sub *cobra.Command) bool { return sub.Name() == word })
		if i < 0 {
			return fmt.Errorf("%s has no command %s", cmd.CommandPath(), word)
		}
		cmd = cmd.Commands()[i]
	}
	return nil
}

func hasFlag(cmd *cobra.Command, dashes, name string) bool {
	cmd.InitDefaultHelpFlag()
	if dashes == "-" {
		return len(name) == 1 && cmd.Flags().ShorthandLookup(name) != nil
	}
	return cmd.Flag(name) != nil
}

// usagesIn gives what follows "pairhelm" in a page's code, without quoted text.
func usagesIn(page string) (usages []string) {
	code := fencedBlock.FindAllString(page, -1)
	for _, span := range codeSpan.FindAllStringSubmatch(fencedBlock.ReplaceAllString(page, ""), -1) {
		code = append(code, span[1])
	}
	for _, text := range code {
		for _, command := range ourCommand.FindAllStringSubmatch(quotedText.ReplaceAllString(text, "TEXT"), -1) {
			usages = append(usages, command[1])
		}
	}
	return usages
}

func TestTheManualsCommandsAndFlagsExist(t *testing.T) {
	for path, page := range manualPages(t) {
		for _, usage := range usagesIn(page) {
			if err := checkUsage(usage); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

func TestAMistypedCommandInTheManualIsNoticed(t *testing.T) {
	usages := usagesIn("Run `pairhelm pair psot` or `pairhelm undo [--lst]`.\n```sh\npairhelm search 'a|b' -x\n```\n")
	if len(usages) != 3 {
		t.Fatalf("found %q", usages)
	}
	for _, usage := range usages {
		if checkUsage(usage) == nil {
			t.Errorf("%q passed", usage)
		}
	}
}
