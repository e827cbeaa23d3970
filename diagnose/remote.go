package diagnose

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"mcpdesk/diagnose/probe"
	"mcpdesk/ideconfig"
	runner "mcpdesk/runtime"
)

const (
	// wakeTimeouts is how many times a check's limit a remote host gets. A free one takes up to a minute to wake.
	wakeTimeouts = 9
	quietWait    = 2 * time.Second
	wakePause    = 500 * time.Millisecond
)

// causeNoURL means that the probe target is a remote host whose address was never given.
const causeNoURL = "no-url"

// InClearWarning is empty unless a credential sent to address could be read on its way.
func InClearWarning(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" || runner.IsLoopback(parsed) {
		return ""
	}
	return "The key goes to " + parsed.Host + " over plain HTTP, where anybody on the way can read it."
}

// checkRemoteSites wakes, side by side, each host that an entry calls. The probe's own is left to checkServer.
func (r *run) checkRemoteSites(ctx context.Context, entries []ideconfig.Entry) {
	for _, s := range r.sites {
		if !s.Place.IsRemote() || s.Place != r.Probed && !s.isCalledBy(entries) {
			continue
		}
		if warning := InClearWarning(s.HTTP.URL); warning != "" && s.Key != "" {
			r.report(about{id: "transport", title: "Secure connection", server: s.name()}, warn(causeKeyInClear, warning, "Use the host's https:// address."))
		}
		if s.Place == r.Probed {
			continue
		}
		finish := r.reserve(about{id: "remote-health", title: "Remote host is healthy", server: s.name()})
		r.working.Go(func() {
			_, check := r.wake(ctx, s)
			finish(check)
		})
	}
}

// wake asks for a remote host's health until it is awake.
func (r *run) wake(ctx context.Context, s *site) (health runner.Health, check Check) {
	if s.HTTP.URL == "" {
		s.httpDown = true
		return health, fail(causeNoURL, fmt.Sprintf("The probe target is %s, but no URL is set for it.", s.Place),
			fmt.Sprintf("Give it with `mcpdesk config %s-url URL`, or run `mcpdesk config probe-target auto`.", s.Place))
	}
	limit, began := wakeTimeouts*r.Timeout, time.Now()
	if r.Unattended {
		limit = r.Timeout
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	say := sync.OnceFunc(func() { r.sayWaiting(fmt.Sprintf("Waiting up to %s for %s to wake", limit, s.baseURL())) })
	defer time.AfterFunc(min(quietWait, limit/2), say).Stop()

	health, err := runner.FetchHealth(ctx, s.baseURL())
	for ; isAsleep(err) && ctx.Err() == nil; health, err = runner.FetchHealth(ctx, s.baseURL()) {
		say()
		select {
		case <-ctx.Done():
		case <-time.After(wakePause):
		}
	}
	if s.httpDown = err != nil; s.httpDown {
		return health, remoteFault(s, err, limit)
	}
	check = pass("%s answers, with version %s and %s.", s.baseURL(), health.Version, counted(health.Tools, "tool"))
	if waited := time.Since(began); waited >= quietWait {
		check.Detail += fmt.Sprintf(" It woke after %s.", waited.Round(time.Second))
	}
	return health, check
}

// isAsleep knows the answers of a platform's router that has no server behind it yet.
func isAsleep(err error) bool {
	answer, ok := errors.AsType[*runner.StrangeAnswer](err)
	return ok && slices.Contains([]int{http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}, answer.Status)
}

func remoteFault(s *site, err error, limit time.Duration) Check {
	correct := fmt.Sprintf("Check the deployment and its address, and correct that with `mcpdesk config %s-url URL`.", s.Place)
	switch failure := probe.NetworkFailure(s.baseURL(), err); {
	case isAsleep(err), errors.Is(err, context.DeadlineExceeded):
		return fail(probe.NoAnswer, fmt.Sprintf("%s did not wake within %s.", s.baseURL(), limit), "See its log on the hosting platform, or allow a longer --timeout.")
	case errors.Is(err, runner.ErrNotTicketServer):
		return fail(probe.NotMCP, fmt.Sprintf("The address is not right: %v.", err), correct)
	case failure != nil && failure.Cause == probe.TLSFailed:
		return failed(failure)
	case failure != nil:
		return fail(failure.Cause, failure.Detail, correct)
	}
	return fail(probe.Refused, fmt.Sprintf("At %s, %v.", s.baseURL(), err), "See its log on the hosting platform.")
}

func howToSaveKey(place Place) string {
	return fmt.Sprintf("Save that host's key in Settings, or with `mcpdesk config %s-key -`.", place)
}
