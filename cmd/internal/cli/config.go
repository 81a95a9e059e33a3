package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"pairhelm/session/config"
	"pairhelm/tools"
	"pairhelm/ui/kit"
)

func configCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "config",
		Short: "Show and change settings",
		Long:  "Show each setting with where its value comes from. The environment wins over the file.",
		Example: `  pairhelm config
  pairhelm config set braveApiKey
  pairhelm config set searchProvider exa
  pairhelm config set allowHosts localhost:3000,100.64.0.0/10
  pairhelm config unset applyKey`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			values, err := config.List()
			if asJSON {
				return errors.Join(err, printJSON(cmd, values))
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "SETTING\tVALUE\tFROM")
			for _, v := range values {
				fmt.Fprintf(table, "%s\t%s\t%s\n", v.Name, kit.Line(cmp.Or(v.Value, "-")), kit.Line(v.Source))
			}
			fmt.Fprintf(table, "\nThe file is %s. 'pairhelm config set --help' explains each setting.\n", kit.Line(config.Path()))
			return errors.Join(err, table.Flush())
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the settings as JSON")
	cmd.AddCommand(configSetCommand(), configUnsetCommand())
	return cmd
}

func configSetCommand() *cobra.Command {
	var long strings.Builder
	long.WriteString("Save a setting. Without VALUE it is read from a prompt or stdin, which is the only\nway to give a key: command lines end up in shell history.\n\n")
	for _, v := range config.Describe() {
		fmt.Fprintf(&long, "  %-16s %s\n", v.Name, v.About)
	}
	return &cobra.Command{
		Use:   "set NAME [VALUE]",
		Short: "Save a setting",
		Long:  long.String(),
		Example: `  pairhelm config set applyKey ctrl+g
  pass show brave | pairhelm config set braveApiKey`,
		Args:              cobra.RangeArgs(1, 2),
		ValidArgsFunction: completeSetting,
		RunE: func(cmd *cobra.Command, args []string) error {
			setting, err := config.Get(args[0])
			if setting.Name == "" {
				return usageError{err}
			}
			text, err := settingText(cmd, setting, args[1:])
			if err != nil {
				return err
			}
			if err := config.Set(setting.Name, text); err != nil {
				return err
			}
			err = reportSetting(cmd, "Saved", setting.Name)
			adviseOnSearch(cmd, setting.Name)
			return err
		},
	}
}

func configUnsetCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "unset NAME",
		Short:             "Remove a setting from the file",
		Example:           "  pairhelm config unset searxngUrl",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeSetting,
		RunE: func(cmd *cobra.Command, args []string) error {
			setting, err := config.Get(args[0])
			if setting.Name == "" {
				return usageError{err}
			}
			if err := config.Unset(setting.Name); err != nil {
				return err
			}
			return reportSetting(cmd, "Removed", setting.Name)
		},
	}
}

func settingText(cmd *cobra.Command, setting config.Value, given []string) (string, error) {
	if len(given) == 1 && given[0] != "-" {
		if setting.Secret {
			return "", usagef("%s is secret, so it is not taken from the command line; run 'pairhelm config set %[1]s' and paste it", setting.Name)
		}
		return given[0], nil
	}
	if !isTerminal(os.Stdin) {
		text, err := readStdin(cmd)
		return string(text), err
	}
	if !setting.Secret {
		return "", usagef("%s needs a value. %s", setting.Name, setting.About)
	}
	fd := int(os.Stdin.Fd())
	state, err := term.GetState(fd)
	if err != nil {
		return "", err
	}
	// An interrupt would otherwise leave the terminal without echo.
	defer func() { _ = term.Restore(fd, state) }()
	cmd.PrintErrf("%s (hidden): ", setting.Name)
	defer cmd.PrintErrln()
	text, err := untilInterrupt(cmd, func() ([]byte, error) { return term.ReadPassword(fd) })
	return string(text), err
}

// reportSetting says what now holds, since the environment may still win over the file.
func reportSetting(cmd *cobra.Command, verb, name string) error {
	// Another setting may be wrong; that does not undo this one, so it is only a warning.
	now, err := config.Get(name)
	if err != nil {
		cmd.PrintErrln("warning:", kit.Text(err.Error()))
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s %s. It is now %s (from %s).\n", verb, name, kit.Line(cmp.Or(now.Value, "not set")), kit.Line(now.Source))
	return err
}

// adviseOnSearch speaks up when the setting that was saved leaves search where it was, or
// leaves it without what it needs.
func adviseOnSearch(cmd *cobra.Command, name string) {
	settings, _ := config.Load()
	providers := tools.SearchProviders(settings)
	inUse := providers.InUse()
	if name == config.SearchProvider && !inUse.Ready {
		cmd.PrintErrf("%s also needs `pairhelm config set %s`.\n", inUse.Name, inUse.Needs)
	}
	for _, service := range providers.Services() {
		if service.Needs == name && service != inUse {
			cmd.PrintErrf("Search still uses %s. To switch, run `pairhelm config set searchProvider %s`.\n", inUse.Name, service.ID)
		}
	}
}

func completeSetting(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	if len(args) == 0 {
		for _, v := range config.Describe() {
			names = append(names, cobra.CompletionWithDesc(v.Name, v.About))
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
