package grid

import (
	"mcpdesk/app/servers"
	"mcpdesk/ideconfig"
)

// Detail is all that can be shown of an entry. Its secrets are masked.
type Detail struct {
	Cell
	EditorName string `json:"editor_name"`
	// Target is its command line or URL. For one that goes through `connect`, it is the URL behind that.
	Target  string               `json:"target"`
	IsURL   bool                 `json:"is_url"`
	Env     []servers.ShownValue `json:"env,omitempty"`
	Headers []servers.ShownValue `json:"headers,omitempty"`
	Cwd     string               `json:"cwd,omitempty"`
	// HeldKeys names the keys that MCP Desk holds for it. HasLiteralKey says that its file still has one.
	HeldKeys      []string `json:"held_keys,omitempty"`
	HasLiteralKey bool     `json:"has_literal_key"`
	// KeysAreWithheld says that the entry would not be given the keys that it asks for.
	KeysAreWithheld bool `json:"-"`
	// SharesSignIn says that the entry is set to use MCP Desk's sign-in.
	SharesSignIn bool `json:"shares_sign_in"`
	// UsesSignIn also holds for a URL that goes through MCP Desk for another reason, such as being watched.
	UsesSignIn bool `json:"-"`
	// Tools says which of the server's tools the entry leaves out.
	Tools ideconfig.Options `json:"-"`
}

// Details reads the entries of one of the grid's rows.
func (s Service) Details(grid Grid, row Row) (details []Detail) {
	configs := s.Files.WithParked(s.Files.All(grid.Project))
	for _, cell := range row.Entries {
		for _, config := range configs {
			entry, has := config.Entry(row.Name)
			if has && config.File.Editor.ID == cell.Editor && config.File.EditorsPath() == cell.Path && config.File.Level() == cell.Level {
				details = append(details, s.detailOf(cell, entry))
			}
		}
	}
	return details
}

func (s Service) detailOf(cell Cell, entry ideconfig.Entry) Detail {
	server := entry.AsShown()
	if upstream, isConnect := entry.Upstream(); isConnect {
		server = upstream
	}
	_, withheld := s.Host.KeysFor(entry)
	return Detail{
		Cell:       cell,
		EditorName: entry.File.Editor.Name,
		Target:     server.Summary(),
		IsURL:      server.URL != "",
		Env:        servers.ShownValues(server.Env),
		Headers:    servers.ShownValues(server.Headers),
		Cwd:        entry.Cwd,

		HeldKeys:        entry.KeyNames(),
		HasLiteralKey:   entry.LiteralKey() != "",
		KeysAreWithheld: withheld != nil,
		SharesSignIn:    entry.Wrapper.SignsIn,
		UsesSignIn:      entry.UsesOurSignIn(),
		Tools:           entry.Options,
	}
}
