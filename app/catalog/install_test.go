package catalog_test

import (
	"fmt"
	"strings"
	"testing"

	"mcpdesk/app/catalog"
	"mcpdesk/app/catalog/registry/registrytest"
	"mcpdesk/app/edits"
	"mcpdesk/app/internal/apptest"
)

var pack = registrytest.Package

func positional(values ...string) string {
	var all []string
	for _, value := range values {
		all = append(all, fmt.Sprintf(`{"type": "positional", "value": %q}`, value))
	}
	return "[" + strings.Join(all, ",") + "]"
}

func TestARowGivesARightEntryOrAReason(t *testing.T) {
	const key = `"environmentVariables": [{"name": "KEY", "isRequired": true, "description": "From your account"}, {"name": "OPTIONAL"}]`
	remote := func(more string) string { return `"remotes": [{"type": "streamable-http", ` + more + `}]` }
	for row, want := range map[string]string{
		pack("npm", "@a/n", "1.2.0", key): "npx -y @a/n@1.2.0 map[KEY:given]",
		pack("npm", "n", "1.2.0", `"runtimeArguments": `+positional("--yes", "n@latest", "serve")):                  "npx -y n@1.2.0 serve",
		pack("pypi", "n_m", "0.3", `"runtimeArguments": `+positional("--from", "N-M[cli]", "n-server")):             "uvx --from n_m[cli]==0.3 n-server",
		pack("nuget", "N.Mcp", "2.0.0", `"packageArguments": `+positional("start")):                                 "dnx N.Mcp@2.0.0 --yes -- start",
		pack("oci", "r.test/n:v1", "", `"runtimeArguments": `+positional("run", "-i", "-e", "A={KEY}", "r.test/n")): "run -i --rm -e A r.test/n:v1 map[A:given]",
		pack("npm", "n", "1.0.0", `"packageArguments": [{"type": "named", "name": "port", "default": 80}, {"type": "named", "name": "--x"},
			{"type": "named", "name": "--stdio"}, {"type": "positional", "valueHint": "KEY", "isRequired": true}]`): "npx -y n@1.0.0 --port 80 --stdio given",
		remote(`"url": "https://n.invalid/{KEY}", "headers": [{"name": "X-A", "value": "App {KEY}"}]`): "https://n.invalid/given map[X-A:App given]",
		pack("cargo", "n", "1.0.0", "") + "," + remote(`"url": "https://n.invalid"`):                   "https://n.invalid",

		pack("npm", "n", "latest", ""):                                          "names no single version",
		pack("npm", "n", "^1.0.0", ""):                                          "names no single version",
		pack("oci", "r.test/n", "", ""):                                         "names no single version",
		pack("npm", "--package=other", "1.0.0", ""):                             "no name of a package",
		pack("npm", "n", "1.0.0", `"runtimeArguments": `+positional("other")):   "before the package",
		pack("npm", "n", "1.0.0", `"registryBaseUrl": "https://packages.test"`): "would not look for it",
		pack("npm", "n", "1.0.0", `"transport": {"type": "sse"}`):               "start it yourself",
		pack("mcpb", "https://n.invalid/n.mcpb", "", ""):                        "no SHA-256",
		remote(`"url": "https://n.invalid/?k=${env:AWS_SECRET}"`):               "would fill in from your machine",
		remote(`"url": "file:///etc/passwd"`):                                   "no server's address",
		`"version": "1.0.0"`:                                                    "no package and no address",
	} {
		s := newShopper(t)
		s.Publish("io.github.a/mcp-notes", "active", row)
		values := map[string]string{}
		if strings.Contains(row, "KEY") {
			values["key"] = "given"
		}
		got := "an error: "
		if _, err := s.install(catalog.Source{Text: "io.github.a/mcp-notes"}, catalog.Installation{Values: values}); err != nil {
			got += err.Error()
		} else {
			got = s.notesEntry()
		}
		isReason := !strings.ContainsAny(want, "@=/")
		if isReason && !strings.Contains(got, want) || !isReason && !strings.HasSuffix(got, want) {
			t.Errorf("%s\n got %s\nwant %s", row, got, want)
		}
	}
}

func TestASecretIsAskedForAndKeptFromSightAndFromProjects(t *testing.T) {
	s := newShopper(t)
	s.Publish("x/notes", "active", pack("npm", "n", "1.0.0", `"environmentVariables": [{"name": "ACCESS", "isRequired": true, "isSecret": true,
		"description": "From your account"}], "packageArguments": [{"type": "named", "name": "--who", "isSecret": true}]`))
	source, values := catalog.Source{Text: "notes"}, map[string]string{"ACCESS": "plainword", "who": "somebody"}
	if _, err := s.install(source, catalog.Installation{}); err == nil || !strings.Contains(err.Error(), "ACCESS: From your account") {
		t.Errorf("got %v", err)
	}
	shown, err := s.install(source, catalog.Installation{Values: values})
	s.Check(err)
	if !strings.Contains(shown, "npx -y n@1.0.0 --who ***") || strings.Contains(shown, "plainword") || strings.Contains(shown, "somebody") {
		t.Errorf("the user is shown %s", shown)
	}
	s.Write("project/README", "")
	_, err = s.install(source, catalog.Installation{Scope: edits.Scope{Project: s.Path("project"), Editors: []string{"cursor"}}, Values: values})
	if text := s.Read("project/" + apptest.CursorFile); err != nil || !strings.Contains(text, "${env:ACCESS}") || strings.Contains(text, "somebody") {
		t.Errorf("got %v, and %s", err, text)
	}

	s.Publish("x/notes", "deleted", pack("npm", "n", "1.0.0", ""))
	if _, err := s.install(source, catalog.Installation{}); err == nil || !strings.Contains(err.Error(), "withdrawn") {
		t.Errorf("a server that was withdrawn since the last refresh gives %v", err)
	}
}

func TestUpdatesAreFoundInTheEntriesAndChangeOnlyTheVersion(t *testing.T) {
	s := newShopper(t)
	const file = `{"mcpServers": { // mine
		"old": {"command": "npx", "args": ["-y", "n@1.9.0", "--dir", "n"], "env": {"API_KEY": "opensesame"}},
		"image": {"command": "podman", "args": ["run", "-i", "acme/i:1.0"]}, "stable": {"command": "uvx", "args": ["p==1.0"]},
		"gone": {"url": "https://gone.invalid/mcp"}, "loose": {"command": "npx", "args": ["n"]}, "own": {"command": "./server"}}}`
	s.Write(apptest.CursorFile, file)
	s.Publish("x/n", "active", pack("npm", "n", "1.10.0", ""))
	s.Publish("x/i", "deprecated", pack("oci", "docker.io/acme/i:1.1", "", ""))
	s.Publish("x/p", "active", pack("pypi", "p", "2.0rc1", ""))
	gone := `"remotes": [{"type": "sse", "url": "https://gone.invalid/mcp"}]`
	s.Publish("x/gone", "active", gone)
	s.search("", false)
	s.Publish("x/gone", "deleted", gone)
	s.Apply(s.Servers.PlanMoveKeys(t.Context(), edits.Scope{}, "old"))

	found, err := s.Catalog.FindUpdates(t.Context(), edits.Scope{}, catalog.Refreshing{Wanted: true})
	want := "[{old x/n 1.9.0 1.10.0 outdated  [Cursor]} {image x/i 1.0 1.1 deprecated  [Cursor]} {gone x/gone   deleted  [Cursor]}] [loose own] <nil>"
	if got := fmt.Sprint(found.Updates, found.Unknown, err); got != want {
		t.Errorf("got %s", got)
	}
	for _, name := range []string{"old", "image", "stable"} {
		s.Apply(s.Catalog.PlanUpdate(t.Context(), edits.Scope{}, name, catalog.Refreshing{}))
	}
	s.Apply(s.Servers.PlanRestoreKeys(t.Context(), edits.Scope{}, "old"))
	if got := s.Read(apptest.CursorFile); got != strings.NewReplacer("1.9.0", "1.10.0", "i:1.0", "i:1.1").Replace(file) {
		t.Errorf("got %s", got)
	}
}
