package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app/catalog"
	"mcpdesk/app/catalog/recipe"
	"mcpdesk/app/doctor"
	"mcpdesk/app/edits"
)

func (c *catalogCommands) installCommand() *cobra.Command {
	var source catalog.Source
	var wanted catalog.Installation
	var values []string
	command := &cobra.Command{
		Use: "install NAME|LINK|FILE.mcpb", Short: "Add a server from the registry, an install link or a bundle", Args: cobra.ExactArgs(1),
		Long: "Add a server to your editors, with its version pinned. It asks for the values that the server needs,\n" +
			"and shows the whole command before it writes. Nothing is run until an editor or a diagnosis starts it.",
		Example: "  mcpdesk install io.github.example/weather --env WEATHER_KEY=-\n  mcpdesk install ./notes.mcpb --dry-run",
	}
	flags := command.Flags()
	flags.StringArrayVar(&values, "env", nil, "give a value, as `NAME=VALUE`; a VALUE of - is read from stdin; repeatable")
	flags.StringVar(&wanted.Name, "name", "", "register it under this `NAME`")
	flags.StringVar(&source.Kind, "as", "", "install this `KIND` of package, if the server has several: npm, pypi, oci, nuget, mcpb or remote")
	flags.StringVar(&source.SHA256, "sha256", "", "refuse a bundle's file unless it has this `HASH`")
	c.runAsEdit(command, func(ctx context.Context, scope edits.Scope) (_ *edits.Edit, err error) {
		wanted.Scope, source.Text, source.Progress = scope, flags.Arg(0), c.refreshing(false).Progress
		if wanted.Values, err = c.givenValues(values); err != nil {
			return nil, err
		}
		if wanted.Offer, err = c.catalog.Find(ctx, source); err != nil {
			return nil, err
		}
		return c.planInstall(ctx, wanted)
	})
	install := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		err := install(command, args)
		if isDryRun, _ := flags.GetBool("dry-run"); err != nil || isDryRun {
			return err
		}
		return c.offerDiagnosis(command.Context(), cmp.Or(strings.TrimSpace(wanted.Name), wanted.Offer.Name), wanted.Scope)
	}
	return command
}

func (c *catalogCommands) planInstall(ctx context.Context, wanted catalog.Installation) (*edits.Edit, error) {
	var optional []recipe.Need
	for _, need := range wanted.Unanswered() {
		if !need.MustBeGiven() {
			optional = append(optional, need)
		} else if c.canAsk() && !c.yes {
			answer, err := c.askFor(ctx, need.Describe(), need.Secret)
			if err != nil {
				return nil, err
			}
			wanted.Values[need.Name] = answer
		}
	}
	edit, err := c.catalog.PlanInstall(ctx, wanted)
	if err != nil {
		return nil, err
	}
	if len(optional) > 0 {
		c.remark("It also takes these, each as --env NAME=VALUE:\n%s", catalog.DescribeNeeds(optional))
	}
	if c.yes { // the question is not put, and the command must be seen all the same
		c.remark("%s", strings.TrimSuffix(edit.Question, "\nInstall it?"))
	}
	return edit, nil
}

// offerDiagnosis starts the server only if a person agrees: --yes was for the installation.
func (c *catalogCommands) offerDiagnosis(ctx context.Context, name string, scope edits.Scope) error {
	if c.yes || c.json || !c.canAsk() || !c.confirm(ctx, "Start it now, to see that it works?") {
		c.remark("`mcpdesk diagnose %s` starts it, and says whether it works.", name)
		return nil
	}
	return c.doctor.diagnose(ctx, diagnoseFlags{Diagnosis: doctor.Diagnosis{Scope: scope, Names: []string{name}}})
}
