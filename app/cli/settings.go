package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app/tickets"
	"mcpdesk/app/tickets/operate"
	"mcpdesk/ideconfig/jsonc"
)

const maxExportBytes = 1 << 20

func (c *operatorCommands) settingsCommand() *cobra.Command {
	set := c.command("set NAME=VALUE...", "Change settings. If one value is refused, none is changed", cobra.MinimumNArgs(1), c.changeSettings)
	set.Example = "  mcpdesk settings set authMode=write rateLimit.limit=30 audit=on\n" +
		"  mcpdesk settings set toolGates.close_ticket=off toolAuthOverrides.run_query=on\n" +
		"  mcpdesk settings set toolScopeOverrides.add_comment=pii"
	return c.group(
		c.command("settings", "Show or change a server's auth mode, limits and tool gates", cobra.NoArgs, c.showSettings),
		set,
		c.command("export", "Print the settings as JSON, without users, keys or the broker", cobra.NoArgs, c.exportSettings),
		c.command("import FILE", "Restore exported settings; - reads stdin", cobra.ExactArgs(1), c.importSettings),
		c.command("test", "Prove admin access, by adding and deleting a temporary user and key", cobra.NoArgs, c.selfTest),
	)
}

func (c *operatorCommands) showSettings(ctx context.Context, server *tickets.Operator, _ []string) error {
	return c.settingsResult(server.Settings(ctx))
}

func (c *operatorCommands) changeSettings(ctx context.Context, server *tickets.Operator, args []string) error {
	values, err := parseAssignments(args)
	if err != nil {
		return err
	}
	return c.settingsResult(server.Set(ctx, values))
}

func (c *operatorCommands) exportSettings(ctx context.Context, server *tickets.Operator, _ []string) error {
	exported, err := server.Export(ctx)
	if err != nil {
		return err
	}
	c.json = true
	return c.result(exported, true, nil)
}

func (c *operatorCommands) importSettings(ctx context.Context, server *tickets.Operator, args []string) error {
	exported, err := c.readExport(args[0])
	if err != nil {
		return err
	}
	imported, err := server.Import(ctx, exported)
	if len(imported.Skipped) > 0 {
		c.remark("Skipped: %s. An import leaves the broker alone: set it with `mcpdesk events mqtt`.",
			strings.Join(imported.Skipped, ", "))
	}
	return c.settingsResult(imported.Settings, err)
}

func (c *operatorCommands) readExport(path string) (json.RawMessage, error) {
	text, err := c.readText(path, maxExportBytes)
	if err != nil {
		return nil, errors.New(err.Error()) // a failed action here, not wrong usage
	}
	document, err := parseExport(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w. Give what `mcpdesk settings export` printed", path, err)
	}
	var exported json.RawMessage
	err = document.Get().Decode(&exported)
	return exported, err
}

func parseExport(text string) (*jsonc.Document, error) {
	if len(text) > maxExportBytes {
		return nil, fmt.Errorf("it exceeds the limit of %d MiB", maxExportBytes>>20)
	}
	return jsonc.Parse([]byte(text))
}

func (c *operatorCommands) selfTest(ctx context.Context, server *tickets.Operator, _ []string) error {
	return c.checklistResult(server.SelfTest(ctx))
}

func (c *operatorCommands) settingsResult(settings operate.Settings, err error) error {
	if err != nil {
		return err
	}
	return c.result(settings, true, func() { c.table(settingsRows(settings)) })
}

func settingsRows(settings operate.Settings) [][]string {
	rows := [][]string{
		{"SETTING", "VALUE"},
		{"authMode", settings.AuthMode},
		{"rateLimit.enabled", fmt.Sprint(settings.RateLimit.Enabled)},
		{"rateLimit.limit", fmt.Sprint(settings.RateLimit.Limit)},
		{"rateLimit.windowMs", fmt.Sprint(settings.RateLimit.WindowMs)},
		{"audit", fmt.Sprint(settings.Audit)},
		{"uiAuth", fmt.Sprint(settings.UIAuth)},
		{"protocols.sse", fmt.Sprint(settings.Protocols.SSE)},
		{"events", cmp.Or(strings.Join(settings.Events, ","), "-")},
	}
	rows = append(rows, rowsByTool("toolGates", settings.ToolGates)...)
	rows = append(rows, rowsByTool("toolAuthOverrides", settings.ToolAuthOverrides)...)
	return append(rows, rowsByTool("toolScopeOverrides", settings.ToolScopeOverrides)...)
}

func rowsByTool[Value any](setting string, byTool map[string]Value) [][]string {
	var rows [][]string
	for _, tool := range slices.Sorted(maps.Keys(byTool)) {
		rows = append(rows, []string{setting + "." + tool, fmt.Sprint(byTool[tool])})
	}
	return rows
}
