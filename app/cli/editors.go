package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app/servers"
)

type editorsOutput struct {
	Editors []servers.KnownEditor `json:"editors"`
}

func (c *entryCommands) editorsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "editors", Short: "List the editors, their IDs and their files, and say which are installed", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			known := c.servers.Editors()
			rows := [][]string{{"ID", "EDITOR", "INSTALLED", "USER-LEVEL FILE"}}
			for _, editor := range known {
				files := c.servers.Home.ShortPath(strings.Join(editor.Files, ", "))
				rows = append(rows, []string{editor.ID, editor.Name, yesOrNo(editor.Installed), cmp.Or(files, "-")})
			}
			return c.result(editorsOutput{Editors: known}, true, func() { c.table(rows) })
		},
	}
}
