package cli

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mcpdesk/app/internal/apptest"
	"mcpdesk/app/state"
	"mcpdesk/ideconfig/editors"
)

var update = flag.Bool("update", false, "write the generated parts of the manual, instead of checking them")

const (
	generatedStart = "<!-- `make reference` writes what follows. -->\n"
	generatedEnd   = "<!-- End of what `make reference` writes. -->\n"
)

// pinPart holds the generated part of a page to a text.
func pinPart(t *testing.T, page, text string) {
	t.Helper()
	path := "../../docs/" + page
	pinned, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(string(pinned), generatedStart)
	_, after, isMarked := strings.Cut(rest, generatedEnd)
	wanted := before + generatedStart + "\n" + text + "\n" + generatedEnd + after
	switch {
	case !isMarked:
		t.Errorf("%s has no generated part", page)
	case *update:
		if err := os.WriteFile(path, []byte(wanted), 0o644); err != nil {
			t.Error(err)
		}
	case wanted != string(pinned):
		t.Errorf("Run `make reference`.\n%s", udiff.Unified(page, "the program", string(pinned), wanted))
	}
}

func tableRow(cells ...string) string {
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(cell, "|", `\|`)
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

func tableHead(titles ...string) string {
	return tableRow(titles...) + strings.Repeat("|---", len(titles)) + "|\n"
}

func inCode(texts ...string) string {
	texts = slices.DeleteFunc(texts, func(text string) bool { return text == "" })
	if len(texts) == 0 {
		return "none"
	}
	return "`" + strings.Join(texts, "`, `") + "`"
}

func TestReferenceOfCommands(t *testing.T) {
	root := CommandTree()
	var page strings.Builder
	page.WriteString("## Flags of every command\n\n" + flagTable(root.PersistentFlags()))
	page.WriteString("\nMany commands also take these two:\n\n" + flagTable(sharedFlags()))
	for _, group := range root.Groups() {
		fmt.Fprintf(&page, "\n## %s\n", strings.TrimSuffix(group.Title, ":"))
		for _, command := range root.Commands() {
			if command.GroupID == group.ID {
				writeCommand(&page, command)
			}
		}
	}
	pinPart(t, "commands.md", page.String())
}

func writeCommand(page *strings.Builder, command *cobra.Command) {
	if command.Hidden {
		return
	}
	usage := strings.TrimSuffix(command.UseLine(), " [flags]")
	fmt.Fprintf(page, "\n### %s\n\n```text\n%s\n```\n\n", strings.TrimPrefix(command.CommandPath(), "mcpdesk "), usage)
	for line := range strings.Lines(cmp.Or(command.Long, command.Short+".") + "\n") {
		if item, isListed := strings.CutPrefix(line, "  "); isListed {
			name, meaning, _ := strings.Cut(item, " ")
			line = "- `" + name + "`: " + strings.TrimLeft(meaning, " ")
		}
		page.WriteString(line)
	}
	if command.Example != "" {
		fmt.Fprintf(page, "\n```text\n%s\n```\n", strings.TrimSpace(strings.ReplaceAll(command.Example, "\n  ", "\n")))
	}
	var shared []string
	own := pflag.NewFlagSet("own", pflag.ContinueOnError)
	command.LocalFlags().VisitAll(func(each *pflag.Flag) {
		if usual := sharedFlags().Lookup(each.Name); usual != nil && usual.Usage == each.Usage {
			shared = append(shared, "`--"+each.Name+"`")
		} else {
			own.AddFlag(each)
		}
	})
	if own.HasAvailableFlags() {
		page.WriteString("\n" + flagTable(own))
	}
	if shared != nil {
		page.WriteString("\nIt takes " + strings.Join(shared, " and ") + ".\n")
	}
	for _, inner := range command.Commands() {
		writeCommand(page, inner)
	}
}

// sharedFlags are those that the page explains only once.
func sharedFlags() *pflag.FlagSet {
	usual := (&manageCommands{}).enableCommand().Flags()
	shared := pflag.NewFlagSet("shared", pflag.ContinueOnError)
	shared.AddFlag(usual.Lookup("editor"))
	shared.AddFlag(usual.Lookup("dry-run"))
	return shared
}

func flagTable(flags *pflag.FlagSet) string {
	table := tableHead("Flag", "Meaning")
	flags.VisitAll(func(each *pflag.Flag) {
		if each.Hidden {
			return
		}
		value, meaning := pflag.UnquoteUsage(each)
		names := []string{strings.TrimSpace("--" + each.Name + " " + value)}
		if each.Shorthand != "" {
			names = append(names, "-"+each.Shorthand)
		}
		if !slices.Contains([]string{"", "false", "0", "0s", "[]"}, each.DefValue) {
			meaning += " (default: " + each.DefValue + ")"
		}
		table += tableRow(inCode(names...), meaning)
	})
	return table
}

func TestReferenceOfSettings(t *testing.T) {
	user := apptest.NewUser(t)
	defaults, err := user.Settings.Read()
	user.Check(err)
	defaults.AuthMode = state.AuthOff // which a new store has
	table := tableHead("Key", "Default", "Meaning")
	for _, setting := range state.SettingTable {
		meaning := setting.Help
		if setting.Choices != nil {
			meaning += " It is one of " + inCode(slices.Clone(setting.Choices)...) + "."
		}
		table += tableRow(inCode(setting.Key), inCode(fmt.Sprint(setting.Value(defaults))), meaning)
	}
	pinPart(t, "settings.md", table)
}

func TestReferenceOfEditors(t *testing.T) {
	table := tableHead("ID", "Editor", "User-level file", "Project file")
	for _, editor := range editors.All {
		var userFiles, projectFiles []string
		for _, file := range editor.UserFiles {
			if !file.Rare && !slices.Contains(userFiles, usualPath(file)) {
				userFiles = append(userFiles, usualPath(file))
			}
		}
		if editor.ProjectFile != nil {
			projectFiles = append(projectFiles, usualPath(*editor.ProjectFile))
		}
		table += tableRow(inCode(editor.ID), editor.Name, inCode(userFiles...), inCode(projectFiles...))
	}
	table += "\n" + tableHead("Editor", "The servers are under", "An HTTP entry has", "Key that hides tools")
	for _, editor := range editors.All {
		dialect := editor.UserFiles[0].Dialect
		table += tableRow(editor.Name, inCode(dialect.Root), describeHTTPEntry(dialect), inCode(dialect.DenyKey))
	}
	pinPart(t, "editors.md", table)
}

func usualPath(file editors.File) string {
	return strings.NewReplacer("$HOME", "~", "?", "").Replace(string(file.Paths[len(file.Paths)-1]))
}

func describeHTTPEntry(dialect editors.Dialect) string {
	if dialect.StdioOnly {
		return "a command that runs `mcpdesk connect`"
	}
	var kind, headers string
	if dialect.HTTPType != "" {
		kind = "type: " + dialect.HTTPType
	}
	if dialect.HeadersUnder != "" || dialect.HeadersKey != "" {
		headers = strings.TrimPrefix(dialect.HeadersUnder+"."+cmp.Or(dialect.HeadersKey, "headers"), ".")
	}
	return inCode(kind, dialect.URLKey, headers)
}
