package cli

import (
	"context"

	"github.com/spf13/cobra"

	"mcpdesk/app/release"
	"mcpdesk/assets"
)

// versionCommands name this build, and look for a newer one.
type versionCommands struct {
	*terminal
	releases release.Checker
}

type versionOutput struct {
	Version string `json:"version"`
	Build   string `json:"build"`
}

func (c *versionCommands) versionCommand() *cobra.Command {
	var check bool
	command := &cobra.Command{
		Use: "version", Short: "Show the version and the build", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if check {
				return c.checkForNewer(command.Context())
			}
			output := versionOutput{Version: assets.Version, Build: assets.ThisBuild().String()}
			return c.result(output, true, func() { c.line("mcpdesk version %s\n%s", output.Version, output.Build) })
		},
	}
	if c.releases.IsOffered() {
		command.Flags().BoolVar(&check, "check", false, "ask whether a newer version has been released")
	}
	return command
}

func (c *versionCommands) checkForNewer(ctx context.Context) error {
	result, err := c.releases.Check(ctx)
	if err != nil {
		return err
	}
	return c.result(result, true, func() {
		c.line("%s", result.Summary())
		if result.IsNewer && result.Page != "" {
			c.line("Download it from %s", result.Page)
		}
	})
}
