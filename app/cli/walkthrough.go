package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/diagnose"
	"mcpdesk/diagnose/suite"
)

func (c *workbenchCommands) walkthroughCommand() *cobra.Command {
	var transport, address string
	command := &cobra.Command{
		Use: "walkthrough", Short: "Exercise each feature of the protocol on the showcase, with no model", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			grid, err := c.workbench.Walkthrough(command.Context(), transport, address)
			if err != nil {
				return err
			}
			return c.result(grid, grid.OK, func() { c.printCapabilities(grid) })
		},
	}
	command.Flags().StringVar(&transport, "transport", "", "only this `TRANSPORT`: stdio, http or sse")
	command.Flags().StringVar(&address, "url", "", "use the showcase that runs at `URL`")
	return command
}

// printCapabilities numbers each reason once, under the grid.
func (c *workbenchCommands) printCapabilities(grid suite.Grid) {
	rows, notes := [][]string{{"CAPABILITY"}, {""}}, []string{}
	for _, cell := range grid.Cells {
		if cell.Capability == grid.Cells[0].Capability {
			rows[0], rows[1] = append(rows[0], strings.ToUpper(cell.Transport)), append(rows[1], cell.Era)
		}
		if rows[len(rows)-1][0] != cell.Capability {
			rows = append(rows, []string{cell.Capability})
		}
		mark := diagnose.Status(cell.Status).Symbol()
		if cell.Detail != "" {
			if !slices.Contains(notes, cell.Detail) {
				notes = append(notes, cell.Detail)
			}
			mark += fmt.Sprintf(" (%d)", slices.Index(notes, cell.Detail)+1)
		}
		rows[len(rows)-1] = append(rows[len(rows)-1], mark)
	}
	c.table(rows)
	c.line("")
	for i, note := range notes {
		c.line("(%d) %s", i+1, note)
	}
	c.line("\n%s", map[bool]string{true: "Every capability that applies works.", false: "The cells with ✗ failed."}[grid.OK])
}
