package pair

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"pairhelm/session/pair/finding"
	"pairhelm/session/pair/view"
)

// Each function has the same body, and the test knows which one each comment is in. No function
// takes the very place of another, since that is the same edit as giving it a new name.
func TestAfterRandomEditsAnAnchorIsOnItsLineOrChanged(t *testing.T) {
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 2))
		s := newScene(t)
		name := "a.go"
		functions := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}
		save := func() {
			var text strings.Builder
			for _, number := range functions {
				fmt.Fprintf(&text, "func f%d() error {\n\treturn nil\n}\n\n", number)
			}
			s.Write(name, text.String())
		}
		save()
		s.Commit()
		for _, number := range functions {
			must(s.project.Viewer.AddComment(t.Context(), nil, view.Comment{File: name, Line: 4*number + 2, Text: fmt.Sprint(number)}))
		}
		for step := range 8 {
			middle := slices.Index(functions, 5)
			switch random.IntN(3) {
			case 0:
				functions = slices.Insert(functions, middle+1+random.IntN(len(functions)-middle), 100+step)
			case 1:
				at := random.IntN(max(middle, 1))
				functions = slices.Delete(functions, at, min(at+1, middle))
			default:
				must(0, os.Remove(s.Path(name)))
				name = fmt.Sprintf("moved%d/a.go", step)
			}
			save()
			for number, comment := range must(s.project.Viewer.Comments(t.Context(), nil)) {
				want := fmt.Sprintf("%s:%d", name, 4*slices.Index(functions, number)+2)
				if isThere := slices.Contains(functions, number); isThere != (comment.Evidence != finding.Changed) || isThere && comment.Place() != want {
					t.Fatalf("seed %d, step %d: the comment in f%d is %s at %s, among %v", seed, step, number, comment.Evidence, comment.Place(), functions)
				}
			}
		}
	}
}

func TestAFindingIsFollowedInAFileThatIsCheckedOutAsUTF16(t *testing.T) {
	s := newScene(t)
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	s.Write(".gitattributes", "*.ps1 working-tree-encoding=UTF-16\n", "a.ps1", must(utf16.String(twins)))
	s.start(terms(), swallowed("a.ps1", 10))
	s.Write("a.ps1", must(utf16.String("# One more.\n"+twins)))
	has(t, s.open(), "(a.ps1:11) · open\n")
}
