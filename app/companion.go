package app

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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
	return extensionJob{
		args: []string{"--install-extension", path, "--force"}, done: "installed",
		byHand: `In the editor, run "Extensions: Install from VSIX" and choose ` + path + ".",
	}.run(ctx, program, editors.ExtensionHosts)
}

// UninstallCompanion takes the extension out of each editor that has it. With a program, it uses only that.
func (a *App) UninstallCompanion(ctx context.Context, program string) (operate.Trial, error) {
	defer a.changed()
	have := a.providersIn(nil).Companion
	if len(have) == 0 && program == "" {
		return operate.Trial{OK: true, Summary: "No editor has the companion."}, nil
	}
	hosts := slices.DeleteFunc(slices.Clone(editors.ExtensionHosts), func(host editors.ExtensionHost) bool { return !slices.Contains(have, host.Name) })
	return extensionJob{
		args: []string{"--uninstall-extension", assets.CompanionID}, done: "uninstalled",
		doneAlready: "is not installed", // the editor leaves the folder until its next start
		byHand:      "In the editor's Extensions view, find " + assets.CompanionID + " and press Uninstall.",
	}.run(ctx, program, hosts)
}

// extensionJob is something for an editor's command line to do with the companion.
type extensionJob struct {
	args         []string
	done, byHand string
	doneAlready  string // the editor's words for a failure that is none
}

func (j extensionJob) run(ctx context.Context, program string, hosts []editors.ExtensionHost) (operate.Trial, error) {
	if program != "" {
		hosts = []editors.ExtensionHost{{Name: program, Program: program}}
	}
	trial := operate.Trial{OK: true, Summary: "The companion is " + j.done + ". Reload any window that is open."}
	for _, host := range hosts {
		found, err := exec.LookPath(host.Program)
		if err != nil && host.MacApp != "" {
			found, err = exec.LookPath(filepath.Join("/Applications", host.MacApp+".app", "Contents/Resources/app/bin", host.Program))
		}
		if err != nil {
			continue
		}
		step := operate.Step{Name: host.Name, Status: diagnose.Pass, Detail: "It was " + j.done + " with " + found + "."}
		if err := j.runWith(ctx, found); err != nil {
			step.Status, step.Detail, step.Next = diagnose.Fail, err.Error(), j.byHand
			trial.OK, trial.Summary = false, "The companion could not be "+j.done+" in "+host.Name+"."
		}
		trial.Steps = append(trial.Steps, step)
	}
	if len(trial.Steps) == 0 {
		return trial, fmt.Errorf("no editor's command, such as %s, was found. %s", cmp.Or(program, "code"), j.byHand)
	}
	return trial, ctx.Err()
}

func (j extensionJob) runWith(ctx context.Context, program string) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, program, j.args...)
	command.WaitDelay = time.Second
	if output, err := command.CombinedOutput(); err != nil && (j.doneAlready == "" || !strings.Contains(string(output), j.doneAlready)) {
		return fmt.Errorf("%s failed (%w): %.500s", program, err, strings.Join(strings.Fields(string(output)), " "))
	}
	return nil
}
