package diagnose

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"mcpdesk/ideconfig"
)

const (
	// DefaultTimeout is the time that a check gets where neither the request nor the editor sets one.
	DefaultTimeout = 10 * time.Second
	// downloadWait is for a first start that may fetch a package, and the most that an editor's usual limit is waited out.
	downloadWait = time.Minute
	longestWait  = 10 * time.Minute
)

// downloaders fetch what they run, the first time.
var downloaders = []string{"npx", "pnpx", "pnpm", "bunx", "deno", "uvx", "uv", "pipx", "docker", "podman"}

// waitFor is how long a server gets to answer: as long as its editor would give it, within the request's timeout, which may be 0.
func waitFor(filled ideconfig.Filled, timeout time.Duration) time.Duration {
	limit := filled.StartLimit
	switch {
	case timeout > 0 && limit > 0:
		return min(limit, timeout)
	case timeout > 0:
		return timeout
	case filled.StartLimitKey != "":
		return min(limit, longestWait)
	case limit > 0:
		return min(limit, downloadWait)
	case mayDownload(filled.Server):
		return downloadWait
	}
	return DefaultTimeout
}

func mayDownload(server ideconfig.Server) bool {
	return slices.ContainsFunc(append([]string{server.Command}, server.Args...), func(word string) bool {
		return slices.Contains(downloaders, strings.TrimSuffix(ideconfig.ProgramName(word), ".cmd"))
	})
}

// judgeSilence says what the editor makes of a server that had not answered when our wait ended.
func judgeSilence(check Check, filled ideconfig.Filled, timeout time.Duration) Check {
	if filled.File.Editor == nil {
		return check
	}
	editor, limit := filled.File.Editor.Name, filled.StartLimit
	waited := waitFor(filled, timeout)
	switch {
	case limit == 0:
		check.Detail += fmt.Sprintf(" It was given %s; how long %s waits is not known.", waited, editor)
	case waited < limit:
		check.Detail += fmt.Sprintf(" It was given %s, and %s waits %s.", waited, editor, limit)
		if timeout == 0 {
			check.Status = Warn
		}
	case filled.StartLimitKey != "":
		check.Detail += fmt.Sprintf(" %s gives up after %s, as %s says.", editor, limit, filled.StartLimitKey)
		check.Next = "Raise " + filled.StartLimitKey + ", or make the server start sooner."
	default:
		check.Detail += fmt.Sprintf(" %s gives up after %s.", editor, limit)
		check.Next = "Run its command in a terminal to see what it waits for."
		if key := filled.File.StartLimitKey(); key != "" {
			check.Next += " If it is only slow, set " + key + "."
		}
	}
	return check
}
