package web

import (
	"net/http"
	"strings"

	"mcpdesk/assets"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
	"mcpdesk/server/auth"
	"mcpdesk/server/tools"
)

// address is how the viewer reaches this server.
type address struct {
	URL      string    `json:"url"`
	AuthMode auth.Mode `json:"auth_mode"`
}

func addressOf(r *http.Request, viewer tools.Viewer) address {
	scheme := "http://"
	if isHTTPS(r) {
		scheme = "https://"
	}
	return address{scheme + r.Host, viewer.AuthMode()}
}

func readAddress(r *http.Request, viewer tools.Viewer) (any, *tools.Failure) {
	return addressOf(r, viewer), nil
}

type toolsPage struct {
	OK    bool             `json:"ok"`
	Count int              `json:"count"`
	Tools []tools.ToolRule `json:"tools"`
}

func readTools(_ *http.Request, viewer tools.Viewer) (any, *tools.Failure) {
	listed := viewer.Tools()
	return toolsPage{true, len(listed), listed}, nil
}

type editorLink struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

func readEditors(*http.Request, tools.Viewer) (any, *tools.Failure) {
	var links []editorLink
	for _, editor := range editors.All {
		links = append(links, editorLink{editor.ID, editor.Name})
	}
	return links, nil
}

type editorPage struct {
	editorLink
	address
	Dialects []editorDialect `json:"dialects"`
	NextStep string          `json:"next"`
}

// editorDialect is the files that spell an entry alike, and what to put in them.
type editorDialect struct {
	UserFiles   []string `json:"user_files"`
	ProjectFile string   `json:"project_file,omitempty"`
	HTTP        string   `json:"http"`
	WithKey     string   `json:"with_key"`
	Stdio       string   `json:"stdio"`
}

var plainFolders = strings.NewReplacer("$HOME", "~", "$DOTCONFIG", "~/.config", "$XDGCONFIG", "~/.config", "$CONFIG", "CONFIG")

func readEditor(r *http.Request, viewer tools.Viewer) (any, *tools.Failure) {
	editor, err := ideconfig.EditorByID(strings.TrimSuffix(r.PathValue("editor"), ".html"))
	if err != nil {
		return nil, failed(http.StatusNotFound, "There is no page for that editor.", "Choose one under Clients.")
	}
	page := editorPage{
		editorLink: editorLink{editor.ID, editor.Name},
		address:    addressOf(r, viewer),
		NextStep:   editor.NextStep,
	}
	overHTTP := ideconfig.Server{Name: assets.ServerName, URL: page.URL + "/mcp", Approved: assets.DeskTools()}
	withKey, stdio := overHTTP, overHTTP
	withKey.Headers = map[string]string{"Authorization": "Bearer YOUR_KEY"}
	stdio.URL = ""
	stdio.Command = "/full/path/to/mcpdesk"
	stdio.Args = []string{"serve", "--stdio"}

	indexBySpelling := map[string]int{}
	dialectOf := func(file editors.File) *editorDialect {
		spelling := ideconfig.Snippet(file.Dialect, overHTTP)
		if _, known := indexBySpelling[spelling]; !known {
			indexBySpelling[spelling] = len(page.Dialects)
			if file.Dialect.StdioOnly {
				program := ideconfig.Server{Command: stdio.Command}
				overHTTP, withKey = overHTTP.ThroughConnect(program), withKey.ThroughConnect(program)
			}
			page.Dialects = append(page.Dialects, editorDialect{
				HTTP:    ideconfig.Snippet(file.Dialect, overHTTP),
				WithKey: ideconfig.Snippet(file.Dialect, withKey),
				Stdio:   ideconfig.Snippet(file.Dialect, stdio),
			})
		}
		return &page.Dialects[indexBySpelling[spelling]]
	}
	for _, file := range editor.UserFiles {
		dialect := dialectOf(file)
		usual := file.Paths[len(file.Paths)-1]
		dialect.UserFiles = append(dialect.UserFiles, plainFolders.Replace(string(usual)))
	}
	if file := editor.ProjectFile; file != nil {
		dialectOf(*file).ProjectFile = string(file.Paths[len(file.Paths)-1])
	}
	return page, nil
}
