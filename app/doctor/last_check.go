package doctor

import (
	"fmt"
	"time"

	"mcpdesk/app/state"
	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/redact"
)

// lastChecks has what came of each entry's last launch or call, by lastCheckKey. It has room for 200 servers in 30 editors.
var lastChecks = recordFile[lastCheck]{name: "health.json", most: 6000}

type lastCheck struct {
	Status diagnose.Status `json:"status"`
	Cause  string          `json:"cause,omitempty"`
	Detail string          `json:"detail"`
	Next   string          `json:"next,omitempty"`
	At     time.Time       `json:"at"`
}

func (c lastCheck) madeAt() time.Time { return c.At }

func (c lastCheck) health() Health {
	title := diagnose.TitleOf(c.Cause)
	if c.Status == diagnose.Pass {
		title = "The server answers"
	}
	return Health{Status: c.Status, Cause: c.Cause, Title: title, Detail: c.Detail, Next: c.Next, CheckedAt: c.At}
}

// lastCheckKey changes with the entry's connection, and not with its switch.
func lastCheckKey(entry ideconfig.Entry) string {
	file := entry.File
	return digest(entry.Connection(), file.Editor.ID, file.Path, file.Level(), entry.Name)
}

func rememberOutcomes(home state.Home, outcomes []diagnose.Outcome) error {
	now := time.Now().UTC()
	checks := map[string]lastCheck{}
	for _, outcome := range outcomes {
		check := outcome.Check
		checks[lastCheckKey(outcome.Entry)] = lastCheck{
			Status: check.Status, Cause: check.Cause, Detail: fitToKeep(check.Detail), Next: fitToKeep(check.Next), At: now,
		}
	}
	return lastChecks.add(home, checks)
}

// fitToKeep masks a text, and takes the middle out of a long one: a server's last words say the most.
func fitToKeep(text string) string {
	const keptAtEachEnd = 250
	masked := []rune(redact.Text(text))
	if len(masked) <= 2*keptAtEachEnd {
		return string(masked)
	}
	return fmt.Sprintf("%s … %s", string(masked[:keptAtEachEnd]), string(masked[len(masked)-keptAtEachEnd:]))
}
