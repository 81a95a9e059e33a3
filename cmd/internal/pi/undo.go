package pi

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"pairhelm/session/undo"
)

// runProgram is /pairhelm. Alone it says where the program is, and it has one command, undo.
func (s *session) runProgram(ctx context.Context, line string) error {
	if line == "" {
		return s.showProgram(ctx, line)
	}
	defer s.pairing.refresh()
	cmd := s.commandEnv().UndoCommand(func(reversal *undo.Reversal) {
		// The model would go on as if the files still had the change.
		s.warn(s.message(ctx, fmt.Sprintf("The user has used pairhelm's undo. %s", reversal.Done()), false))
	})
	cmd.Example = asSlashCommands(cmd.Example)
	root := &cobra.Command{Use: "/pairhelm"}
	root.AddCommand(cmd)
	return s.execute(ctx, root, line)
}
