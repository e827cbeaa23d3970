package doctor

import (
	"fmt"
	"strings"
	"time"

	"mcpdesk/app/traffic"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
)

// shortLaunch is one that an editor makes only to look, or gives up for another. It is no failure to be closed so soon.
const shortLaunch = 2 * time.Second

func (s Service) lastRecordedLaunch(entry ideconfig.Entry) diagnose.RecordedLaunch {
	launch := diagnose.RecordedLaunch{WatchedSince: s.Edits.History.LastWritten(entry.File, entry.Name)}
	sessions, _ := s.Traffic.Launches(traffic.Filter{Server: entry.Name, Editor: entry.File.Editor.ID, Limit: 1}) // `traffic` reports it
	if len(sessions) == 0 {
		return launch
	}
	last := sessions[0]
	launch.At, launch.Stderr = last.Time, strings.Join(last.Stderr, "\n")
	launch.Outcome, launch.Failed = outcomeOf(last)
	return launch
}

func outcomeOf(session traffic.Session) (outcome string, hasFailed bool) {
	exit := session.Exit
	switch {
	case exit != nil && exit.Error != "":
		return "that failed: " + exit.Error, true
	case exit != nil && !exit.ClosedByEditor && (exit.Status != 0 || !session.Ready):
		return "it " + session.Outcome(), true
	case session.Ready && session.Running:
		return "it answered, and is still running", false
	case session.Ready:
		return "it answered", false
	case session.Answered:
		return "it answered only with errors", true
	case session.Running:
		return "it has not answered yet", false
	case exit != nil && exit.Status == 0 && exit.Time.Sub(session.Time) < shortLaunch:
		return "closed it again at once", false
	case exit != nil && exit.Status != 0 && exit.Signal == "":
		return fmt.Sprintf("it exited with status %d, and had not answered", exit.Status), true
	}
	return "it had not answered when the editor ended it", true
}
