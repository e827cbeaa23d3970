package servers

import "mcpdesk/ideconfig/editors"

// KnownEditor is a row of the table of editors, as it stands on this machine.
type KnownEditor struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Installed bool   `json:"installed"`
	// Files hold the servers of every project. They need not exist.
	Files []string `json:"files"`
}

// Editors lists every editor that MCP Desk knows.
func (s Service) Editors() (known []KnownEditor) {
	for _, editor := range editors.All {
		row := KnownEditor{ID: editor.ID, Name: editor.Name, Installed: s.Home.Host.Installed(editor), Files: []string{}}
		for _, file := range s.Home.Host.UserFiles(editor) {
			row.Files = append(row.Files, file.Path)
		}
		known = append(known, row)
	}
	return known
}
