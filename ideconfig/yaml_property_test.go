package ideconfig

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"pgregory.net/rapid"

	"mcpdesk/ideconfig/editors"
)

// yamlAuthor writes YAML in one of the ways that people do. Its lines end in \n until the file is done.
type yamlAuthor struct {
	author
	listIndent string
}

func (a yamlAuthor) comment() string { return a.pick("", "", "  # desk: é", " # - [") }

func (a yamlAuthor) gap(margin string) string {
	return a.pick("", "", "", "\n", margin+"# mine\n", "# desk:\n")
}

// value is what follows the colon of a key at the margin.
func (a yamlAuthor) value(margin string) string {
	inner := margin + a.indent
	switch a.pick("scalar", "scalar", "list", "mapping", "literal", "lines") {
	case "list":
		return a.comment() + "\n" + margin + a.listIndent + "- a" + a.comment() + "\n" + margin + a.listIndent + "- 'b: c'\n"
	case "mapping":
		return a.comment() + "\n" + a.gap(inner) + inner + "desk: 1.50\n"
	case "literal":
		return " |-\n" + inner + "desk:\n\n" + inner + "# no comment\n"
	case "lines":
		return " [\n" + inner + "a, # first\n" + inner + "\"b]\"\n" + inner + "]\n"
	}
	return " " + a.pick("no", "1.0", `"C:\\dir # x"`, "'it''s'", "日本 a#b", "http://host:1/x", "{a: [1, 2]}", "[]") + a.comment() + "\n"
}

func (a yamlAuthor) servers(dialect editors.Dialect) string {
	names := []string{"first", "Desk"}[:rapid.IntRange(0, 2).Draw(a.t, "servers")]
	isList := dialect.Format == editors.YAMLList
	switch {
	case len(names) == 0 && isList:
		return a.pick("", " []") + a.comment() + "\n"
	case len(names) == 0:
		return a.pick("", " {}") + a.comment() + "\n"
	}
	text := a.comment() + "\n"
	for _, name := range names {
		margin := a.indent + a.indent
		head := a.indent + name + ":" + a.comment() + "\n" + margin
		if isList {
			head, margin = a.listIndent+"- ", a.listIndent+"  "
		}
		text += a.gap(a.indent) + head + "name: " + name + "\n" + margin + "note:" + a.value(margin)
	}
	return text
}

func (a yamlAuthor) file(dialect editors.Dialect) string {
	members := []string{"model:" + a.value(""), `"other key":` + a.value("")}
	if a.pick("", "root", "root") != "" {
		members = append(members, dialect.Root+":"+a.servers(dialect))
	}
	text := a.pick("", "\ufeff") + a.pick("", "---\n", "# mine\n")
	for _, member := range rapid.Permutation(members).Draw(a.t, "order") {
		text += member + a.gap("")
	}
	return strings.ReplaceAll(strings.TrimSuffix(text, a.pick("", "\n")), "\n", a.newline)
}

// yamlMeaning reads a file without the package's own code, and takes the entry called desk apart from the rest.
func yamlMeaning(t fataler, text, root string) (rest map[string]any, desk map[string]any) {
	check(t, yaml.Unmarshal([]byte(strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")), &rest))
	switch servers := rest[root].(type) {
	case map[string]any:
		desk, _ = servers["desk"].(map[string]any)
		delete(servers, "desk")
	case []any:
		rest[root] = slices.DeleteFunc(servers, func(item any) bool {
			server, _ := item.(map[string]any)
			if server["name"] == "desk" {
				desk = server
			}
			return server["name"] == "desk"
		})
	}
	if slices.Contains([]string{"<nil>", "[]", "map[]"}, fmt.Sprint(rest[root])) {
		delete(rest, root)
	}
	return rest, desk
}

// misreadTexts would be another value, or no YAML at all, without quotes.
var misreadTexts = []string{
	"no", "On", "1.0", "0x1F", "1e3", "007", "12:30", "2026-01-01", "null", "~", "", " a ", "a: b", "a #b", "#", "a:", "- a", "-", "*a", "&a",
	"!a", "[a]", "{a}", "a, b", "|", ">", "%a", "@a/b", "'", `"`, `C:\new`, "a\nb", "\t", "é\u2028", "<<", "---", "-y", ".inf",
}

func TestYAMLEditsKeepEveryOtherByte(t *testing.T) {
	homes := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		a := yamlAuthor{author: author{t: t}}
		a.newline, a.indent = a.pick("\n", "\r\n"), a.pick("  ", "    ")
		a.listIndent = a.pick("", a.indent)
		home, err := os.MkdirTemp(homes, "")
		check(t, err)
		b := newBench(t, home, a.pick("goose", "continue"))
		dialect := b.file.Dialect()
		original := a.file(dialect)
		b.write(original)

		text := a.pick(misreadTexts...)
		server := Server{Name: "desk", Command: "/opt/mcp desk/é", Args: []string{text, "serve"}, Env: map[string]string{"ON": text}}
		b.put(server)
		added := b.text()
		withoutEmptyRoot := strings.NewReplacer(dialect.Root+": {}", dialect.Root+":", dialect.Root+": []", dialect.Root+":").Replace(original)
		if !isOneInsertion(withoutEmptyRoot, added) {
			t.Fatalf("more than our entry changed:\n%q\n%q", original, added)
		}
		if a.newline == "\r\n" && strings.Count(added, "\n") != strings.Count(added, "\r\n") {
			t.Fatalf("the line ends are now mixed: %q", added)
		}
		if _, desk := yamlMeaning(t, added, dialect.Root); !reflect.DeepEqual(desk["args"], []any{text, "serve"}) {
			t.Fatalf("%q was written as %q", text, added)
		}
		if action := b.put(server).Action(); action != "none" {
			t.Fatalf("registering twice made an %s", action)
		}

		b.put(httpServer)
		before, _ := yamlMeaning(t, original, dialect.Root)
		after, desk := yamlMeaning(t, b.text(), dialect.Root)
		if desk[dialect.URLKey] != httpServer.URL || desk[commandKey(dialect)] != nil || !reflect.DeepEqual(before, after) {
			t.Fatalf("%q became %q", original, b.text())
		}

		b.undo()
		b.want(added)
		check(t, b.apply(b.history.PlanRemove(b.file, "desk")).Err)
		b.want(original)
	})
}

func FuzzSplicingYAML(f *testing.F) {
	for _, seed := range []string{
		"", "# mine", "{}", "a: |+\n  x\n\n", "servers: {a: 1, desk: [2]}", "x: &x {a: 1}\nservers:\n  b: *x\n", "%YAML 1.1\n---\n? a\n: b\n", "a: 1\n...\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, original []byte) {
		before, err := parse(original, editors.YAML)
		if err != nil {
			return
		}
		with, err := before.set(map[string]any{"cmd": "no"}, "servers", "desk")
		if err != nil {
			return
		}
		if got := textOf(with.Get("servers", "desk", "cmd")); got != "no" {
			t.Fatalf("%q became %q", original, with.Bytes())
		}
		if _, err := with.remove("servers", "desk"); err != nil && !before.Get("servers").Exists() {
			t.Fatalf("%q cannot lose the entry: %v", with.Bytes(), err)
		}
	})
}
