package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestEveryCommandHasHelpWithExamples(t *testing.T) {
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		if cmd.Hidden {
			return
		}
		var help strings.Builder
		root := rootCommand()
		root.SetOut(&help)
		root.SetErr(io.Discard)
		root.SetArgs(append(strings.Fields(cmd.CommandPath())[1:], "--help"))
		code := execute(t.Context(), root)
		_, examples, _ := strings.Cut(help.String(), "Examples:")
		if examples, _, _ = strings.Cut(examples, "\nFlags:"); code != 0 || cmd.Short == "" || !strings.Contains(examples, cmd.CommandPath()) {
			t.Errorf("%s --help exits %d, and needs a summary and an example of itself:\n%s", cmd.CommandPath(), code, &help)
		}
		for _, sub := range cmd.Commands() {
			visit(sub)
		}
	}
	visit(rootCommand())
}
