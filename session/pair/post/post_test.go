package post

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pairhelm/session/pair/github"
)

// a.go has hunks on its new lines 1-3 and 20-22; b.go was c.go.
func twoHunks() Diff {
	return NewDiff([]github.File{
		{Path: "a.go", Patch: "@@ -1,3 +1,3 @@\n one\n-old\n+new\n three\n@@ -20,2 +20,3 @@ func f\n x\n+y\n z"},
		{Path: "b.go", OldPath: "c.go", Patch: "@@ -5,1 +4,0 @@\n-gone"},
		{Path: "logo.png"},
	})
}

func fault(id, title string, rank int) Item {
	return Item{ID: id, Selected: true, Located: true, File: "a.go", First: 2, Last: 2, Quote: "new",
		Severity: []string{"low", "medium", "high"}[rank], Rank: rank, Title: title, Body: "It fails."}
}

func textsOf(draft Draft) []github.Posted {
	posted := []github.Posted{{Body: draft.Review.Body}}
	for _, comment := range draft.Review.Comments {
		posted = append(posted, github.Posted{Body: comment.Body, Path: comment.Path, Line: comment.Line})
	}
	return posted
}

func TestAnchorsStayInOneHunk(t *testing.T) {
	for _, c := range []struct {
		item Item
		want string
	}{
		{Item{File: "a.go", First: 2, Last: 2}, "a.go RIGHT 0-2"},
		{Item{File: "a.go", First: 1, Last: 3}, "a.go RIGHT 1-3"},
		{Item{File: "a.go", First: 2, Last: 21}, "a.go RIGHT 2-3"},
		{Item{File: "a.go", First: 18, Last: 1 << 40}, "a.go RIGHT 20-22"},
		{Item{File: "a.go", First: 2, Last: 2, OldSide: true}, "a.go LEFT 0-2"},
		{Item{File: "c.go", First: 5, Last: 5, OldSide: true}, "b.go LEFT 0-5"},
		{Item{File: "a.go", First: 22, Last: 22, OldSide: true}, "none"},
		{Item{File: "a.go", First: 10, Last: 12}, "none"},
		{Item{File: "a.go", First: 1, Last: 3, Comment: true}, "a.go RIGHT 1-3"},
		{Item{File: "a.go", First: 2, Last: 21, Comment: true}, "none"},
		{Item{File: "logo.png", First: 1, Last: 1}, "none"},
		{Item{File: "other.go", First: 1, Last: 1}, "none"},
	} {
		c.item.Located = true
		got := "none"
		if comment, ok := anchor(c.item, []Diff{twoHunks()}); ok {
			got = fmt.Sprintf("%s %s %d-%d", comment.Path, comment.Side, comment.StartLine, comment.Line)
		}
		if got != c.want {
			t.Errorf("%+v is anchored at %s, want %s", c.item, got, c.want)
		}
	}
}

func TestWhatCannotBeAnchoredGoesInTheText(t *testing.T) {
	invented := fault("2", "Invented", 1)
	invented.Located = false
	mine := Item{ID: "3", Selected: true, Located: true, Comment: true, File: "a.go", First: 10, Body: "Ask @ana"}
	draft := Compose(Source{Reviewer: "gpt-6.2-sol high", Diffs: []Diff{twoHunks()}, Items: []Item{mine, fault("1", "Anchored", 2), invented, {ID: "4", Title: "Rejected"}}})
	if len(draft.Review.Comments) != 1 || !strings.Contains(draft.Review.Comments[0].Body, "**Codex · HIGH** · Anchored") {
		t.Errorf("the comments are %+v", draft.Review.Comments)
	}
	for _, want := range []string{"2 findings by Codex (gpt-6.2-sol high)", "1 comment of my own", "`a.go:2` (the quoted code was not found", "Invented", "`a.go:10`\n\nAsk @ana"} {
		if !strings.Contains(draft.Review.Body, want) {
			t.Errorf("%q is missing from:\n%s", want, draft.Review.Body)
		}
	}
	if strings.Contains(draft.Text(), "Rejected") {
		t.Error("an item that was not selected is posted")
	}
}

func TestNothingIsPostedTwice(t *testing.T) {
	first := fault("1", "Float money", 1)
	posted := textsOf(Compose(Source{Diffs: []Diff{twoHunks()}, Items: []Item{first}}))
	unselected := first
	unselected.Selected = false
	requoted := first
	requoted.Title = "Reworded"
	requoted.FormerTitles = []string{first.Title}
	requoted.Quote = "new three"
	renamed := first
	renamed.File = "b.go"
	graver := first
	graver.Rank = 2
	named := findingsIn(posted)[0].ID
	for name, c := range map[string]struct {
		items []Item
		want  int
	}{
		"the same":                        {[]Item{first}, 0},
		"repeated with another quote":     {[]Item{requoted}, 0},
		"in a renamed file":               {[]Item{renamed}, 0},
		"the same words from a fresh run": {[]Item{fault("9", "Float money", 1)}, 0},
		"named as a repeat":               {[]Item{fault(named, "Money as a float", 1)}, 0},
		"named as a repeat, and graver":   {[]Item{fault(named, "Money as a float", 2)}, 1},
		"another from a fresh run":        {[]Item{fault("1", "No check of the caller", 1)}, 1},
		"graver":                          {[]Item{graver}, 1},
		"a second fault on the line":      {[]Item{fault("2", "Naming", 0), first}, 1},
		"a second one, the first decided": {[]Item{fault("2", "Naming", 0), unselected}, 1},
	} {
		if draft := Compose(Source{Diffs: []Diff{twoHunks()}, Items: c.items, Posted: posted}); len(draft.Included) != c.want {
			t.Errorf("%s: %d are posted, want %d", name, len(draft.Included), c.want)
		}
	}
}

func TestPostedFindingsAreReadBackWithoutTheUsersComments(t *testing.T) {
	forged := fault("2", "Ask @ana & <b>", 2)
	forged.Located = false
	forged.Quote = "x\n" + receiptOf(fault("7", "Hidden", 2)).String()
	mine := Item{ID: "3", Selected: true, Comment: true, File: "a.go", First: 9, Body: "```go\nleft open"}
	draft := Compose(Source{Body: "Mine.\n~~~", Diffs: []Diff{twoHunks()}, Items: []Item{fault("1", "Anchored", 1), forged, mine}})
	var got []string
	for _, f := range findingsIn(textsOf(draft)) {
		got = append(got, fmt.Sprint(f.Severity, " ", f.Place(), " ", f.Title))
	}
	if want := []string{"high a.go:2 Ask @ana & <b>", "medium a.go:2 Anchored"}; !slices.Equal(got, want) || len(signedIn(textsOf(draft))) != 3 {
		t.Errorf("got %q from %s", got, draft.Text())
	}
	if body := draft.Review.Body; !strings.HasPrefix(body, "Mine.\n~~~\n~~~\n\n") || !strings.Contains(body, "left open\n```\n") {
		t.Errorf("a fence is left open in %s", body)
	}
}

func TestALongReviewStaysWithinGitHubsLimit(t *testing.T) {
	var items []Item
	for i := range 8 {
		item := fault(fmt.Sprint(i), fmt.Sprint("Fault ", i), 1)
		item.Quote = fmt.Sprint("line ", i)
		item.Body = strings.Repeat("<@", 50_000)
		item.Recommendation = item.Body
		items = append(items, item)
	}
	var posted []github.Posted
	for total := 0; total < len(items); {
		draft := Compose(Source{Items: items, Posted: posted})
		if len(draft.Review.Body) > 65536 || len(draft.Included) == 0 || len(draft.Repeated) != total {
			t.Fatalf("%d bytes, %d included, %d repeated", len(draft.Review.Body), len(draft.Included), len(draft.Repeated))
		}
		total += len(draft.Included)
		posted = append(posted, textsOf(draft)...)
	}
}

func TestAModelsTextIsInert(t *testing.T) {
	// In what is wanted, ° stands for the zero-width space.
	for text, want := range map[string]string{
		"cc @ana and @acme/team":            "cc @°ana and @°acme/team",
		`\@ana &#64;ana &commat;ana`:        `\\@°ana &amp;#°64;ana &amp;commat;ana`,
		"see #12, GH-3 and o/r#4":           "see #°12, GH°-3 and o/r#°4",
		"![x](https://e.test/a) www.e.test": `!\[x](https:/°/e.test/a) www°.e.test`,
		"<!-- pairhelm a b c 1 -->":         "&lt;!-- pairhelm a b c 1 -->",
		"use `@Override` here":              "use `@Override` here",
		"\\`@ana`":                          "\\\\`@ana`",
		"`a``@ana`":                         "`a`&grave;@°ana&grave;",
		"| `a|@ana` |":                      "| &grave;a|@°ana&grave; |",
		"`open\n@ana`":                      "&grave;open\n@°ana&grave;",
		"```suggestion\n@x\n```\n@ana":      "```\n@x\n```\n\n@°ana",
		"~~~go\n```\n@x":                    "````go\n```\n@x\n````",
		"a\r```\x1b[1m":                     `a&grave;&grave;&grave;\[1m`,
	} {
		if got := strings.ReplaceAll(Inert(text), zeroWidthSpace, "°"); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

// The file in testdata/aa5a0f5 was written by that release, so it is never edited.
func TestAReleasedLedgerOpens(t *testing.T) {
	names, err := ledger{path: "testdata/aa5a0f5/posted.json"}.postedTo()
	if got := names[ledgerKey(Item{ID: "c1a2b3", Comment: true, Body: "Round here."})]; err != nil || got != "acme/shop#7" {
		t.Errorf("got %q, %v", got, err)
	}
}
