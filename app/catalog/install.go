package catalog

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcpdesk/app/catalog/recipe"
	"mcpdesk/app/edits"
	"mcpdesk/app/internal/plaintext"
	"mcpdesk/app/servers"
	"mcpdesk/app/usage"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/redact"
)

// Installation is an offer, with what the user has chosen.
type Installation struct {
	edits.Scope
	Offer Offer
	// Name takes the place of the offer's.
	Name string
	// Values are by the names of the offer's needs. Any other is a further variable for the server's command.
	Values map[string]string
}

// IsForProject reports whether the entries go to a project's files, which get a variable in place of each secret.
func (i Installation) IsForProject() bool { return strings.TrimSpace(i.Project) != "" }

// PlanInstall plans the server's entries. Its Question shows the whole command, and must be agreed to.
func (s Service) PlanInstall(ctx context.Context, wanted Installation) (*edits.Edit, error) {
	var secrets, variables []string
	entry, err := wanted.entry(func(need recipe.Need, value string) string {
		if wanted.IsForProject() && !redact.IsOnlyVariables(cmp.Or(value, "none")) {
			variables = append(variables, ideconfig.VariableName(need.Name))
			return "${" + ideconfig.VariableName(need.Name) + "}"
		}
		if !redact.IsOnlyVariables(value) {
			secrets = append(secrets, value)
		}
		return value
	})
	if err != nil {
		return nil, err
	}
	host := s.Home.NewShell(ctx).Host
	entry.Command = installedProgram(host, entry.Command)
	edit, err := s.Servers.PlanNew(ctx, entry, wanted.Scope)
	if err != nil {
		return nil, err
	}
	edit.Secrets, edit.SaveSetting = secrets, wanted.Offer.unpack

	remarks := slices.Concat(wanted.Offer.Remarks, []string{wanted.Offer.Missing})
	if len(variables) > 0 {
		toSet := strings.Join(slices.Compact(variables), ", ")
		remarks = append(remarks, "A secret is never written into a project's file, so set "+toSet+" where your editors start.")
	}
	if wanted.Offer.unpack != nil && wanted.IsForProject() {
		remarks = append(remarks, "The bundle is unpacked in your own folder, so the project's entry works only for you.")
	}
	shown := fmt.Sprintf("%s comes from %s.\n%s", entry.Name, wanted.Offer.Origin, servers.ShowLaunches([]ideconfig.Entry{entry}))
	edit.Question = edit.Secrets.HideKnown(shown) + strings.TrimLeft(plaintext.Sentences(remarks...)+"\nInstall it?", "\n")
	return edit, nil
}

func (i Installation) entry(secret func(recipe.Need, string) string) (ideconfig.Entry, error) {
	form := &recipe.Form{Values: i.Values, Secret: secret}
	entry, err := i.Offer.recipe(form)
	switch {
	case err != nil:
		return entry, err
	case form.Fault != nil:
		return entry, usage.Wrap(form.Fault)
	case len(form.Missing) > 0:
		return entry, usage.Errorf("it needs these values, each as --env NAME=VALUE, where a VALUE of - is read from stdin:\n%s", DescribeNeeds(form.Missing))
	}
	entry.Name = cmp.Or(strings.TrimSpace(i.Name), i.Offer.Name)
	var further servers.Spec
	for _, name := range form.Unused() {
		if entry.Command == "" {
			return entry, usage.Errorf("it takes no value named %s. It takes:\n%s", name, cmp.Or(DescribeNeeds(form.Needs), "  none"))
		}
		further.Env = append(further.Env, name+"="+i.Values[name])
	}
	if entry.Command == "docker" && len(entry.Args) > 0 && entry.Args[0] == "run" {
		for _, name := range form.Unused() {
			entry.Args = slices.Insert(entry.Args, 1, "-e", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(entry.Headers)) { // which checks them
		further.Headers = append(further.Headers, name+": "+entry.Headers[name])
	}
	return entry, further.AddTo(&entry)
}

// DescribeNeeds has a line for each.
func DescribeNeeds(needs []recipe.Need) string {
	var lines []string
	for _, need := range needs {
		lines = append(lines, "  "+need.Describe())
	}
	return strings.Join(lines, "\n")
}

// Unanswered lists the offer's needs that have no value yet. For a project it leaves the secrets out.
func (i Installation) Unanswered() (needs []recipe.Need) {
	form := recipe.Form{Values: i.Values}
	for _, need := range i.Offer.Needs {
		if form.Given(need.Name) == "" && (!need.Secret || !i.IsForProject()) {
			needs = append(needs, need)
		}
	}
	return needs
}
