package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcpdesk/app/form"
	"mcpdesk/app/usage"
	"mcpdesk/app/workbench"
	"mcpdesk/runtime/client"
)

// offerFlags are those that a server's resources and its prompts share.
type offerFlags struct {
	callFlags
	complete string
}

func (c *workbenchCommands) addOfferFlags(command *cobra.Command, f *offerFlags) {
	c.addSelectorFlags(command, &f.selector, &f.tracing)
	f.outcome.addTo(command)
	command.Flags().StringVar(&f.complete, "complete", "", "list the server's suggestions for the argument `NAME`, instead")
	command.Flags().DurationVar(&f.timeout, "timeout", defaultCallTimeout, "cancel the request after this `TIME`")
	command.MarkFlagsMutuallyExclusive("complete", "save")
}

func (c *workbenchCommands) resourcesCommand() *cobra.Command {
	var f offerFlags
	var follow bool
	command := &cobra.Command{
		Use: "resources SERVER [URI | TEMPLATE NAME=VALUE...]", Short: "List any server's resources, or read one",
		Long: "List a server's resources and templates, or read one. SERVER is an entry's name or a URL;\n" +
			"leave it out after --url or before -- COMMAND.",
		Example: "  mcpdesk resources showcase demo://about\n" +
			"  mcpdesk resources showcase 'demo://greeting/{name}' name=World\n" +
			"  mcpdesk resources showcase demo://live/stats --follow",
		RunE: func(command *cobra.Command, args []string) error {
			args = takeServer(command, args, &f.selector)
			switch {
			case f.selector.IsZero():
				return usage.Errorf("name the server: see `mcpdesk resources --help`")
			case len(args) == 0 && (follow || f.complete != "" || f.outcome.save != ""):
				return usage.Errorf("give the resource's URI, or a template")
			case len(args) == 0:
				return c.listResources(command.Context(), f)
			case follow:
				return c.followResource(command.Context(), args, f)
			}
			find := func(*workbench.Session) (workbench.Item, error) { return resourceNamed(args[0]), nil }
			return c.useItem(command.Context(), f, args[1:], find, nil)
		},
	}
	c.addOfferFlags(command, &f)
	command.Flags().BoolVar(&follow, "follow", false, "subscribe, and print the resource again at each change, until Ctrl+C")
	command.MarkFlagsMutuallyExclusive("follow", "complete")
	command.MarkFlagsMutuallyExclusive("follow", "save")
	return command
}

// resourceNamed need not be listed, as a link or a template may lead to it.
func resourceNamed(name string) workbench.Item {
	if strings.Contains(name, "{") {
		return workbench.ResourceItem(client.Resource{Template: name})
	}
	return workbench.ResourceItem(client.Resource{URI: strings.TrimSpace(name)})
}

type resourcesOutput struct {
	Resources []client.Resource `json:"resources"`
	Templates []client.Resource `json:"resourceTemplates"`
}

func (c *workbenchCommands) listResources(ctx context.Context, f offerFlags) error {
	session, err := c.openSession(ctx, f.selector, workbench.Callbacks{Tracing: f.tracing})
	if err != nil {
		return err
	}
	defer session.Close()
	listed, err := session.Resources(ctx)
	if err != nil {
		return err
	}
	output := resourcesOutput{Resources: []client.Resource{}, Templates: []client.Resource{}}
	rows := [][]string{{"URI OR TEMPLATE", "TYPE", "DESCRIPTION"}}
	for _, resource := range listed {
		if resource.Template == "" {
			output.Resources = append(output.Resources, resource)
		} else {
			output.Templates = append(output.Templates, resource)
		}
		item := workbench.ResourceItem(resource)
		about := firstSentence(cmp.Or(item.Description, item.Title))
		rows = append(rows, []string{item.Name, cmp.Or(resource.MIMEType, "-"), fmt.Sprintf("%.100s", about)})
	}
	return c.result(output, true, func() { c.tableOr(rows, "The server lists no resources.") })
}

// tableOr takes rows with their heading.
func (c *workbenchCommands) tableOr(rows [][]string, ifEmpty string) {
	if len(rows) == 1 {
		c.line("%s", ifEmpty)
		return
	}
	c.table(rows)
}

func (c *workbenchCommands) requestFor(item workbench.Item, words []string) (workbench.Request, error) {
	if len(words) > 0 && len(item.Form()) == 0 {
		return workbench.Request{}, usage.Errorf("%s takes no arguments", item.Name)
	}
	arguments, err := c.readArguments(item.Form(), words)
	return workbench.Request{Item: item, Arguments: arguments}, err
}

// useItem runs the item that find gives, or completes one of its arguments. then, which may be nil, gets a good outcome.
func (c *workbenchCommands) useItem(
	ctx context.Context, f offerFlags, words []string,
	find func(*workbench.Session) (workbench.Item, error), then func(workbench.Outcome) error,
) error {
	if f.complete != "" {
		return c.completeItem(ctx, f, words, find)
	}
	return c.request(ctx, f.callFlags, func(session *workbench.Session) (workbench.Outcome, error) {
		item, err := find(session)
		if err != nil {
			return workbench.Outcome{}, err
		}
		request, err := c.requestFor(item, words)
		if err != nil {
			return workbench.Outcome{}, err
		}
		outcome, err := doWithin(ctx, f.timeout, session, request)
		if err == nil && then != nil {
			err = then(outcome)
		}
		return outcome, err
	})
}

type suggestionsOutput struct {
	Values []string `json:"values"`
}

func (c *workbenchCommands) completeItem(
	ctx context.Context, f offerFlags, words []string, find func(*workbench.Session) (workbench.Item, error),
) error {
	values, err := readAssignments(words)
	if err != nil {
		return err
	}
	session, err := c.openSession(ctx, f.selector, workbench.Callbacks{Tracing: f.tracing})
	if err != nil {
		return err
	}
	defer session.Close()
	item, err := find(session)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(item.Form(), func(field form.Field) bool { return field.Name == f.complete }) {
		return usage.Errorf("%s has no argument %q", item.Name, f.complete)
	}
	suggestions, err := session.Complete(ctx, item, f.complete, values)
	if err != nil {
		return err
	}
	if len(suggestions) == 0 {
		c.remark("The server suggests nothing.")
	}
	return c.result(suggestionsOutput{Values: append([]string{}, suggestions...)}, true, func() {
		for _, suggestion := range suggestions {
			c.line("%s", oneLine(suggestion))
		}
	})
}

func (c *workbenchCommands) followResource(ctx context.Context, args []string, f offerFlags) error {
	request, err := c.requestFor(resourceNamed(args[0]), args[1:])
	if err != nil {
		return err
	}
	uri, err := request.URI()
	if err != nil {
		return usage.Wrap(err)
	}
	session, err := c.openSession(ctx, f.selector, c.callbacksFor(f.callFlags))
	if err != nil {
		return err
	}
	defer session.Close()
	return session.Follow(ctx, uri, func() error {
		outcome, err := doWithin(ctx, f.timeout, session, request)
		if err != nil {
			return err
		}
		return c.callResult(outcome, f.outcome)
	})
}
