package ideconfig

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"pgregory.net/rapid"
)

// tomlFile has other servers in each of the ways that TOML allows, among text that looks like ours.
func (a author) tomlFile() string {
	lines := []string{
		a.pick("", "# [mcp_servers.desk] é", `model = 'a # b' # c`),
		a.pick("", "notes = \"\"\"\n[mcp_servers.desk]\ncommand = \\\"\"\"\"\"", "notes = '''\n[x]'''''", "when = 1979-05-27 07:32:00Z", "list = [\n  {a = 1}, # ]\n  [inf],\n]"),
		a.pick("", "mcp_servers.first.command = 'x'", "mcp_servers = {}", `mcp_servers = { first = { command = "}" } }`,
			"[mcp_servers]\nfirst = { command = 'x' }", "  [ mcp_servers . \"fir.st\" ] # mine\n  command = 'x'\n\n[mcp_servers.'fir.st'.env]\nA = '1'"),
		a.pick("", "[[hooks]]\nrun = 'x'", "[projects.\"/a b\"]\ntrust = true\n# the end"),
	}
	return a.pick("", "\ufeff") + strings.ReplaceAll(strings.Join(lines, "\n")+a.pick("", "\n"), "\n", a.newline)
}

// tomlMeaning reads a file with another library than the package's.
func tomlMeaning(t fataler, text string) map[string]any {
	value := map[string]any{}
	_, err := toml.Decode(strings.TrimPrefix(text, "\ufeff"), &value)
	check(t, err)
	return value
}

func TestTOMLEditsKeepEveryOtherByte(t *testing.T) {
	homes := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		a := author{t: t}
		a.newline = a.pick("\n", "\r\n")
		home, err := os.MkdirTemp(homes, "")
		check(t, err)
		b, original := newBench(t, home, "codex"), a.tomlFile()
		b.write(original)

		local := stdioServer
		local.Env = map[string]string{"A B": "\"C:\\x\"\n\x7f"}
		b.put(local)
		added := b.text()
		if !isOneInsertion(original, added) || a.newline == "\r\n" && strings.Count(added, "\n") != strings.Count(added, "\r\n") {
			t.Fatalf("more than our entry changed:\n%q\n%q", original, added)
		}
		if entry, _ := Read(b.file).Entry("desk"); !entry.SameServer(local) || !reflect.DeepEqual(entry.Env, local.Env) || b.put(local).Action() != "none" {
			t.Fatalf("it reads back as %+v", entry)
		}

		b.put(httpServer)
		before, after := tomlMeaning(t, original), tomlMeaning(t, b.text())
		servers := after["mcp_servers"].(map[string]any)
		if !reflect.DeepEqual(servers["desk"], map[string]any{"url": httpServer.URL}) {
			t.Fatalf("the entry is %v", servers["desk"])
		}
		if delete(servers, "desk"); before["mcp_servers"] == nil {
			delete(after, "mcp_servers")
		}
		if !reflect.DeepEqual(before, after) {
			t.Fatalf("the rest of the file meant %v, and now means %v", before, after)
		}

		b.undo()
		check(t, b.apply(b.history.PlanRemove(b.file, "desk")).Err)
		b.want(original)
		b.undo()
		b.want(added)
		b.undo()
		b.want(original)
	})
}

func TestATOMLEntryIsUpdatedInItsOwnLayout(t *testing.T) {
	server := Server{Name: "desk", Command: "new", Env: map[string]string{"B": "2"}}
	for before, after := range map[string]string{
		"[mcp_servers.desk] # mine\n  command = 'old' # moved\n  args = [ ]\n  startup_timeout_sec = 20\n[mcp_servers.desk.env]\nA = '1'": "[mcp_servers.desk] # mine\n  command = \"new\" # moved\n  args = [ ]\n  startup_timeout_sec = 20\n[mcp_servers.desk.env]\nB = \"2\"\nA = '1'",

		"[mcp_servers]\ndesk = { command = 'old', args = [], env = { A = '1' } }\n": "[mcp_servers]\ndesk = { command = \"new\", args = [], env = { B = \"2\", A = '1' } }\n",
		"mcp_servers.desk.url = 'old'\nmodel = 'x'\n":                               "mcp_servers.desk.command = \"new\"\nmcp_servers.desk.args = []\nmcp_servers.desk.env = { B = \"2\" }\nmodel = 'x'\n",
	} {
		b := benchWith(t, "codex", before)
		b.put(server)
		b.want(after)
		b.write("# later\n" + after)
		if b.undo(); !reflect.DeepEqual(tomlMeaning(t, b.text()), tomlMeaning(t, before)) || !strings.HasPrefix(b.text(), "# later\n") {
			t.Errorf("undo after another edit gives\n%s", b.text())
		}
	}
}

func TestTOMLThatCannotBeReadIsLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		"a = 1\r\nb = \"C:\\Users\"":           `write a backslash as \\`,
		"\n\ntoken = 12hunter2":                "line 3",
		"[mcp_servers.a]\n[mcp_servers.a]":     "line 2",
		"\nmcp_servers = 1":                    "line 2, column 1",
		"[[mcp_servers]]":                      "must be a table",
		"\xff\xfea\x00":                        "UTF-16",
		"a = " + strings.Repeat("[", 1<<20):    "nested deeper",
		strings.Repeat("a.", 1<<20) + "a = 1":  "nested deeper",
		strings.Repeat("[[a]]\n", 100_000):     "more keys than the limit",
		"a = {" + strings.Repeat("=,]", 1<<20): "line 1",
	} {
		b := benchWith(t, "codex", text)
		if err := b.apply(PlanPut(b.file, stdioServer)).Err; err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.30q: got %v, want %q", text, err, want)
		}
		b.want(text)
	}
}

func TestATOMLEntryKeepsItsCommentsWhenItComesBackOrMoves(t *testing.T) {
	const entry = "[mcp_servers.desk] # mine\n# pinned\ncommand = 'x' # why\n\n[mcp_servers.desk.env]\nA = '1' # also\n"
	for _, change := range []func(*bench) *Change{
		func(b *bench) *Change { return b.history.PlanRemove(b.file, "desk") },
		func(b *bench) *Change { return PlanReplace(b.file, httpServer) },
	} {
		b := benchWith(t, "codex", entry)
		check(t, b.apply(change(b)).Err)
		edited := "later = 1\n" + b.text()
		b.write(edited)
		kept, err := os.ReadFile(b.undo().Copy)
		if b.want("later = 1\n\n" + entry); err != nil || string(kept) != edited {
			t.Errorf("the copy is %q, %v", kept, err)
		}
	}
	b := benchWith(t, "codex", strings.ReplaceAll(entry, "mcp_servers", "mcpServers"))
	b.history.Apply("repair", PlanMove(Read(b.file).Misplaced, b.file, Server{}))
	b.want("\n" + entry)
}
