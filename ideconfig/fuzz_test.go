package ideconfig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"mcpdesk/ideconfig/editors"
	"mcpdesk/ideconfig/jsonc"
)

func formatOf(isTOML bool) editors.Format {
	if isTOML {
		return editors.TOML
	}
	return editors.JSON
}

// othersIn is what a file means apart from our entry, read without the package's own parsers.
func othersIn(data []byte, isTOML bool) (others string, ours any, err error) {
	meant, data := map[string]any{}, bytes.TrimPrefix(data, bom)
	if isTOML {
		err = toml.Unmarshal(data, &meant)
	} else if data, err = hujson.Standardize(bytes.ReplaceAll(append(bytes.Clone(data), '\n'), []byte("\r"), []byte("\n"))); err == nil { // to an editor, a lone CR ends a comment
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		err = decoder.Decode(&meant)
	}
	servers, _ := meant["servers"].(map[string]any)
	ours = servers["desk"]
	if delete(servers, "desk"); len(servers) == 0 {
		delete(meant, "servers")
	}
	return fmt.Sprintf("%v", meant), ours, err // a NaN equals nothing, but prints the same
}

// spliceAndJudge writes an entry and takes it out again. Either may be refused, and neither may change anything else.
func spliceAndJudge(t *testing.T, original []byte, isTOML bool) {
	before, err := parse(original, formatOf(isTOML))
	if err != nil {
		return
	}
	entry := jsonc.Object{{Name: "command", Value: `C:\é "x"`}, {Name: "env", Value: jsonc.Object{{Name: "A", Value: "1"}}}}
	with, err := before.set(entry, "servers", "desk")
	if err != nil {
		if servers := before.Get("servers"); !isTOML && (!servers.Exists() || servers.IsObject()) {
			t.Fatalf("%q is refused: %v", original, err)
		}
		return
	}
	if !isTOML && !before.Get("servers", "desk").Exists() && !isOneInsertion(string(original), string(with.Bytes())) {
		t.Fatalf("%q became %q", original, with.Bytes())
	}
	want, _, err := othersIn(original, isTOML)
	if err != nil {
		want = "map[]" // a file of comments alone
	}
	got, ours, err := othersIn(with.Bytes(), isTOML)
	if err != nil || got != want || !reflect.DeepEqual(ours, map[string]any{"command": `C:\é "x"`, "env": map[string]any{"A": "1"}}) {
		t.Fatalf("%q became %q (%v)", original, with.Bytes(), err)
	}
	without, err := with.remove("servers", "desk")
	if err != nil {
		t.Fatalf("%q cannot lose the entry: %v", with.Bytes(), err)
	}
	if got, ours, err = othersIn(without.Bytes(), isTOML); err != nil || got != want || ours != nil {
		t.Fatalf("%q became %q (%v)", with.Bytes(), without.Bytes(), err)
	}
}

func FuzzSplicingJSON(f *testing.F) {
	for _, seed := range []string{
		"", "// mine", "//\r/*\n*/", "//\xf8", "//\u2028", "\ufeff{\r\n\t\"servers\": { /* a */ \"b\": [1,], }, // c\r\n}", `{"servers":{"desk":1,"x":{},"desk":{}},"inputs":null}`, `{"servers":1,"servers":{}}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, original []byte) { spliceAndJudge(t, original, false) })
}

func FuzzSplicingTOML(f *testing.F) {
	for _, seed := range []string{
		"", "\ufeff# mine\r\nmodel = 'x'\r\n[features]", "servers.a.b = '''\n[servers.desk]\n'''\n[[t]]\nk = [1,\n 2] # c\n",
		"[servers]\ndesk = {command = \"x\"}\n\"a b\".c = 1.5\n", "servers = {a = {}}\n", "[servers.desk] # old\nargs = []\n[other]\n[servers.'desk'.env]\nB = \"\"\"\\\"\"\"\"\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, original []byte) { spliceAndJudge(t, original, true) })
}

func FuzzSnippets(f *testing.F) {
	for _, seed := range []string{"```json\n{\"mcpServers\": {\"a\": {\"command\": \"x\", \"args\": [\"${A}\"]}}}\n```", `"a": {"url": "http://h/mcp"},`, "[mcp_servers.a]\ncommand = 'x'", "- name: a\n  cmd: x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		entries, err := ReadSnippet(text)
		if (err == nil) != (len(entries) > 0) {
			t.Fatalf("%q gives %v and %v", text, entries, err)
		}
		for _, entry := range entries {
			if summary := entry.Summary(); strings.Contains(summary, "\n") {
				t.Fatalf("the summary of %q is not one line: %q", text, summary)
			}
		}
	})
}
