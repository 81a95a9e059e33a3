package paircmd

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

// pullRequestNumber is the value of --pr. Zero is none.
type pullRequestNumber int

func (n *pullRequestNumber) String() string { return strconv.Itoa(int(*n)) }

func (n *pullRequestNumber) Type() string { return "int" }

func (n *pullRequestNumber) Set(typed string) error {
	number, err := strconv.Atoi(strings.TrimPrefix(typed, "#"))
	if err != nil || number < 1 {
		return errors.New("give the pull request's number, such as --pr 41")
	}
	*n = pullRequestNumber(number)
	return nil
}

// PullRequestFlag adds --pr to a command.
func PullRequestFlag(cmd *cobra.Command, number *int, usage string) {
	cmd.Flags().Var((*pullRequestNumber)(number), "pr", usage)
}

// textTakenForFlag gives the cure to a command whose free text was read as a flag.
func textTakenForFlag(_ *cobra.Command, err error) error {
	return usagef("%w; put -- before a text that starts with a dash", err)
}
