package app

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/moby/sys/atomicwriter"

	"mcpdesk/app/operate"
	"mcpdesk/assets"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig/editors"
)

// InstallCompanion installs the bridge's extension through the command line of VS Code and of each fork that has one.
// With a program, it uses only that.
func (a *App) InstallCompanion(ctx context.Context, program string) (operate.Trial, error) {
	defer a.changed()
	path := filepath.Join(a.home, "mcpdesk-companion.vsix")
	packed, err := assets.Companion(string(a.windows()))
	if err = cmp.Or(err, os.MkdirAll(a.home, 0o700)); err == nil {
		err = atomicwriter.WriteFile(path, packed, 0o600)
	}
	if err != nil {
		return operate.Trial{}, err
	}
	byHand := `In the editor, run "Extensions: Install from VSIX" and choose ` + path + "."
	hosts := editors.ExtensionHosts
	if program != "" {
		hosts = []editors.ExtensionHost{{Name: program, Program: program}}
	}
	trial := operate.Trial{OK: true, Summary: "The companion is installed. Reload any window that is open."}
	for _, host := range hosts {
		found, err := exec.LookPath(host.Program)
		if err != nil && host.MacApp != "" {
			found, err = exec.LookPath(filepath.Join("/Applications", host.MacApp+".app", "Contents/Resources/app/bin", host.Program))
		}
		if err != nil {
			continue
		}
		step := operate.Step{Name: host.Name, Status: diagnose.Pass, Detail: "Installed with " + found + "."}
		if err := installExtension(ctx, found, path); err != nil {
			step.Status, step.Detail, step.Next = diagnose.Fail, err.Error(), byHand
			trial.OK, trial.Summary = false, "The companion could not be installed in "+host.Name+"."
		}
		trial.Steps = append(trial.Steps, step)
	}
	if len(trial.Steps) == 0 {
		return trial, fmt.Errorf("no editor's command, such as %s, was found. %s", cmp.Or(program, "code"), byHand)
	}
	return trial, ctx.Err()
}

func installExtension(ctx context.Context, program, path string) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, program, "--install-extension", path, "--force")
	command.WaitDelay = time.Second
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s failed (%w): %.500s", program, err, strings.Join(strings.Fields(string(output)), " "))
	}
	return nil
}
