package cli

import (
	"context"
	"strings"

	"mcpdesk/app/toolbook"
	"mcpdesk/app/usage"
	"mcpdesk/app/workbench"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
)

type acceptedOutput struct {
	OK       bool              `json:"ok"`
	Accepted []toolbook.Change `json:"accepted"`
}

func (c *workbenchCommands) acceptChanges(ctx context.Context, args []string, selector workbench.Selector) error {
	if len(args) > 0 {
		return usage.Errorf("--accept takes all of a server's changes: leave the tool's name out")
	}
	accepted, err := c.workbench.AcceptChanges(ctx, selector)
	if err != nil {
		return err
	}
	output := acceptedOutput{OK: true, Accepted: append([]toolbook.Change{}, accepted...)}
	return c.result(output, true, func() {
		if len(accepted) == 0 {
			c.line("The tools of %s have not changed, so there is nothing to accept.", selector.Name)
			return
		}
		c.line("Accepted %s to the tools of %s.", diagnose.Counted(len(accepted), "change"), selector.Name)
		c.printChanges(accepted)
	})
}

func (c *workbenchCommands) printPendingChanges(changes []toolbook.Change) {
	if len(changes) == 0 {
		return
	}
	c.printChanges(changes)
	c.remark("\nThe tools are not as they were accepted. If you trust these changes, run this again with --accept.")
}

func (c *workbenchCommands) printChanges(changes []toolbook.Change) {
	for _, change := range changes {
		c.line("\nThe tool %q was %s (seen for %s):", change.Tool, change.Kind, strings.Join(change.Editors, ", "))
		c.block(change.Diff)
	}
}

// switchTools takes further names after --hide or --show for more tools of the same kind.
func (c *workbenchCommands) switchTools(
	ctx context.Context, more []string, selector workbench.Selector, switches ideconfig.ToolSwitches, dryRun bool,
) error {
	switch {
	case selector.Name == "":
		return usage.Errorf("name the server whose tools are to be switched, as in `mcpdesk tools github --hide delete_repository`")
	case len(more) > 0 && len(switches.Hide) > 0 && len(switches.Show) > 0:
		return usage.Errorf("put --hide or --show before %s", more[0])
	case len(switches.Hide) > 0:
		switches.Hide = append(switches.Hide, more...)
	default:
		switches.Show = append(switches.Show, more...)
	}
	name := c.workbench.Servers.SpellingOf(selector.Scope, selector.Name)
	edit, err := c.workbench.Servers.PlanToolSwitches(ctx, selector.Scope, name, switches)
	if err != nil {
		return err
	}
	edit.Remark = c.workbench.RemarkOnUnknownTools(name, switches.Hide)
	if dryRun {
		return c.preview(edit)
	}
	return c.apply(ctx, edit)
}
