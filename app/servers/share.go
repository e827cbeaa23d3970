package servers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mcpdesk/app/edits"
	"mcpdesk/app/internal/plaintext"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/redact"
)

const importLabel = "import"

// mostImported is far more servers than any team has.
const mostImported = 1000

// Export is one portable file of servers, with no secret in it.
type Export struct {
	ideconfig.Export
	Names []string
	// Remark says which servers were left out, and which differ between editors.
	Remark string
}

// Export takes the named servers, or all. Of one that differs between editors it takes the first entry that works.
func (s Service) Export(scope edits.Scope, names ...string) (Export, error) {
	found, err := s.readRegistered(scope)
	if err != nil {
		return Export{}, err
	}
	chosen, err := found.choose(names)
	if err != nil {
		return Export{}, err
	}
	entries, remark := copiable(chosen, func(entry ideconfig.Entry) string {
		if entry.IsMCPDesksOwn() {
			return "it is MCP Desk's own, which registers itself on each machine"
		}
		return ""
	})
	if len(entries) == 0 {
		return Export{}, errors.New(plaintext.Sentences("There is no server to export.", remark))
	}
	export := Export{Export: s.Home.Host.Export(entries), Remark: plaintext.Sentences(remark, s.remarkOnChoices(chosen))}
	for _, config := range found.configs {
		if config.Err != nil {
			export.Remark = plaintext.Sentences(export.Remark, "The servers of one file are missing: "+config.Err.Error())
		}
	}
	for _, entry := range entries {
		export.Names = append(export.Names, entry.Name)
	}
	return export, nil
}

func (s Service) remarkOnChoices(chosen []Server) (remark string) {
	for _, server := range chosen {
		taken := server.Preferred()
		differs := func(other ideconfig.Entry) bool {
			return len(s.Home.Host.MeaningOf(taken).Differences(s.Home.Host.MeaningOf(other))) > 0
		}
		if slices.ContainsFunc(server.Usable(), differs) {
			choice := fmt.Sprintf("%s differs between editors, and this is %s's.", server.Name, taken.File.Editor.Name)
			remark = plaintext.Sentences(remark, choice, "Choose another with --editor.")
		}
	}
	return remark
}

// PlanImport plans to add each server of a file from Export, or of any editor's. Its Question shows every command.
func (s Service) PlanImport(ctx context.Context, wanted Addition) (*edits.Edit, error) {
	entries, err := pastedEntries(ideconfig.ReadSnippet, wanted.Snippet, "", mostImported)
	if err != nil {
		return nil, err
	}
	var secrets []string
	for i, entry := range entries {
		if err := checkServerName(entry.Name); err != nil {
			return nil, err
		}
		secrets = append(secrets, wanted.secretsFor(entry)...)
		entries[i] = entry.WithValues(wanted.Values)
	}
	edit, err := s.planPlacing(ctx, importLabel, entries, wanted.Scope, BySignIn)
	if err != nil {
		return nil, err
	}
	edit.Secrets = append(edit.Secrets, secrets...)
	edit.Question = edit.Secrets.HideKnown(ShowLaunches(entries)) + "Add them?"
	var unset []string
	for _, blank := range s.Home.Host.Blanks(entries) {
		if blank.IsVariable {
			unset = append(unset, blank.Name)
		}
	}
	if len(unset) > 0 {
		edit.Remark = "These have no value yet: " + strings.Join(unset, ", ") +
			". Set them where your editors start, or import again with --env NAME=VALUE."
	}
	return edit, nil
}

// ShowLaunches is for a question. It has the variables and headers too, as one of those can run code or send a secret away.
func ShowLaunches(entries []ideconfig.Entry) string {
	var question strings.Builder
	question.WriteString("Your editors will run or call:\n")
	for _, entry := range entries {
		fmt.Fprintf(&question, "  %s: %s\n", entry.Name, entry.Summary())
		for _, value := range slices.Concat(ShownValues(entry.Env), ShownValues(entry.Headers)) {
			fmt.Fprintf(&question, "      %s = %s\n", value.Name, strings.Join(strings.Fields(value.Text), " "))
		}
	}
	return question.String()
}

// ShownValue is a variable or a header, with a mask in place of a secret.
type ShownValue struct {
	Name string `json:"name"`
	Text string `json:"value"`
}

// ShownValues sorts them by name.
func ShownValues(values map[string]string) (shown []ShownValue) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		text := values[name]
		if redact.HoldsKey(name, text) || len(ideconfig.KeyNamesIn(text)) > 0 {
			text = redact.Mask
		}
		shown = append(shown, ShownValue{Name: name, Text: text})
	}
	return shown
}

// Blanks lists the values that a pasted or imported server leaves to its user. Addition.Values fills them in.
func (s Service) Blanks(wanted Addition) ([]ideconfig.Blank, error) {
	entries, err := s.entriesOf(wanted, mostImported)
	for i := range entries {
		err = cmp.Or(err, wanted.completing(&entries[i]))
	}
	return s.Home.Host.Blanks(entries), err
}
