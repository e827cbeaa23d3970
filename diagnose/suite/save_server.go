package suite

import (
	"path/filepath"
	"slices"
)

// workingFolder is where the call was made, as seen from the suite's folder, so that the suite runs in any checkout.
func (c Call) workingFolder(suiteFolder string) string {
	here, _ := filepath.Abs(c.Folder) // with none, the suite's own will do
	suiteFolder, _ = filepath.Abs(suiteFolder)
	if relative, err := filepath.Rel(suiteFolder, here); err == nil {
		return filepath.ToSlash(relative)
	}
	return here // it is on another drive
}

// savedServer is the server of a new suite.
type savedServer struct {
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Cwd     string            `json:"cwd,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
	SSE     bool              `json:"sse,omitempty"`
}

func (c Call) serverValue(suiteFolder string, secrets *Secrets) string {
	if c.ServerName != "" {
		return encode(c.ServerName)
	}
	if c.Server.Command == "" {
		return encode(savedServer{URL: secrets.inURL(c.Server.URL), SSE: c.Server.SSE, Headers: secrets.inTable(c.Server.Headers)})
	}
	server := savedServer{Command: c.Server.Command, Args: secrets.inArgs(c.Server.Args), Env: secrets.inTable(c.Server.Env)}
	if folder := c.workingFolder(suiteFolder); folder != "." {
		server.Cwd = folder
	}
	return encode(server)
}

// stepServerValue is empty if the call went to the suite's own server.
func (c Call) stepServerValue(suiteFolder string, written file, secrets *Secrets) string {
	// This is how an earlier save would have written it, whatever variables the suite has by now.
	asSavedBefore := c.serverValue(suiteFolder, newSecrets("", c.Hide))
	if written.Server.asSaved() == asSavedBefore {
		return ""
	}
	if slices.ContainsFunc(written.Steps, func(step fileStep) bool { return step.Server.asSaved() == asSavedBefore }) {
		return asSavedBefore
	}
	return c.serverValue(suiteFolder, secrets)
}

func (s fileServer) asSaved() string {
	if s.Name != "" {
		return encode(s.Name)
	}
	saved := savedServer{Command: s.Command, Args: s.Args, Env: s.Env, URL: s.URL, Headers: s.Headers, SSE: s.SSE}
	if s.Cwd != "." {
		saved.Cwd = s.Cwd
	}
	return encode(saved)
}
