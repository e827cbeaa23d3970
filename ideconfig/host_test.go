package ideconfig

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func relativePaths(t *testing.T, home string, files []File) (paths []string) {
	for _, file := range files {
		path, err := filepath.Rel(home, file.Path)
		check(t, err)
		paths = append(paths, filepath.ToSlash(path))
	}
	return paths
}

func TestEachSystemHasItsOwnPaths(t *testing.T) {
	home := t.TempDir()
	const windsurf = ".codeium/windsurf/mcp_config.json"
	for _, c := range []struct {
		system, editor, variable string
		want                     []string
	}{
		{"linux", "vscode", "", []string{".config/Code/User/mcp.json"}},
		{"linux", "vscode", "XDG_CONFIG_HOME", []string{"elsewhere/Code/User/mcp.json"}},
		{"linux", "vscode", "VSCODE_PORTABLE", []string{"elsewhere/user-data/User/mcp.json"}},
		{"darwin", "vscode", "XDG_CONFIG_HOME", []string{"Library/Application Support/Code/User/mcp.json"}},
		{"windows", "vscode", "", []string{"AppData/Roaming/Code/User/mcp.json"}},
		{"windows", "vscode", "APPDATA", []string{"elsewhere/Code/User/mcp.json"}},
		{"windows", "cursor", "APPDATA", []string{".cursor/mcp.json"}},
		{"darwin", "bob", "", []string{".bob/settings/mcp.json"}},
		{"darwin", "windsurf", "", []string{".config/devin/mcp_config.json", windsurf}},
		{"windows", "windsurf", "APPDATA", []string{"elsewhere/devin/mcp_config.json", windsurf}},
		{"linux", "zed", "XDG_CONFIG_HOME", []string{"elsewhere/zed/settings.json"}},
		{"darwin", "zed", "XDG_CONFIG_HOME", []string{".config/zed/settings.json"}},
		{"windows", "zed", "XDG_CONFIG_HOME", []string{"AppData/Roaming/zed/settings.json"}},
		{"linux", "cline", "", []string{".cline/data/settings/cline_mcp_settings.json"}},
		{"linux", "cline", "CLINE_DATA_DIR", []string{"elsewhere/settings/cline_mcp_settings.json"}},
	} {
		host := hostWith(c.system, home, map[string]string{c.variable: filepath.Join(home, "elsewhere")})
		if got := relativePaths(t, home, host.UserFiles(editor(c.editor))); !slices.Equal(got, c.want) {
			t.Errorf("%s on %s with %q: got %v, want %v", c.editor, c.system, c.variable, got, c.want)
		}
	}
}

func TestTargetsFollowWhatIsInstalled(t *testing.T) {
	t.Setenv("PATH", "")
	home := t.TempDir()
	const oldCline = ".config/Cursor/User/globalStorage/saoudrizwan.claude-dev/settings"
	for _, folder := range []string{".codeium/windsurf", oldCline} {
		check(t, os.MkdirAll(filepath.Join(home, folder), 0o755))
	}
	host := hostWith("linux", home, nil)
	userOnly := []string{".codeium/windsurf/mcp_config.json", ".cline/data/settings/cline_mcp_settings.json", oldCline + "/cline_mcp_settings.json"}
	for project, want := range map[string][]string{
		"":                       append([]string{".cursor/mcp.json"}, userOnly...),
		filepath.Join(home, "p"): append([]string{"p/.vscode/mcp.json", "p/.cursor/mcp.json", "p/.bob/mcp.json"}, userOnly...),
	} {
		if got := relativePaths(t, home, host.Targets(nil, project)); !slices.Equal(got, want) {
			t.Errorf("in project %q: got %v, want %v", project, got, want)
		}
	}
}
