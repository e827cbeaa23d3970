package cli

import (
	"context"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"mcpdesk/app/edits"
	"mcpdesk/app/traffic"
	"mcpdesk/app/usage"
)

// trafficCommands show what editors and their servers have exchanged.
type trafficCommands struct {
	workbenchCommands
	traffic *traffic.Service
}

type trafficFlags struct {
	filter                            traffic.Filter
	limit                             uint
	follow, stats, launches, clear    bool
	export, saveSuite, again, project string
}

func (c *trafficCommands) trafficCommand() *cobra.Command {
	var f trafficFlags
	command := &cobra.Command{
		Use: "traffic [NAME]", Short: "Show what editors and their servers have exchanged", Args: cobra.MaximumNArgs(1),
		Long: "Show the recorded messages of every watched server, or of one. Secrets were masked before they were stored.",
		Example: "  mcpdesk traffic memory --follow\n" +
			"  mcpdesk traffic --errors --editor cursor\n" +
			"  mcpdesk traffic memory --tool search_nodes --save-suite suite.yaml",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				f.filter.Server = c.workbench.Servers.SpellingOf(edits.Scope{Project: f.project}, args[0])
			}
			if takesAll := f.stats || f.export != ""; !takesAll || command.Flags().Changed("limit") {
				f.filter.Limit = int(f.limit)
			}
			if err := checkTrafficFlags(command, f); err != nil {
				return err
			}
			return c.run(command.Context(), f)
		},
	}
	flags := command.Flags()
	flags.BoolVarP(&f.follow, "follow", "f", false, "go on showing messages as they come; with --json, one on each line")
	flags.StringVar(&f.filter.Editor, "editor", "", "only what the editor with this `ID` exchanged")
	flags.StringVar(&f.filter.Tool, "tool", "", "only the calls of `TOOL`")
	flags.BoolVar(&f.filter.Errors, "errors", false, "only calls that failed, were refused or were never answered, and stray output")
	flags.StringVar(&f.filter.Search, "search", "", "only messages that hold `TEXT`, in any letter case")
	flags.UintVarP(&f.limit, "limit", "n", traffic.DefaultLimit, "only the newest `N`; 0 is all, as it is for --stats and --export")
	flags.BoolVar(&f.stats, "stats", false, "show each tool's calls, errors and latency")
	flags.BoolVar(&f.launches, "launches", false, "show how each server was started, and how it ended")
	flags.BoolVar(&f.clear, "clear", false, "delete the whole record")
	flags.StringVar(&f.export, "export", "", "write the messages and launches to `FILE`, as JSON")
	flags.StringVar(&f.saveSuite, "save-suite", "", "add the calls of tools to the suite in `FILE`")
	flags.StringVar(&f.again, "again", "", "run the recorded `CALL` again")
	flags.StringVar(&f.project, "project", "", "for --again, also look for the server in the project in `DIR`")
	command.MarkFlagsMutuallyExclusive("follow", "stats", "launches", "clear", "export", "save-suite", "again")
	for _, filter := range []string{"tool", "errors", "search"} {
		command.MarkFlagsMutuallyExclusive(filter, "launches", "clear", "again")
	}
	command.MarkFlagsMutuallyExclusive("editor", "clear", "again")
	command.MarkFlagsMutuallyExclusive("limit", "clear", "again")
	return command
}

func checkTrafficFlags(command *cobra.Command, f trafficFlags) error {
	if f.clear && f.filter.Server != "" {
		return usage.Errorf("--clear deletes every server's traffic: leave the name out")
	}
	return refuseEmpty(command, "export", "save-suite", "again")
}

func (c *trafficCommands) run(ctx context.Context, f trafficFlags) error {
	switch {
	case f.follow:
		return c.follow(ctx, f.filter)
	case f.stats:
		return c.showStats(f.filter)
	case f.launches:
		return c.showLaunches(f.filter)
	case f.clear:
		return c.clear()
	case f.export != "":
		return c.export(ctx, f.export, f.filter)
	case f.saveSuite != "":
		return c.saveSuite(f.saveSuite, f.filter)
	case f.again != "":
		return c.callAgain(ctx, f.again, f.project)
	}
	return c.showMessages(f.filter)
}

func (c *trafficCommands) clear() error {
	if err := c.traffic.Clear(); err != nil {
		return err
	}
	return c.done("The record of traffic is cleared.")
}

func (c *trafficCommands) export(ctx context.Context, path string, filter traffic.Filter) error {
	count, err := c.traffic.Export(ctx, path, filter)
	if err != nil {
		return err
	}
	return c.done("Wrote %s to %s. Read it before you share it: only secrets are masked.", english.Plural(count, "message", ""), path)
}

func (c *trafficCommands) saveSuite(path string, filter traffic.Filter) error {
	saved, err := c.workbench.SaveRecorded(path, filter)
	for _, remark := range saved.Remarks {
		c.remark("%s", remark)
	}
	if err != nil {
		return err
	}
	return c.result(saved, true, func() {
		c.line("Saved %s. Run the suite with `mcpdesk test %s`.", english.Plural(saved.Steps, "step", ""), path)
	})
}

func (c *trafficCommands) callAgain(ctx context.Context, name, project string) error {
	repeat, err := c.workbench.PrepareRepeat(ctx, name, project)
	if err != nil {
		return err
	}
	if repeat.Remark != "" {
		c.remark("%s", repeat.Remark)
	}
	session, err := repeat.Open(ctx, c.callbacksFor(callFlags{}))
	if err != nil {
		return err
	}
	defer session.Close()
	outcome, err := c.callTool(ctx, session, repeat.Tool, []string{string(repeat.Arguments)}, defaultCallTimeout)
	if err != nil {
		return err
	}
	return c.callResult(outcome, outcomeFlags{})
}
