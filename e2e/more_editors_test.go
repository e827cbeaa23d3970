//go:build linux

package e2e

import (
	"strings"
	"testing"
)

const usersServers = "{\n  \"mcpServers\": {\n    \"mine\": {\"command\": \"sh\", \"args\": [\"my own\"]}\n  }\n}\n"

// editorSamples are written from each editor's documentation, and not from our table.
var editorSamples = []struct {
	id, file, own string
	// remote is how the editor spells a server with a URL and a header, and off how it spells a server that is off.
	// Neither has any spaces or quotes. Where off is empty, the entry must leave the file.
	remote, off string
}{
	{"copilot-cli", ".copilot/mcp-config.json", usersServers, "type:http,url:URL,headers:{", "args:[serve"},
	{"antigravity", ".gemini/config/mcp_config.json", usersServers, "{serverUrl:URL,headers:{", ""},
	{
		"copilot-jetbrains", ".config/github-copilot/intellij/mcp.json", strings.Replace(usersServers, "mcpServers", "servers", 1),
		"{url:URL,requestInit:{headers:{", "",
	},
	{"visual-studio", ".mcp.json", strings.Replace(usersServers, "mcpServers", "servers", 1), "type:http,url:URL,headers:{", ""},
	{"jetbrains", ".ai/mcp/mcp.json", usersServers, "{url:URL,headers:{", ""},
	{"junie", ".junie/mcp/mcp.json", usersServers, "{url:URL,headers:{", ""},
	{
		"kilo", ".config/kilo/kilo.jsonc", `{"mcp": {"mine": {"type": "local", "command": ["sh", "my own"]}}} // mine`,
		"type:remote,url:URL,headers:{", "enabled:false",
	},
	{"qwen", ".qwen/settings.json", usersServers, "{httpUrl:URL,headers:{", "excluded:[local]"},
	{"trae", ".config/Trae/User/mcp.json", usersServers, "{url:URL,headers:{", ""},
	{
		"goose", ".config/goose/config.yaml",
		"extensions:\n  developer:\n    type: builtin # Goose's own\n    name: developer\n    enabled: true\n" +
			"  mine:\n    type: stdio\n    name: mine\n    enabled: true\n    cmd: sh\n    args:\n    - my own\n    available_tools: []\nGOOSE_MODEL: x\n",
		"name:remotetype:streamable_httpuri:URLheaders:X-Team:ourteamenabled:true", "enabled:false",
	},
	{
		"continue", ".continue/config.yaml",
		"name: Mine\nversion: 1.0.0\nschema: v1\nmcpServers:\n  - uses: team/block\n  - name: mine # why\n    command: sh\n    args: [my own]\n",
		"-name:remotetype:streamable-httpurl:URLrequestOptions:headers:X-Team:", "",
	},
	{"warp", ".warp/.mcp.json", usersServers, "{url:URL,headers:{", ""},
	{"lm-studio", ".lmstudio/mcp.json", usersServers, "{url:URL,headers:{", ""},
	{
		"amp", ".config/amp/settings.json", strings.Replace(usersServers, "mcpServers", "amp.mcpServers", 1),
		"{amp.mcpServers:{remote:{url:URL,headers:{", "",
	},
	{"droid", ".factory/mcp.json", usersServers, "type:http,url:URL,headers:{", "disabled:true"},
	{
		"crush", ".config/crush/crush.json", `{"mcp": {"mine": {"type": "stdio", "command": "sh", "args": ["my own"]}}}`,
		"type:http,url:URL,headers:{", "disabled:true",
	},
	{"amazon-q", ".aws/amazonq/mcp.json", usersServers, "type:http,url:URL,headers:{", "disabled:true"},
}

func TestRegisterListDiagnoseDisableAndUndoBesideTheUsersOwnServer(t *testing.T) {
	t.Parallel()
	for _, sample := range editorSamples {
		t.Run(sample.id, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t, staticBuild(t))
			s.lend("sh")
			s.write(sample.file, sample.own)
			url := s.newRecorder().urlFor("remote")
			run := func(command string, args ...string) string {
				return s.run(append([]string{command, "--editor", sample.id}, args...)...)
			}
			has := func(spelling string) bool {
				return strings.Contains(strings.NewReplacer(url, "URL", " ", "", "\n", "", `"`, "").Replace(s.read(sample.file)), spelling)
			}

			run("register", "--name", "local", "--", s.program, "serve", "--showcase")
			run("register", "--name", "remote", "--url", url, "--header", "X-Team: our team")
			if !has(sample.remote) {
				t.Errorf("%s lacks %s", s.read(sample.file), sample.remote)
			}
			if list := run("list", "--json"); strings.Count(list, `"name":`) != 3 || !strings.Contains(list, "my own") {
				t.Errorf("the list is to have mine, local and remote: %s", list)
			}
			causes, report := s.diagnosed("--editor", sample.id, "--yes", "local", "remote")
			if causes != "" || strings.Count(report, "It answered over") != 2 {
				t.Errorf("found %q in %s", causes, report)
			}

			run("disable", "local")
			if grid := run("servers", "--json", "local"); !strings.Contains(grid, `"enabled": false`) {
				t.Errorf("it is still on: %s", grid)
			}
			if !has(sample.off) || sample.off == "" && has("--showcase") {
				t.Errorf("switched off, the file is %s", s.read(sample.file))
			}
			for range 3 {
				s.run("undo")
			}
			if got := s.read(sample.file); got != sample.own {
				t.Errorf("after undo the file is %q", got)
			}
		})
	}
}
