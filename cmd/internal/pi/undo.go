package pi

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"pairhelm/session/undo"
)

// runProgram is /pairhelm. Alone it says where the program is, and it has one command, undo.
func (s *session) runProgram(ctx context.Context, line string) error {
	if line == "" {
		return s.showProgram(ctx, line)
	}
	defer s.pairing.refresh()
	env := s.commandEnv()
	env.User = undoUser{piUser{s}}
	cmd := env.UndoCommand(func(reversal *undo.Reversal) {
		// The model would go on as if the files still had the change.
		s.warn(s.message(ctx, fmt.Sprintf("The user has used pairhelm's undo. %s", reversal.Done()), false))
	})
	cmd.Example = asSlashCommands(cmd.Example)
	root := &cobra.Command{Use: "/pairhelm"}
	root.AddCommand(cmd)
	return s.execute(ctx, root, line)
}

// undoUser shows a long undo in the transcript, which scrolls. Pi cuts a tall dialog off,
// and the list of conflicts and the buttons with it.
type undoUser struct{ piUser }

func (u undoUser) Confirm(ctx context.Context, text, question string) (bool, error) {
	const dialogLines = 8
	if u.session.hasTUI() && strings.Count(text, "\n") >= dialogLines {
		u.session.say("info", text)
		text = "The diff and the files are shown above."
	}
	return u.piUser.Confirm(ctx, text, question)
}
