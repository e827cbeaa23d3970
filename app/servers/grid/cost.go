package grid

import (
	"mcpdesk/app/toolbook"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
)

// addCosts takes the entries in the order of the row's cells.
func (r *Row) addCosts(remembered toolbook.Record, entries []ideconfig.Entry) {
	if len(remembered.Lists) == 0 {
		return
	}
	for i, entry := range entries {
		list, isKnown := remembered.ListOf(entry, entries)
		if !isKnown {
			continue
		}
		cost := new(toolbook.TotalOf(list.Tools, entry.Options))
		r.Entries[i].Cost = cost
		if r.Cost == nil || cost.Tokens > r.Cost.Tokens {
			r.Cost = cost
		}
	}
}

func (g *Grid) addUpColumns() {
	for i := range g.Editors {
		column := &g.Editors[i]
		for _, row := range g.Servers {
			cell, found := row.In(column.ID)
			switch {
			case !found || !cell.Enabled:
			case cell.Cost == nil:
				column.Uncounted++
			default:
				column.Cost = column.Cost.Plus(*cell.Cost)
			}
		}
		editor, _ := ideconfig.EditorByID(column.ID) // a column is made from an editor
		if warning := diagnose.CheckToolTotal(editor, column.Cost.Tools); warning != nil {
			column.TooManyTools = warning.Detail + " " + warning.Next
		}
	}
}
