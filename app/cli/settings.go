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

func (c *operatorCommands) settingsCommand() *cobra.Command {
	set := c.operates("set NAME=VALUE...", "Change settings, all or none", cobra.MinimumNArgs(1), func(ctx context.Context, server *tickets.Operator, args []string) error {
		typed, err := assignments(args)
		if err != nil {
			return err
		}
		return c.settingsResult(server.Set(ctx, typed))
	})
	set.Example = "  mcpdesk settings set authMode=write rateLimit.limit=30 audit=on\n" +
		"  mcpdesk settings set toolGates.close_ticket=off toolAuthOverrides.run_query=on\n" +
		"  mcpdesk settings set toolScopeOverrides.add_comment=pii"
	return c.operateGroup(
		c.operates("settings", "Show or change a server's auth mode, limits and tool gates", cobra.NoArgs, func(ctx context.Context, server *tickets.Operator, _ []string) error {
			return c.settingsResult(server.Settings(ctx))
		}), set,
		c.operates("export", "Print the settings as JSON, without users, keys or the broker", cobra.NoArgs, func(ctx context.Context, server *tickets.Operator, _ []string) error {
			exported, err := server.Export(ctx)
			if err != nil {
				return err
			}
			c.json = true
			return c.result(exported, true, nil)
		}),
		c.operates("import FILE", "Restore exported settings; - reads stdin", cobra.ExactArgs(1), func(ctx context.Context, server *tickets.Operator, args []string) error {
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
		}),
		c.operates("test", "Prove admin access, by adding and deleting a temporary user and key", cobra.NoArgs, func(ctx context.Context, server *tickets.Operator, _ []string) error {
			return c.checklistResult(server.SelfTest(ctx))
		}))
}

func (c *operatorCommands) readExport(path string) (exported json.RawMessage, _ error) {
	const most = 1 << 20
	data, err := c.readText(path, most)
	if err != nil {
		return nil, errors.New(err.Error()) // a failed action here, not wrong usage
	}
	if len(data) > most {
		err = fmt.Errorf("it exceeds the limit of %d MiB", most>>20)
	}
	var document *jsonc.Document
	if err == nil {
		document, err = jsonc.Parse([]byte(data))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w. Give what `mcpdesk settings export` printed", path, err)
	}
	err = document.Get().Decode(&exported)
	return exported, err
}

func (c *operatorCommands) settingsResult(settings operate.Settings, err error) error {
	if err != nil {
		return err
	}
	return c.result(settings, true, func() {
		rows := [][]string{{"SETTING", "VALUE"}}
		add := func(name string, value any) { rows = append(rows, []string{name, fmt.Sprint(value)}) }
		add("authMode", settings.AuthMode)
		add("rateLimit.enabled", settings.RateLimit.Enabled)
		add("rateLimit.limit", settings.RateLimit.Limit)
		add("rateLimit.windowMs", settings.RateLimit.WindowMs)
		add("audit", settings.Audit)
		add("uiAuth", settings.UIAuth)
		add("protocols.sse", settings.Protocols.SSE)
		add("events", cmp.Or(strings.Join(settings.Events, ","), "-"))
		addByTool(add, "toolGates", settings.ToolGates)
		addByTool(add, "toolAuthOverrides", settings.ToolAuthOverrides)
		addByTool(add, "toolScopeOverrides", settings.ToolScopeOverrides)
		c.table(rows)
	})
}

func addByTool[Value any](add func(string, any), name string, table map[string]Value) {
	for _, tool := range slices.Sorted(maps.Keys(table)) {
		add(name+"."+tool, table[tool])
	}
}
