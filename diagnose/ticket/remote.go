package ticket

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"mcpdesk/diagnose"
	"mcpdesk/ideconfig"
	"mcpdesk/runtime/loopback"
	"mcpdesk/runtime/ticketapi"
	"mcpdesk/runtime/wait"
	"mcpdesk/runtime/wire"
)

const (
	// wakeTimeouts is how many times a check's limit a remote host gets. A free one takes up to a minute to wake.
	wakeTimeouts = 9
	quietWait    = 2 * time.Second
	wakePause    = 500 * time.Millisecond
)

// checkRemoteSites wakes, side by side, each host that an entry calls. The probe's own is left to checkServer.
func (d *diagnosis) checkRemoteSites(ctx context.Context, entries []ideconfig.Entry) {
	for _, s := range d.sites {
		if !s.Place.IsRemote() || s.Place != d.Probed && !s.isCalledBy(entries) {
			continue
		}
		if warning := loopback.InClearWarning(s.HTTP.URL); warning != "" && s.Key != "" {
			check := diagnose.Warned(causeKeyInClear, warning, "Use the host's https:// address.")
			d.Report(diagnose.Subject{ID: "transport", Title: "Secure connection", Server: s.name()}, check)
		}
		if s.Place == d.Probed {
			continue
		}
		d.Start(diagnose.Subject{ID: "remote-health", Title: "Remote host is healthy", Server: s.name()}, func() diagnose.Check {
			_, check := d.wake(ctx, s)
			return check
		})
	}
}

// wake asks for a remote host's health until it is awake.
func (d *diagnosis) wake(ctx context.Context, s *site) (health ticketapi.Health, check diagnose.Check) {
	if s.HTTP.URL == "" {
		s.httpDown = true
		return health, diagnose.Failed(causeNoURL, fmt.Sprintf("The probe target is %s, but no URL is set for it.", s.Place),
			fmt.Sprintf("Give it with `mcpdesk config %s-url URL`, or run `mcpdesk config probe-target auto`.", s.Place))
	}
	began := time.Now()
	limit := wakeTimeouts * d.Request.CheckTimeout()
	if d.Unattended {
		limit = d.Request.CheckTimeout()
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	say := sync.OnceFunc(func() { d.SayWaiting(fmt.Sprintf("Waiting up to %s for %s to wake", limit, s.baseURL())) })
	defer time.AfterFunc(min(quietWait, limit/2), say).Stop()

	var err error
	wait.Until(ctx, wakePause, func() bool {
		health, err = ticketapi.FetchHealth(ctx, s.baseURL())
		if isAsleep(err) {
			say()
		}
		return !isAsleep(err)
	})
	if err != nil {
		s.httpDown = true
		return health, remoteFault(s, err, limit)
	}
	check = diagnose.Passed("%s answers, with version %s and %s.", s.baseURL(), health.Version, diagnose.Counted(health.Tools, "tool"))
	if waited := time.Since(began); waited >= quietWait {
		check.Detail += fmt.Sprintf(" It woke after %s.", waited.Round(time.Second))
	}
	return health, check
}

// isAsleep knows the answers of a platform's router that has no server behind it yet.
func isAsleep(err error) bool {
	answer, ok := errors.AsType[*ticketapi.StrangeAnswer](err)
	return ok && wire.IsGatewayStatus(answer.Status)
}

func remoteFault(s *site, err error, limit time.Duration) diagnose.Check {
	correct := fmt.Sprintf("Check the deployment and its address, and correct that with `mcpdesk config %s-url URL`.", s.Place)
	failure := wire.NetworkFailure(s.baseURL(), err)
	switch {
	case isAsleep(err), errors.Is(err, context.DeadlineExceeded):
		detail := fmt.Sprintf("%s did not wake within %s.", s.baseURL(), limit)
		return diagnose.Failed(wire.NoAnswer, detail, "See its log on the hosting platform, or allow a longer --timeout.")
	case errors.Is(err, ticketapi.ErrNotTicketServer):
		return diagnose.Failed(wire.NotMCP, fmt.Sprintf("The address is not right: %v.", err), correct)
	case failure != nil && failure.Cause == wire.TLSFailed:
		return failedWith(failure)
	case failure != nil:
		return diagnose.Failed(failure.Cause, failure.Detail, correct)
	}
	return diagnose.Failed(wire.ServerError, fmt.Sprintf("At %s, %v.", s.baseURL(), err), "See its log on the hosting platform.")
}

func howToSaveKey(place Place) string {
	return fmt.Sprintf("Save that host's key in Settings, or with `mcpdesk config %s-key -`.", place)
}
