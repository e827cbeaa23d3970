// Package lessons shows the classic failures of MCP servers, each diagnosed live on a throwaway entry.
package lessons

import (
	"path/filepath"

	"mcpdesk/ideconfig"
)

// Lesson is one classic failure.
type Lesson struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Story is what the person sees in their editor, and why.
	Story string `json:"story"`

	// editor is one in which the fault shows.
	editor string
	server func(props) ideconfig.Server
}

// props is what a lesson's entry may use.
type props struct{ program, home, lockedURL string }

// brokenServer is an entry that runs Play.
func (p props) brokenServer(lesson string) ideconfig.Server {
	return ideconfig.Server{Command: p.program, Args: []string{"lessons", lesson, "--" + ServerFlag, "--home", p.home}}
}

// ServerFlag makes the lessons command play a lesson's broken server.
const ServerFlag = "as-server"

const (
	zeroToolsLesson = "zero-tools"
	noiseLesson     = "stdout-noise"
)

// All lists the lessons.
var All = []Lesson{
	{
		ID:     zeroToolsLesson,
		Title:  "Connected, with no tools",
		Story:  "The editor shows a green dot, and the chat can do nothing. The server shook hands before it had any tool.",
		editor: "cursor",
		server: func(p props) ideconfig.Server { return p.brokenServer(zeroToolsLesson) },
	},
	{
		ID:    noiseLesson,
		Title: "Noise on stdout",
		Story: "It runs well in a terminal and fails in Cline. " +
			"Over stdio, stdout is the protocol, and only some editors forgive a friendly print.",
		editor: "cline",
		server: func(p props) ideconfig.Server { return p.brokenServer(noiseLesson) },
	},
	{
		ID:     "laptop-path",
		Title:  "A laptop path in a container",
		Story:  "The server finds no files. The path is real on this machine, but the container has a file system of its own.",
		editor: "cursor",
		server: func(p props) ideconfig.Server {
			return ideconfig.Server{Command: "docker", Args: []string{"run", "-i", "--rm", "notes-server", filepath.Join(p.home, "notes")}}
		},
	},
	{
		ID:     "rotated-host",
		Title:  "A rotated host name",
		Story:  "It worked yesterday. A redeploy gave the server a new address, and the entry still has the old one.",
		editor: "cursor",
		server: func(props) ideconfig.Server { return ideconfig.Server{URL: "https://notes.old-deployment.invalid/mcp"} },
	},
	{
		ID:     "wrong-key",
		Title:  "A wrong key",
		Story:  "The editor says only that the connection failed. The server is up, and says exactly why it refuses.",
		editor: "cursor",
		server: func(p props) ideconfig.Server {
			return ideconfig.Server{URL: p.lockedURL, Headers: map[string]string{"Authorization": "Bearer last-years-key"}}
		},
	},
}
