package app

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	mcpserver "github.com/mark3labs/mcp-go/server"

	"mcpdesk/assets"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/ideconfig/editors"
)

// Lesson is a classic failure, to be diagnosed live on a throwaway entry.
type Lesson struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Story is what the person sees in their editor, and why.
	Story string `json:"story"`
}

// stage is what a lesson's entry may use.
type stage struct{ program, home, lockedURL string }

func (s stage) playing(lesson string) ideconfig.Server {
	return ideconfig.Server{Command: s.program, Args: []string{"lessons", lesson, "--" + LessonServerFlag, "--home", s.home}}
}

// LessonServerFlag makes the lessons command play a lesson's broken server.
const LessonServerFlag = "as-server"

const (
	zeroToolsLesson = "zero-tools"
	noiseLesson     = "stdout-noise"
)

var lessons = []struct {
	Lesson
	server func(stage) ideconfig.Server
}{
	{
		Lesson{zeroToolsLesson, "Connected, with no tools", "The editor shows a green dot, and the chat can do nothing. The server shook hands before it had any tool."},
		func(s stage) ideconfig.Server { return s.playing(zeroToolsLesson) },
	},
	{
		Lesson{noiseLesson, "Noise on stdout", "It runs well in a terminal and fails in Cline. " +
			"Over stdio, stdout is the protocol, and only some editors forgive a friendly print."},
		func(s stage) ideconfig.Server { return s.playing(noiseLesson) },
	},
	{
		Lesson{"laptop-path", "A laptop path in a container", "The server finds no files. The path is real on this machine, but the container has a file system of its own."},
		func(s stage) ideconfig.Server {
			return ideconfig.Server{Command: "docker", Args: []string{"run", "-i", "--rm", "notes-server", filepath.Join(s.home, "notes")}}
		},
	},
	{
		Lesson{"rotated-host", "A rotated host name", "It worked yesterday. A redeploy gave the server a new address, and the entry still has the old one."},
		func(stage) ideconfig.Server { return ideconfig.Server{URL: "https://notes.old-deployment.invalid/mcp"} },
	},
	{
		Lesson{"wrong-key", "A wrong key", "The editor says only that the connection failed. The server is up, and says exactly why it refuses."},
		func(s stage) ideconfig.Server {
			return ideconfig.Server{URL: s.lockedURL, Headers: map[string]string{"Authorization": "Bearer last-years-key"}}
		},
	},
}

// Lessons lists them.
func Lessons() (all []Lesson) {
	for _, row := range lessons {
		all = append(all, row.Lesson)
	}
	return all
}

// Shown is a lesson that has been run.
type Shown struct {
	Lesson
	// Entry is the throwaway file, and Findings what the diagnosis made of it.
	Entry    string           `json:"entry"`
	Findings []diagnose.Check `json:"findings"`
}

// ShowLesson writes the lesson's entry for an editor in a temporary home folder, and diagnoses it there.
func (a *App) ShowLesson(ctx context.Context, id string) (Shown, error) {
	index := slices.IndexFunc(Lessons(), func(lesson Lesson) bool { return strings.EqualFold(lesson.ID, strings.TrimSpace(id)) })
	if index < 0 {
		return Shown{}, Usagef("there is no lesson %q: see `mcpdesk lessons`", id)
	}
	program, err := a.program()
	if err != nil {
		return Shown{}, err
	}
	home, err := os.MkdirTemp("", "mcpdesk-lesson")
	if err != nil {
		return Shown{}, err
	}
	defer os.RemoveAll(home)
	lockedURL, stop, err := serveLocked(ctx)
	if err != nil {
		return Shown{}, err
	}
	defer stop()

	server := lessons[index].server(stage{program.running, home, lockedURL})
	server.Name = "notes"
	host := ideconfig.Host{OS: a.host.OS, Home: home, Getenv: func(string) string { return "" }}
	host.Terminal = a.host.Terminal
	editor, _ := ideconfig.EditorByID(lessonEditor(lessons[index].ID)) // it is in the table
	change := ideconfig.PlanPut(host.UserFiles(editor)[0], server)
	if (ideconfig.History{Dir: filepath.Join(home, "backups")}).Apply("lesson", []*ideconfig.Change{change}); change.Err != nil {
		return Shown{}, change.Err
	}
	report, err := diagnoseApart(ctx, diagnose.Request{Host: host, Editors: []*editors.Editor{editor}, Names: []string{server.Name}})
	return Shown{
		Lesson: lessons[index].Lesson, Entry: ideconfig.Snippet(change.File.Dialect(), server),
		Findings: slices.DeleteFunc(report.Checks, func(check diagnose.Check) bool { return check.Cause == "" }),
	}, err
}

// lessonEditor is one in which the lesson's fault shows. Most editors skip noise on stdout, and Cline does not.
func lessonEditor(lesson string) string {
	if lesson == noiseLesson {
		return "cline"
	}
	return "cursor"
}

// serveLocked runs a server on loopback that refuses every key.
func serveLocked(ctx context.Context) (url string, stop func(), _ error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	locked := &http.Server{ReadHeaderTimeout: time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "This key was replaced on 1 January.", http.StatusUnauthorized)
	})}
	go locked.Serve(listener) //nolint:errcheck // it ends when it is closed
	return "http://" + listener.Addr().String() + "/mcp", func() { locked.Close() }, nil
}

// PlayLesson is a lesson's broken server, on in and out.
func PlayLesson(ctx context.Context, id string, in io.Reader, out io.Writer) error {
	if id == noiseLesson {
		fmt.Fprintln(out, "Notes server is ready!")
	}
	return mcpserver.NewStdioServer(mcpserver.NewMCPServer("notes", assets.Version, mcpserver.WithToolCapabilities(false))).Listen(ctx, in, out)
}
