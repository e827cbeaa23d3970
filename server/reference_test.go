package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/google/jsonschema-go/jsonschema"
)

var update = flag.Bool("update", false, "write the tool reference and the snapshots, instead of checking them")

func pin(t *testing.T, path, text string) {
	t.Helper()
	if *update {
		check(t, os.WriteFile(path, []byte(text), 0o644))
	}
	pinned, err := os.ReadFile(path)
	check(t, err)
	if string(pinned) != text {
		t.Errorf("If this change breaks no caller, run `make reference`.\n%s", udiff.Unified(path, "the server", string(pinned), text))
	}
}

func indented(t *testing.T, data []byte) string {
	var text bytes.Buffer
	check(t, json.Indent(&text, data, "", " "))
	return text.String() + "\n"
}

type listedTool struct {
	Name, Description         string
	InputSchema, OutputSchema *jsonschema.Schema
	Annotations               struct{ ReadOnlyHint, IdempotentHint, DestructiveHint bool }
}

// TestReference holds the manual's page of tools, and the snapshots of the schemas, to what the server serves.
func TestReference(t *testing.T) {
	t.Parallel()
	c := serve(t)
	listing := c.rpc("tools/list", "{}").Result
	pin(t, "testdata/tools.json", indented(t, listing))
	listed := decode[struct{ Tools []listedTool }](t, listing).Tools

	var page strings.Builder
	page.WriteString("# Tool reference\n\n`make reference` writes this page from the running server. Every result also has `ok` and `next`;\n" +
		"[server.md](server.md) has the shape of a failure, and which scopes are checked when.\n\n## Tools\n")
	type described struct {
		Name  string
		Scope string `json:"required_scope"`
	}
	for _, about := range decode[struct{ Tools []described }](t, []byte(c.must("describe_server", `{}`).text)).Tools {
		writeTool(&page, listed[slices.IndexFunc(listed, func(tool listedTool) bool { return tool.Name == about.Name })], about.Scope)
	}

	page.WriteString("\n## Query schemas\n\n| Schema | Holds | Fields | Filters |\n|---|---|---|---|\n")
	var schemas []string
	for _, item := range decode[struct{ Schemas []struct{ Name, Kind string } }](t, []byte(c.must("get_schema", `{}`).text)).Schemas {
		if item.Kind != "query" {
			continue
		}
		text := c.must("get_schema", fmt.Sprintf(`{"name":%q}`, item.Name)).text
		schemas = append(schemas, text)
		detail := decode[struct {
			Description     string
			Fields, Filters []string
		}](t, []byte(text))
		fmt.Fprintf(&page, "| `%s` | %s | %s | %s |\n", item.Name, detail.Description, codeList(detail.Fields), codeList(detail.Filters))
	}
	pin(t, "testdata/queries.json", indented(t, []byte("["+strings.Join(schemas, ",")+"]")))

	page.WriteString("\n## Resources and prompts\n\n| Name | Is | Gives |\n|---|---|---|\n")
	for _, list := range [][2]string{{"resources/list", "a resource"}, {"resources/templates/list", "a template"}, {"prompts/list", "a prompt"}} {
		type item struct{ Name, URI, URITemplate, Description string }
		all := decode[struct{ Resources, ResourceTemplates, Prompts []item }](t, c.rpc(list[0], "{}").Result)
		for _, one := range slices.Concat(all.Resources, all.ResourceTemplates, all.Prompts) {
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", cmp.Or(one.URI, one.URITemplate, one.Name), list[1], one.Description)
		}
	}
	pin(t, "../docs/tools.md", page.String())
}

func codeList(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return "`" + strings.Join(names, "`, `") + "`"
}

func writeTool(page *strings.Builder, tool listedTool, scope string) {
	effect := "adds something with each call"
	switch hints := tool.Annotations; {
	case hints.ReadOnlyHint:
		effect = "only reads"
	case hints.DestructiveHint:
		effect = "replaces or removes something"
	case hints.IdempotentHint:
		effect = "is safe to repeat"
	}
	results := slices.DeleteFunc(slices.Sorted(maps.Keys(tool.OutputSchema.Properties)), func(name string) bool {
		return slices.Contains([]string{"ok", "next", "error", "denied", "principal", "retry_after_seconds"}, name) || name == "status" && tool.Name != "create_ticket"
	})
	fmt.Fprintf(page, "\n### `%s`\n\n%s\n\nScope: `%s`. It %s. Result: %s.\n", tool.Name, tool.Description, scope, effect, codeList(results))
	if len(tool.InputSchema.Properties) > 0 {
		page.WriteString("\n| Argument | Type | Meaning |\n|---|---|---|\n")
		writeArguments(page, "", tool.InputSchema)
	}
}

func writeArguments(page *strings.Builder, prefix string, schema *jsonschema.Schema) {
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		argument := schema.Properties[name]
		if len(argument.Properties) > 0 {
			writeArguments(page, prefix+name+".", argument)
			continue
		}
		kind := argument.Type + strings.Join(argument.Types, " or ")
		if argument.Enum != nil {
			kind = strings.ReplaceAll(strings.Trim(fmt.Sprint(argument.Enum), "[]"), " ", ", ")
		}
		if slices.Contains(schema.Required, name) {
			kind += "; required"
		}
		fmt.Fprintf(page, "| `%s%s` | %s | %s |\n", prefix, name, kind, argument.Description)
	}
}
