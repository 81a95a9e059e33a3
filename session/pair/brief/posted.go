package brief

import (
	"fmt"
	"slices"
	"strings"
)

const postedRules = `An earlier review has posted these findings on the pull request. Report each one that the code still has, with its id in "repeats", so that it is not posted twice.
`

// posted lists what our account has posted. If there is no room for all, the latest are told.
func (in Input) posted(tag string) string {
	var b strings.Builder
	for _, f := range slices.Backward(in.Posted) {
		body := strings.Join(strings.Fields(f.Body), " ")
		line := plain(fmt.Sprintf("- id %s, %s, %.200q, %.200q: %.200q\n", f.ID, f.Severity, f.Place(), f.Title, body))
		if b.Len()+len(line) > maxLedgerBytes {
			break
		}
		b.WriteString(line)
	}
	if b.Len() == 0 {
		return ""
	}
	return "\n" + postedRules + tagged(tag, `role="posted findings"`, b.String())
}
