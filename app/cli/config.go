package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"mcpdesk/app/state"
	"mcpdesk/app/tickets"
)

// configCommands show and change the app's own settings.
type configCommands struct {
	*terminal
	settings     *state.Store
	configurator *tickets.Configurator
	registrar    *tickets.Registrar
}

func (c *configCommands) configCommand() *cobra.Command {
	var show bool
	command := &cobra.Command{
		Use: "config [KEY [VALUE]]", Short: "Show or change this app's settings", Args: cobra.MaximumNArgs(2),
		Long: "Show or change this app's settings.\n" +
			"For a key or a password, the VALUE - reads it from stdin, and generate makes a random one.",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return c.listSettings(command.Context(), show)
			}
			return c.configure(command.Context(), args[0], args[1:], show)
		},
	}
	command.Flags().BoolVar(&show, "show", false, "print secrets too")
	return command
}

func (c *configCommands) readSettings(withSecrets bool) (state.Settings, error) {
	settings, err := c.settings.Read()
	if !withSecrets {
		settings = settings.Masked()
	}
	return settings, err
}

func (c *configCommands) listSettings(ctx context.Context, withSecrets bool) error {
	settings, err := c.readSettings(withSecrets)
	if err != nil {
		return err
	}
	settings.AuthMode, _ = c.configurator.AuthMode(ctx) // blank if the server cannot say
	return c.result(settings, true, func() { c.printSettings(settings) })
}

type settingOutput struct {
	Key   string `json:"key"`
	Value any    `json:"value"`
}

// configure shows one setting, after changing it if there is a value.
func (c *configCommands) configure(ctx context.Context, key string, values []string, withSecrets bool) error {
	setting, err := state.FindSetting(key)
	if err != nil {
		return err
	}
	ok := true
	if len(values) > 0 {
		ok, err = c.change(ctx, setting, values[0])
		if err != nil {
			return err
		}
	}
	value, err := c.readValue(ctx, setting, withSecrets)
	if err != nil {
		return err
	}
	return c.result(settingOutput{Key: setting.Key, Value: value}, ok, func() { c.line("%v", value) })
}

func (c *configCommands) readValue(ctx context.Context, setting state.Setting, withSecrets bool) (any, error) {
	settings, err := c.readSettings(withSecrets)
	if err != nil {
		return nil, err
	}
	if setting.Key == state.AuthModeKey {
		settings.AuthMode, err = c.configurator.AuthMode(ctx)
		if err != nil {
			return nil, err
		}
	}
	return setting.Value(settings), nil
}

// change is not ok if the setting was saved, and the auto-connect that followed failed.
func (c *configCommands) change(ctx context.Context, setting state.Setting, value string) (ok bool, err error) {
	if setting.Secret && value == "-" {
		value, err = c.readSecret(setting.Title)
		if err != nil {
			return false, err
		}
	}
	remark, err := c.configurator.Set(ctx, setting.Key, value)
	if err != nil {
		return false, err
	}
	if remark != "" {
		c.remark("%s", remark)
	}
	if setting.Key != state.ProjectKey && setting.Key != state.AutoConnectKey {
		return true, nil
	}
	connected, err := c.registrar.AutoConnect(ctx)
	if len(connected.Files) > 0 {
		c.remark("Auto-connect: %s", connected.Summary())
	}
	return connected.OK, err
}

func (c *configCommands) printSettings(settings state.Settings) {
	rows := [][]string{{"KEY", "VALUE", "MEANING"}}
	for _, setting := range state.SettingTable {
		rows = append(rows, []string{setting.Key, cmp.Or(fmt.Sprint(setting.Value(settings)), "-"), setting.Help})
	}
	c.table(rows)
}
