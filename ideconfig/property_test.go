package ideconfig

import (
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "200", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil { // the command line is parsed later, and outranks these
			panic(err)
		}
	}
	m.Run()
}

// author writes JSONC in one of the ways that people do.
type author struct {
	t               *rapid.T
	newline, indent string
}

func (a author) pick(choices ...string) string { return rapid.SampledFrom(choices).Draw(a.t, "pick") }

func (a author) trivia() string {
	lineComment := `// "desk": {}, é` + a.newline
	if a.newline == "" {
		lineComment = ""
	}
	return a.pick("", "", "", " ", `/* }, " */`, "/*"+a.newline+"*/ ", lineComment)
}

func (a author) container(open, shut string, depth int, items []string) string {
	text := open + a.trivia()
	for i, item := range items {
		text += a.newline + strings.Repeat(a.indent, depth+1) + a.trivia() + item + a.trivia()
		if i < len(items)-1 || a.pick("", ",") == "," {
			text += "," + a.trivia()
		}
	}
	return text + a.pick("", a.newline+strings.Repeat(a.indent, depth)) + shut
}

func (a author) member(name, value string) string {
	return `"` + name + `"` + a.trivia() + ":" + a.trivia() + value
}

func (a author) members(depth int, names ...string) (members []string) {
	for _, name := range names[:rapid.IntRange(0, len(names)).Draw(a.t, "members")] {
		members = append(members, a.member(name, a.value(depth+1)))
	}
	return members
}

func (a author) value(depth int) string {
	switch kind := a.pick("scalar", "object", "array"); {
	case depth < 4 && kind == "object":
		return a.container("{", "}", depth, a.members(depth, "desk", "servers"))
	case depth < 4 && kind == "array":
		return a.container("[", "]", depth, []string{a.value(depth + 1)})
	}
	return a.pick("1.50", "null", `"http://host/*x*/"`, `"C:\\dir\\"`, `"\u00e9 日本 <&>"`)
}

func (a author) file(root string) string {
	members := a.members(0, "inputs", "desk")
	if a.pick("", "root", "root") != "" {
		members = append(members, a.member(root, a.container("{", "}", 1, a.members(1, "first", "Desk"))))
		members = rapid.Permutation(members).Draw(a.t, "order")
	}
	return a.pick("", "\ufeff") + a.trivia() + a.container("{", "}", 0, members) + a.trivia() + a.pick("", a.newline)
}

// meaning reads a file without the package's own parser.
func meaning(t *rapid.T, text string) map[string]any {
	plain, err := hujson.Standardize([]byte(strings.TrimPrefix(text, "\ufeff")))
	check(t, err)
	var value map[string]any
	check(t, json.Unmarshal(plain, &value))
	return value
}

// isOneInsertion reports whether after is before with text added in one place.
func isOneInsertion(before, after string) bool {
	same := 0
	for same < min(len(before), len(after)) && before[same] == after[same] {
		same++
	}
	return len(after) > len(before) && strings.HasSuffix(after, before[same:])
}

func TestEditsKeepEveryOtherByte(t *testing.T) {
	homes := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		a := author{t: t}
		if a.newline = a.pick("\n", "\r\n", ""); a.newline != "" {
			a.indent = a.pick("  ", "    ", "\t")
		}
		home, err := os.MkdirTemp(homes, "")
		check(t, err)
		b := newBench(t, home, a.pick("vscode", "cursor", "bob", "windsurf", "cline"))
		root := b.file.Dialect().Root
		original := a.file(root)
		b.write(original)

		b.put(stdioServer)
		added := b.text()
		if !isOneInsertion(original, added) {
			t.Fatalf("more than our entry changed:\n%q\n%q", original, added)
		}
		if strings.Contains(original, "\r\n") && strings.Count(added, "\n") != strings.Count(added, "\r\n") {
			t.Fatalf("the line ends are now mixed: %q", added)
		}
		if action := b.put(stdioServer).Action(); action != "none" {
			t.Fatalf("registering twice made an %s", action)
		}

		b.put(httpServer)
		before, after := meaning(t, original), meaning(t, b.text())
		servers := after[root].(map[string]any)
		if entry := servers["desk"].(map[string]any); entry[b.file.Dialect().URLKey] != httpServer.URL || entry["command"] != nil {
			t.Fatalf("the entry is %v", entry)
		}
		if delete(servers, "desk"); before[root] == nil {
			delete(after, root)
		}
		if !reflect.DeepEqual(before, after) {
			t.Fatalf("the rest of the file meant %v, and now means %v", before, after)
		}

		b.undo()
		b.want(added)
		check(t, b.apply(b.history.PlanRemove(b.file, "desk")).Err)
		b.want(original)
		b.undo()
		b.want(added)
		b.undo()
		b.want(original)
	})
}
