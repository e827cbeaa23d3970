package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"mcpdesk/app"
)

func (run *invocation) configCommand() *cobra.Command {
	var show bool
	command := &cobra.Command{
		Use: "config [KEY [VALUE]]", Short: "Show or change this app's settings", Args: cobra.MaximumNArgs(2),
		Long: "Show or change this app's settings.\n" +
			"For a key or a password, the VALUE - reads it from stdin, and generate makes a random one.",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				return run.configure(command.Context(), args[0], args[1:], show)
			}
			settings, err := run.settings(show)
			if err != nil {
				return err
			}
			settings.AuthMode, _ = run.app.AuthMode(command.Context()) // blank if the server cannot say
			return run.result(settings, true, func() { run.printSettings(settings) })
		},
	}
	command.Flags().BoolVar(&show, "show", false, "print secrets too")
	return command
}

func (run *invocation) settings(withSecrets bool) (app.Settings, error) {
	settings, err := run.app.Settings()
	if !withSecrets {
		settings = settings.Masked()
	}
	return settings, err
}

// configure shows one setting, after changing it if there is a value.
func (run *invocation) configure(ctx context.Context, key string, values []string, show bool) error {
	setting, err := app.FindSetting(key)
	ok := true
	if err == nil && len(values) > 0 {
		ok, err = run.change(ctx, setting, values[0])
	}
	if err != nil {
		return err
	}
	settings, err := run.settings(show)
	if err == nil && setting.Key == app.AuthModeKey {
		settings.AuthMode, err = run.app.AuthMode(ctx)
	}
	if err != nil {
		return err
	}
	value := setting.Value(settings)
	return run.result(struct {
		Key   string `json:"key"`
		Value any    `json:"value"`
	}{setting.Key, value}, ok, func() { run.line("%v", value) })
}

func (run *invocation) change(ctx context.Context, setting app.Setting, value string) (ok bool, err error) {
	if setting.Secret && value == "-" {
		if value, err = run.readSecret(setting.Title); err != nil {
			return false, err
		}
	}
	remark, err := run.app.Set(ctx, setting.Key, value)
	if err == nil && remark != "" {
		run.remark("%s", remark)
	}
	if err != nil || setting.Key != app.ProjectKey && setting.Key != app.AutoConnectKey {
		return true, err
	}
	connected, err := run.app.AutoConnect(ctx)
	if len(connected.Files) > 0 {
		run.remark("Auto-connect: %s", connected.Summary())
	}
	return connected.OK, err
}

func (run *invocation) readSecret(title string) (string, error) {
	if !run.interactive {
		secret, err := io.ReadAll(io.LimitReader(run.in, 4<<10))
		return strings.TrimPrefix(string(secret), "\ufeff"), err
	}
	fmt.Fprint(run.err, title, ": ")
	defer fmt.Fprintln(run.err)
	secret, err := term.ReadPassword(int(os.Stdin.Fd()))
	return string(secret), err
}

func (run *invocation) printSettings(settings app.Settings) {
	rows := [][]string{{"KEY", "VALUE", "MEANING"}}
	for _, setting := range app.SettingTable {
		rows = append(rows, []string{setting.Key, cmp.Or(fmt.Sprint(setting.Value(settings)), "-"), setting.Help})
	}
	run.table(rows)
}
