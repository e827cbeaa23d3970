package ticket

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"

	"mcpdesk/diagnose"
	"mcpdesk/runtime/ticketapi"
	"mcpdesk/runtime/wire"
)

// The causes that only the ticket server's checks find. They are part of the diagnosis's JSON.
const (
	// SplitStore means that chat's tickets go to another store than the one being probed.
	SplitStore = "split-store"

	causeStaleServer     = "stale-server"
	causeWrongResult     = "wrong-result"
	causeDefaultPassword = "default-password"
	causeNameTaken       = "container-name-taken"
	causeImageMissing    = "image-missing"
	causeKeyInClear      = "key-in-clear"
	causeNoURL           = "no-url"
)

// Action is what a repair asks for beyond files.
type Action struct {
	// Key, if set, is to become the app's API key first, where it has none or has RefusedKey.
	Key, RefusedKey string
	// RestartNative and RestartContainer start that server, after stopping it if it is alive.
	RestartNative, RestartContainer bool
	BuildImage                      bool
}

// ActionOf is all that the repairs ask for together. The first key wins.
func ActionOf(repairs []diagnose.Repair) (all Action) {
	for _, repair := range repairs {
		action, _ := repair.Action.(Action)
		if all.Key == "" {
			all.Key, all.RefusedKey = action.Key, action.RefusedKey
		}
		all.RestartNative = all.RestartNative || action.RestartNative
		all.RestartContainer = all.RestartContainer || action.RestartContainer
		all.BuildImage = all.BuildImage || action.BuildImage
	}
	return all
}

var (
	startServer      = diagnose.Repair{Label: "Start server", Action: Action{RestartNative: true}}
	restartServer    = diagnose.Repair{Label: "Restart server", Action: Action{RestartNative: true}}
	startContainer   = diagnose.Repair{Label: "Start container", Action: Action{RestartContainer: true}}
	restartContainer = diagnose.Repair{Label: "Restart container", Action: Action{RestartContainer: true}}
	buildImage       = diagnose.Repair{Label: "Build the image", Action: Action{BuildImage: true}}
)

var denialCauses = map[int]string{
	http.StatusUnauthorized:    wire.Unauthorized,
	http.StatusForbidden:       wire.Forbidden,
	http.StatusTooManyRequests: wire.RateLimited,
}

// failedWith is diagnose.FailedWith for a server whose refusals and log we know.
func failedWith(err error) diagnose.Check {
	if denial, ok := errors.AsType[*ticketapi.ToolError](err); ok && denial.Status != 0 {
		return diagnose.Failed(cmp.Or(denialCauses[denial.Status], wire.ServerError), denial.Reason, denial.Next)
	}
	check := diagnose.FailedWith(err)
	if wire.CauseOf(err) == "" {
		check.Next = "See the server's log with `mcpdesk logs`."
	}
	return check
}

func wrongResult(format string, args ...any) diagnose.Check {
	return diagnose.Failed(causeWrongResult, fmt.Sprintf(format, args...), "Restart the server, and see its log with `mcpdesk logs`.")
}
