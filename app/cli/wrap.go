package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"mcpdesk/app/wrap"
)

func (c *connectCommands) wrapCommand() *cobra.Command {
	var options wrap.Options
	command := &cobra.Command{
		Use: "wrap -- COMMAND [ARG...]", Short: "Run a stdio server unchanged, and record its traffic",
		Long: "Run a stdio server, and record what it and its editor exchange. The editor sees the same bytes,\n" +
			"stderr and exit status as without it. `mcpdesk traffic` shows the record.",
		Example: "  mcpdesk wrap --server memory -- npx -y @modelcontextprotocol/server-memory",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("wrap needs the server's command, after --")
			}
			return nil
		},
		Run: func(command *cobra.Command, args []string) { c.wrap.Run(command.Context(), options, args).Imitate() },
	}
	addWrapFlags(command, &options, "record it under this `NAME` (default: the program's)")
	command.Flags().SetInterspersed(false) // the server's own flags are none of ours
	return command
}

func addWrapFlags(command *cobra.Command, options *wrap.Options, serverHelp string) {
	flags := command.Flags()
	flags.StringVar(&options.Server, "server", "", serverHelp)
	flags.StringSliceVar(&options.Editors, "editor", nil, "the `IDS` of the editors that read this entry; the client's name picks one")
	flags.BoolVar(&options.NoRecord, "no-record", false, "record nothing")
	flags.StringVar(&options.Keys, "keys", "", "hand over the keys that `ID` names, as secrets move has saved them")
	flags.StringArrayVar(&options.Hidden, "hide", nil, "leave `TOOL` out of the list of tools, and refuse its calls; repeatable")
}
