package bridge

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

	"mcpdesk/app/checklist"
	"mcpdesk/app/state"
	"mcpdesk/assets"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig/editors"
)

// Companion installs and removes the editor extension through which the bridge runs other extensions' tools.
type Companion struct {
	Home      state.Home
	Providers Directory
}

// InstalledIn names the editors that have it.
func (c Companion) InstalledIn() []string { return c.Providers.listExtensions().Companion }

// Install uses the command line of VS Code and of each fork that has one. With a program, it uses only that.
func (c Companion) Install(ctx context.Context, program string) (checklist.Report, error) {
	defer c.Home.Changed.Send()
	path := c.Home.Path("mcpdesk-companion.vsix")
	if err := c.pack(path); err != nil {
		return checklist.Report{}, err
	}
	job := extensionJob{
		args:   []string{"--install-extension", path, "--force"},
		done:   "installed",
		byHand: `In the editor, run "Extensions: Install from VSIX" and choose ` + path + ".",
	}
	return job.run(ctx, program, editors.ExtensionHosts)
}

func (c Companion) pack(path string) error {
	packed, err := assets.Companion(string(windowFolderOf(c.Home)))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(c.Home.Dir, 0o700); err != nil {
		return err
	}
	return atomicwriter.WriteFile(path, packed, 0o600)
}

// Uninstall takes the extension out of each editor that has it. With a program, it uses only that.
func (c Companion) Uninstall(ctx context.Context, program string) (checklist.Report, error) {
	defer c.Home.Changed.Send()
	holders := c.InstalledIn()
	if len(holders) == 0 && program == "" {
		return checklist.Report{OK: true, Summary: "No editor has the companion."}, nil
	}
	hosts := slices.DeleteFunc(slices.Clone(editors.ExtensionHosts), func(host editors.ExtensionHost) bool {
		return !slices.Contains(holders, host.Name)
	})
	job := extensionJob{
		args:        []string{"--uninstall-extension", assets.CompanionID},
		done:        "uninstalled",
		doneAlready: "is not installed", // the editor leaves the folder until its next start
		byHand:      "In the editor's Extensions view, find " + assets.CompanionID + " and press Uninstall.",
	}
	return job.run(ctx, program, hosts)
}

// extensionJob is something for an editor's command line to do with the companion.
type extensionJob struct {
	args         []string
	done, byHand string
	doneAlready  string // the editor's words for a failure that is none
}

func (j extensionJob) run(ctx context.Context, program string, hosts []editors.ExtensionHost) (checklist.Report, error) {
	if program != "" {
		hosts = []editors.ExtensionHost{{Name: program, Program: program}}
	}
	report := checklist.Report{OK: true, Summary: "The companion is " + j.done + ". Reload any window that is open."}
	for _, host := range hosts {
		found, err := exec.LookPath(host.Program)
		if err != nil && host.MacApp != "" {
			found, err = exec.LookPath(filepath.Join("/Applications", host.MacApp+".app", "Contents/Resources/app/bin", host.Program))
		}
		if err != nil {
			continue
		}
		step := checklist.Step{Name: host.Name, Status: diagnose.Pass, Detail: "It was " + j.done + " with " + found + "."}
		if err := j.runWith(ctx, found); err != nil {
			step.Status, step.Detail, step.Next = diagnose.Fail, err.Error(), j.byHand
			report.OK, report.Summary = false, "The companion could not be "+j.done+" in "+host.Name+"."
		}
		report.Steps = append(report.Steps, step)
	}
	if len(report.Steps) == 0 {
		return report, fmt.Errorf("no editor's command, such as %s, was found. %s", cmp.Or(program, "code"), j.byHand)
	}
	return report, ctx.Err()
}

func (j extensionJob) runWith(ctx context.Context, program string) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, program, j.args...)
	command.WaitDelay = time.Second
	output, err := command.CombinedOutput()
	wasDoneAlready := j.doneAlready != "" && strings.Contains(string(output), j.doneAlready)
	if err != nil && !wasDoneAlready {
		return fmt.Errorf("%s failed (%w): %.500s", program, err, strings.Join(strings.Fields(string(output)), " "))
	}
	return nil
}
