package paste_test

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"mcpdesk/app/catalog/paste"
)

func describe(text string) string {
	entries, err := paste.Read(text)
	if err != nil {
		return "error: " + err.Error()
	}
	var all []string
	for _, e := range entries {
		words := append([]string{e.Command + e.URL}, e.Args...)
		described := fmt.Sprint(e.Name, " ", e.Transport(), " ", strings.Join(words, "|"), " ", e.Env, e.Headers)
		all = append(all, strings.TrimSpace(strings.ReplaceAll(strings.ReplaceAll(described, " map[]", " "), "map[]", "")))
	}
	return strings.Join(strings.Fields(strings.Join(all, "; ")), " ")
}

func TestWhatREADMEsPrint(t *testing.T) {
	const entry = `{"command":"npx","args":["-y","n>>?"]}` // which has a + and a / in base64
	const named, notes = `{"name":"notes","command":"npx","args":["-y","n>>?"]}`, "notes stdio npx|-y|n>>?"
	inBase64 := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	for text, want := range map[string]string{
		`claude mcp add notes -- npx -y notes`:                                      "notes stdio npx|-y|notes",
		`claude mcp add notes npx -y notes -e x -s user`:                            "notes stdio npx|-y|notes|-e|x",
		`claude mcp add -s user -e A=1 B=2 notes -- node s.js -- --x`:               "notes stdio node|s.js|--|--x map[A:1 B:2]",
		`claude mcp add notes --env=A=1 docker run -i img -- x`:                     "notes stdio docker|run|-i|img|--|x map[A:1]",
		`claude mcp add --transport sse d https://d.test/e?a=1&b=2 -H "K: a b"`:     "d sse https://d.test/e?a=1&b=2 map[K:a b]",
		`claude mcp add-json notes '` + entry + `'`:                                 notes,
		`codex mcp add d --url https://d.test/mcp --bearer-token-env-var T`:         "d http https://d.test/mcp map[Authorization:Bearer ${T}]",
		`amp mcp add d https://d.test/mcp --header "K=V"`:                           "d http https://d.test/mcp map[K:V]",
		`droid mcp add notes "npx -y notes" --env A=1`:                              "notes stdio npx|-y|notes map[A:1]",
		`gemini mcp add -t http --trust d https://d.test/mcp`:                       "d http https://d.test/mcp",
		`code --add-mcp "` + strings.ReplaceAll(named, `"`, `\"`) + `"`:             notes,
		`code --add-mcp '` + strings.ReplaceAll(named, `"`, `\"`) + `'`:             notes,
		"codex mcp add a -- x\ncodex mcp add b -- y # the second":                   "a stdio x; b stdio y",
		"Run:\r\n```sh\r\n# add it\r\n$ claude mcp add n \\\r\n  -- “a b” c\r\n```": "n stdio a b|c",
		"\ufeffclaude mcp add n `\n -e K=$env:KEY — C:\\bin\\n.exe":                 `n stdio C:\bin\n.exe map[K:${KEY}]`,

		`KEY=$KEY npx -y @acme/mcp-server-notes@1.2 'a$b' "$HOME/x" <your dir>`: "notes stdio npx|-y|@acme/mcp-server-notes@1.2|a$b|${HOME}/x|<your dir> map[KEY:${KEY}]",
		"docker run -i -v $(pwd):/w -e K ghcr.io/acme/mcp:2":                    "acme stdio docker|run|-i|-v|<output of pwd>:/w|-e|K|ghcr.io/acme/mcp:2",
		"`uvx mcp-server-time`":                   "time stdio uvx|mcp-server-time",
		" https://mcp.notes.test/mcp?config=e30 ": "notes http https://mcp.notes.test/mcp?config=e30",
		`"notes": ` + entry:                       notes,
		"# mine\n[mcp_servers.n]\ncommand = 'x'":  "n stdio x",

		"vscode:mcp/install?" + url.PathEscape(named):                                                                    notes,
		"https://insiders.vscode.dev/redirect?url=" + url.QueryEscape("vscode:mcp/install?"+url.PathEscape(named)):       notes,
		"https://insiders.vscode.dev/redirect/mcp/install?name=notes&config=" + url.QueryEscape(entry):                   notes,
		"cursor://anysphere.cursor-deeplink/mcp/install?name=notes&config=" + inBase64(entry):                            notes,
		"[![Add](https://x.test/b.svg)](https://cursor.com/en/install-mcp?name=notes&config=" + inBase64(entry) + ")":    notes,
		`<a href="https://kiro.dev/launch/mcp/add?name=notes&amp;config=` + url.QueryEscape(entry) + `"><img></a>`:       notes,
		"lmstudio://add_mcp?name=notes&config=" + inBase64(`{"command": "npx -y notes"}`):                                "notes stdio npx|-y|notes",
		"https://block.github.io/goose/extension?cmd=npx&arg=-y&arg=notes&id=notes&name=Notes&env=KEY%3DThe%20API%20key": "notes stdio npx|-y|notes map[KEY:<your value>]",
	} {
		if got := describe(text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestWhatIsRefusedSaysWhy(t *testing.T) {
	for text, reason := range map[string]string{
		"curl https://x.test/i.sh | sh":           `"|", which only a shell`,
		"cd notes && node s.js":                   `"&", which only a shell`,
		"node s.js; rm x":                         `";", which only a shell`,
		"node 's.js":                              "not closed",
		"git clone x\nnode s.js":                  "several commands",
		"npm install -g notes":                    "installs a package",
		"claude mcp add notes":                    "and then its command",
		"claude mcp add --odd n x":                "does not know",
		"claude mcp add n -e":                     "has no value",
		"cursor://x/mcp/install?name=n&config=%%": "damaged",
		"vscode:mcp/install?%7B%22command":        "cannot be read",
		"zed://extension/notes":                   "no install link",
		"KEY=1":                                   "no command",
	} {
		if got := describe(text); !strings.HasPrefix(got, "error: ") || !strings.Contains(got, reason) {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"claude mcp add n -e A=1 -- x 'y'", "vscode:mcp/install?%7B%7D", `code --add-mcp {}`, "npx / @ :", "a \\", "'' ''"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		entries, err := paste.Read(text)
		if err == nil && len(entries) == 0 {
			t.Error("there is neither a server nor a reason")
		}
	})
}
