package traffic

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/moby/sys/atomicwriter"
)

// lastStderrLines of a session are enough to tell why it ended.
const lastStderrLines = 20

// Session is one launch of a server, and what came of it.
type Session struct {
	ID string `json:"session"`
	Launch
	Running bool `json:"running"`
	// Answered says that some request got an answer, and Ready that one succeeded: the handshake, where there is one.
	Answered bool `json:"answered"`
	Ready    bool `json:"ready"`
	// Exit is nil while the session runs, and also if the wrapper was killed.
	Exit *Exit `json:"exit"`
	// Stderr is its last lines.
	Stderr  []string `json:"stderr"`
	Dropped int64    `json:"dropped"`
}

// Sessions gives each launch of a server, the oldest first. An empty name is every server.
func (s Service) Sessions(server string) ([]Session, error) {
	return s.Launches(Filter{Server: server})
}

// Launches is Sessions with a filter, of which only the server, the editor and the limit count.
func (s Service) Launches(filter Filter) ([]Session, error) {
	all, err := s.sessionsFor(filter)
	all = slices.DeleteFunc(all, func(each *stored) bool { return !each.readLaunch() || !filter.takesServer(each) })
	slices.SortFunc(all, func(a, b *stored) int { return b.launch.Time.Compare(a.launch.Time) })
	sessions := []Session{}
	for _, each := range all {
		if filter.isMetBy(len(sessions)) {
			break
		}
		if session := each.summary(); filter.takesEditor(each) {
			sessions = append(sessions, session)
		}
	}
	slices.Reverse(sessions)
	return sessions, err
}

func (s *stored) summary() Session {
	session := Session{ID: s.id, Dropped: s.dropped, Stderr: []string{}}
	for read := range s.newestFirst(nil) {
		switch {
		case read.from == fromExit:
			_ = json.Unmarshal([]byte(read.body), &session.Exit) // a damaged one counts as none
		case read.from == FromStderr && len(session.Stderr) < lastStderrLines:
			session.Stderr = append(session.Stderr, textIn(read.body))
		case read.from == FromServer && (read.status == StatusOK || read.status == StatusError):
			session.Answered = true
			session.Ready = session.Ready || read.status == StatusOK
		}
		if session.Ready && len(session.Stderr) == lastStderrLines {
			break
		}
	}
	slices.Reverse(session.Stderr)
	session.Launch, session.Running = s.launch, s.running && session.Exit == nil
	return session
}

// Outcome says in a few words how the session stands, or how it ended.
func (s Session) Outcome() string {
	switch {
	case s.Running && s.Ready:
		return "running"
	case s.Running:
		return "running, not yet ready"
	case s.Exit == nil:
		return "killed"
	case s.Exit.Error != "":
		return s.Exit.Error
	}
	ending := fmt.Sprintf("exited with status %d", s.Exit.Status)
	if s.Exit.Signal != "" {
		ending = "ended by a signal (" + s.Exit.Signal + ")"
	}
	if s.Exit.ClosedByEditor {
		return "closed by the editor, and " + ending
	}
	return ending
}

// HasFailed reports whether the server never ran, or ended badly before the editor had closed it.
func (s Session) HasFailed() bool {
	if s.Exit == nil {
		return false
	}
	endedBadly := s.Exit.Status != 0 || s.Exit.Signal != ""
	return s.Exit.Error != "" || endedBadly && !s.Exit.ClosedByEditor
}

type export struct {
	Messages []Message `json:"messages"`
	Launches []Session `json:"launches"`
	Dropped  int64     `json:"dropped"`
}

// Export writes the messages, and the launches of their servers, to a private JSON file. It returns how many messages.
func (s Service) Export(ctx context.Context, path string, filter Filter) (int, error) {
	page, err := s.Messages(filter)
	if err != nil {
		return 0, err
	}
	launches, err := s.Launches(Filter{Server: filter.Server, Editor: filter.Editor})
	if err != nil {
		return 0, err
	}
	text := encode(export{Messages: page.Found, Launches: launches, Dropped: page.Dropped}) + "\n"
	if ctx.Err() != nil {
		return 0, ctx.Err()
	}
	if err := atomicwriter.WriteFile(s.Home.TypedPath(path), []byte(text), 0o600); err != nil {
		return 0, fmt.Errorf("%s could not be written (%w): choose another file", path, err)
	}
	return len(page.Found), nil
}
