package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"mcpdesk/app"
)

func (run *invocation) configCommand() *cobra.Command {
	return &cobra.Command{
		Use: "config [KEY [VALUE]]", Short: "Show or change this app's settings", Args: cobra.MaximumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 2 {
				if err := run.app.Set(args[0], args[1]); err != nil {
					return err
				}
			}
			settings, err := run.app.Settings()
			if err != nil {
				return err
			}
			if len(args) == 0 {
				return run.result(settings, true, func() { run.printSettings(settings) })
			}
			setting, err := app.FindSetting(args[0])
			if err != nil {
				return err
			}
			connected := app.EditReport{OK: true}
			if len(args) == 2 && (setting.Key == app.ProjectKey || setting.Key == app.AutoConnectKey) {
				if connected, err = run.app.AutoConnect(command.Context()); err != nil {
					return err
				}
				if len(connected.Files) > 0 {
					run.remark("Auto-connect: %s", connected.Summary())
				}
			}
			value := setting.Value(settings)
			return run.result(struct {
				Key   string `json:"key"`
				Value any    `json:"value"`
			}{setting.Key, value}, connected.OK, func() { run.line("%v", value) })
		},
	}
}

func (run *invocation) printSettings(settings app.Settings) {
	rows := [][]string{{"KEY", "VALUE", "MEANING"}}
	for _, setting := range app.SettingTable {
		rows = append(rows, []string{setting.Key, cmp.Or(fmt.Sprint(setting.Value(settings)), "-"), setting.Help})
	}
	run.table(rows)
}
