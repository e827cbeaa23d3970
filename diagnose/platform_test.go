package diagnose

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/dns/dnsmessage"

	"mcpdesk/ideconfig"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// registered is a run that has one editor's user-level entry, on a system that need not be this one.
func registered(t *testing.T, system, editorID string, variables map[string]string, server ideconfig.Server) (Request, ideconfig.Entry) {
	host := ideconfig.Host{OS: system, Home: t.TempDir(), Getenv: func(name string) string { return variables[name] }}
	host.Terminal = func() ideconfig.Environment { return variables }
	editor, err := ideconfig.EditorByID(editorID)
	check(t, err)
	server.Name = "notes"
	request := Request{Host: host, Names: []string{"notes"}, Timeout: 20 * time.Second}
	change := ideconfig.PlanPut(host.UserFiles(editor)[0], server)
	ideconfig.History{Dir: t.TempDir()}.Apply("register", []*ideconfig.Change{change})
	check(t, change.Err)
	entry, _ := ideconfig.Read(change.File).Entry("notes")
	return request, entry
}

func readOnly(request Request, entry ideconfig.Entry) Check {
	return newInspector(request, &files{}).readEntry(entry, request.Host.Fill(entry, ""))
}

func TestRulesThatDependOnThePlatform(t *testing.T) {
	tools := t.TempDir()
	for _, name := range []string{"npx", "npx.cmd", "node.exe", "cmd.exe"} {
		check(t, os.WriteFile(filepath.Join(tools, name), nil, 0o755))
	}
	variables := map[string]string{"PATH": tools}
	for _, c := range []struct{ system, editor, line, want string }{
		{"windows", "claude-code", "npx -y notes", ""},
		{"windows", "claude-code", "node notes.js", ""},
		{"windows", "claude-code", "cmd /c npx -y notes", ""},
		{"windows", "vscode", "npx -y notes", ""},
		{"linux", "claude-code", "npx -y notes", ""},
		{"windows", "cursor", "/usr/bin/node notes.js", causeWrongSide},
		{"windows", "cursor", "node /home/me/notes.js", causeWrongSide},
		{"windows", "cursor", "wsl.exe node /home/me/notes.js", ""},
		{"windows", "cursor", `node C:\notes\index.js`, ""},
		{"linux", "cursor", `C:\node\node.exe notes.js`, causeWrongSide},
		{"linux", "cursor", `/mnt/c/node/node.exe C:\notes\index.js`, ""},
		{"linux", "cursor", `ssh desk node C:\notes\index.js`, ""},
		{"linux", "cursor", "/Users/me/bin/notes", causeWrongSide},
		{"darwin", "cursor", "/home/me/bin/notes", causeWrongSide},
		{"windows", "cursor", "node C:\notes\\index.js", causeBadEscape},
		{"linux", "cursor", "python -c if_x:\n\tprint('\\n')", ""},
	} {
		words := strings.Split(c.line, " ")
		request, entry := registered(t, c.system, c.editor, variables, ideconfig.Server{Command: words[0], Args: words[1:]})
		if got := readOnly(request, entry); got.Cause != c.want {
			t.Errorf("%s, %s, %s: found %q, want %q", c.system, c.editor, c.line, got.Cause, c.want)
		}
	}
}

func TestANameThatDoesNotResolve(t *testing.T) {
	resolver, err := net.ListenPacket("udp", "127.0.0.1:0")
	check(t, err)
	defer resolver.Close()
	asked := make(chan string, 100)
	go func() {
		for packet := make([]byte, 1500); ; {
			length, from, err := resolver.ReadFrom(packet)
			var message dnsmessage.Message
			if err != nil || message.Unpack(packet[:length]) != nil {
				return
			}
			asked <- message.Questions[0].Name.String()
			message.Response, message.RecursionAvailable, message.RCode = true, true, dnsmessage.RCodeNameError
			answer, _ := message.Pack()
			_, _ = resolver.WriteTo(answer, from)
		}
	}()
	defer func(usual *net.Resolver) { net.DefaultResolver = usual }(net.DefaultResolver)
	net.DefaultResolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("udp", resolver.LocalAddr().String())
	}}
	t.Setenv("NO_PROXY", "*")

	request, _ := registered(t, "linux", "cursor", nil, ideconfig.Server{URL: "https://notes.old-host.test/mcp"})
	report := Run(t.Context(), request)
	if last := report.Checks[len(report.Checks)-1]; last.Cause != "dns-failed" || report.Count(Fail) != 1 || len(asked) == 0 {
		t.Errorf("after %d questions:\n%s", len(asked), report.Text())
	}
}

func TestAServersWordsStayInsideTheMarkdownsCodeBlocks(t *testing.T) {
	report := Report{Checks: []Check{Failed(causeZeroTools, "a\n```\n@someone ![](https://tracker.test)", "b")}}
	parts := strings.Split(report.Markdown(), "``````")
	if len(parts) != 3 || !strings.Contains(parts[1], "@someone") || !strings.Contains(parts[0], "### Failed: `zero-tools`") {
		t.Error(report.Markdown())
	}
}
