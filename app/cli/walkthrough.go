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
		Use: "walkthrough", Short: "Try each feature of the protocol on the built-in showcase server", Args: cobra.NoArgs,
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

func (c *workbenchCommands) printCapabilities(grid suite.Grid) {
	rows, notes := capabilityRows(grid.Cells)
	c.table(append(capabilityHeader(grid.Cells), rows...))
	c.line("")
	for i, note := range notes {
		c.line("(%d) %s", i+1, note)
	}
	if grid.OK {
		c.line("\nEvery capability that applies works.")
	} else {
		c.line("\nThe cells with ✗ failed.")
	}
}

// capabilityHeader is two rows: each column's transport, and its era.
func capabilityHeader(cells []suite.Cell) [][]string {
	transports := []string{"CAPABILITY"}
	eras := []string{""}
	for _, cell := range cells {
		if cell.Capability == cells[0].Capability {
			transports = append(transports, strings.ToUpper(cell.Transport))
			eras = append(eras, cell.Era)
		}
	}
	return [][]string{transports, eras}
}

// capabilityRows numbers each reason once, as a footnote.
func capabilityRows(cells []suite.Cell) (rows [][]string, notes []string) {
	for i, cell := range cells {
		if i == 0 || cell.Capability != cells[i-1].Capability {
			rows = append(rows, []string{cell.Capability})
		}
		mark := diagnose.Status(cell.Status).Symbol()
		if cell.Detail != "" {
			if !slices.Contains(notes, cell.Detail) {
				notes = append(notes, cell.Detail)
			}
			mark += fmt.Sprintf(" (%d)", slices.Index(notes, cell.Detail)+1)
		}
		last := len(rows) - 1
		rows[last] = append(rows[last], mark)
	}
	return rows, notes
}
