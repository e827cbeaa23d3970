package diagnose

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"mcpdesk/assets"
	"mcpdesk/diagnose/probe"
	runner "mcpdesk/runtime"
)

// serverCheck is a row of the table of checks on the ticket server itself.
type serverCheck struct {
	id, title string
	needs     string // the id of a check that must have passed
	run       func(context.Context) Check
}

// checkServer goes down the table. entryNeedsHTTP says that an editor expects the background server.
func (r *run) checkServer(ctx context.Context, entryNeedsHTTP bool) {
	needsForProbe := "executable"
	if r.Probe.Command == "" {
		needsForProbe = "health"
	}
	if r.Probed.IsRemote() {
		needsForProbe = "smoke-test" // which is the first to meet a refused key
	}
	outcomes := map[string]Check{}
	for _, row := range []serverCheck{
		{"executable", "Executable in place", "", r.checkExecutable},
		{"health", "HTTP server is healthy", "", func(ctx context.Context) Check { return r.checkHealth(ctx, entryNeedsHTTP) }},
		{"version", "Running version", "health", r.checkVersion},
		{"smoke-test", "Server's own test", "health", r.checkSmokeTest},
		{"tools", "Tools are listed", needsForProbe, r.checkTools},
		{"query", "run_query returns tickets", "tools", r.checkQuery},
		{"output-schema", "run_query has an output schema", "tools", r.checkOutputSchema},
		{"completion", "Ticket ids complete", "query", r.checkCompletion},
		{"admin-password", "Admin password", "tools", r.checkAdminPassword},
	} {
		var check Check
		switch before := outcomes[row.needs]; {
		case row.id == "health" && r.Probed.IsRemote():
			r.health, check = r.wake(ctx, r.siteAt(r.Probed)) // it has a longer limit
		case row.needs == "" || before.Status == Pass:
			check = r.timed(ctx, row.run)
		case before.Status == Skip:
			check = skip(before.Detail)
		default:
			check = skip("An earlier problem must be mended first.")
		}
		if r.Probed.IsRemote() && check.Cause == probe.Unauthorized {
			check.Next, r.siteAt(r.Probed).httpDown = howToSaveKey(r.Probed), true
		}
		outcomes[row.id] = check
		r.report(about{id: row.id, title: row.title, server: r.siteAt(r.Probed).name()}, check)
	}
}

func (r *run) checkExecutable(context.Context) Check {
	if _, err := exec.LookPath(r.Ours.Stdio.Command); err != nil {
		return fail(probe.CommandNotFound, r.Ours.Stdio.Command+" was moved or deleted while it ran.", "Start MCP Desk again from its new place.")
	}
	return pass("%s, version %s", r.Ours.Stdio.Command, assets.Version)
}

var restartServer = Repair{Label: "Restart server", Restart: true}

func (r *run) checkHealth(ctx context.Context, entryNeedsHTTP bool) Check {
	if r.Probe.Command != "" && !entryNeedsHTTP {
		return skip("No HTTP server is running, and no entry needs one.")
	}
	probed := r.siteAt(r.Probed)
	if probed.httpDown {
		r.siteAt(Local).httpDown = r.probesOwnPort() && !r.Native.Alive()
		return skip("The container must be mended first.")
	}
	var err error
	if r.health, err = runner.FetchHealth(ctx, r.BaseURL); err == nil {
		return pass("%s answers, with %s.", r.BaseURL, counted(r.health.Tools, "tool"))
	}
	if probed.httpDown = r.BaseURL == probed.baseURL(); !probed.httpDown || r.Probed != Local {
		return failedAt(r.BaseURL, err)
	}
	if errors.Is(err, runner.ErrNotTicketServer) {
		return fail(probe.NotMCP, fmt.Sprintf("The port is taken: %v.", err), "Start the server on another port, and register again.")
	}
	switch check := failedAt(r.BaseURL, err); {
	case r.Native.Alive():
		return check.mendedBy(restartServer)
	case check.Cause == probe.PortClosed:
		return r.serverStopped()
	default:
		return check
	}
}

func (r *run) serverStopped() Check {
	return fail(probe.PortClosed, "The server is stopped: nothing is listening at "+r.siteAt(Local).baseURL()+".", "Start the server.").
		mendedBy(Repair{Label: "Start server", Restart: true})
}

func failedAt(baseURL string, err error) Check {
	if failure := probe.NetworkFailure(baseURL, err); failure != nil {
		return failed(failure)
	}
	return failed(err)
}

func (r *run) checkVersion(context.Context) Check {
	if r.health.Version == assets.Version {
		return pass("%s, the same as this app.", assets.Version)
	}
	if r.Probed.IsRemote() {
		return pass("%s, where this app is %s.", r.health.Version, assets.Version)
	}
	check := fail(causeStaleServer, fmt.Sprintf("The running server is version %s; this app is %s.", r.health.Version, assets.Version), "Restart the server.")
	if r.Native.Alive() && r.probesOwnPort() {
		return check.mendedBy(restartServer)
	}
	check.Next = "This app did not start it. Stop it where it was started, then start it from here."
	return check
}

func (r *run) checkSmokeTest(ctx context.Context) Check {
	test, err := runner.FetchSmokeTest(ctx, r.BaseURL, r.Probe.Headers)
	if err != nil {
		return failed(err)
	}
	if test.Status != 0 {
		return failed(&probe.ToolError{Reason: "At /test: " + test.Error, Next: test.Next, Status: test.Status})
	}
	for _, step := range test.Steps {
		if !step.OK {
			return wrongResult("At /test, %s failed: %s", step.Name, step.Detail)
		}
	}
	if !test.OK || len(test.Steps) == 0 {
		return wrongResult("/test did not report success.")
	}
	return pass("/test passed its %s.", counted(len(test.Steps), "step"))
}

func wrongResult(format string, args ...any) Check {
	return fail(causeWrongResult, fmt.Sprintf(format, args...), "Restart the server, and see its log with `mcpdesk logs`.")
}

func (r *run) checkTools(ctx context.Context) Check {
	var err error
	if r.session, err = probe.Connect(ctx, r.Probe); err != nil {
		return failed(err)
	}
	if r.tools, err = r.session.Tools(ctx); err != nil {
		return failed(err)
	}
	if len(r.tools) == 0 {
		return noTools()
	}
	if r.identity, err = r.session.Describe(ctx); err != nil {
		return failed(err)
	}
	if len(r.tools) != r.identity.ToolCount {
		return wrongResult("tools/list has %s, but the server's tool_count is %d.", counted(len(r.tools), "tool"), r.identity.ToolCount)
	}
	return pass("%s, as many as tool_count says.", counted(len(r.tools), "tool"))
}

func (r *run) checkQuery(ctx context.Context) Check {
	page, err := r.session.Tickets(ctx, probe.TicketFilter{}, "")
	if err != nil {
		return failed(err)
	}
	if len(page.Tickets) == 0 {
		return skip("The store holds no tickets.")
	}
	for _, ticket := range page.Tickets {
		if !strings.HasPrefix(ticket.ID, "TCK-") {
			return wrongResult("run_query returned a ticket with the id %q.", ticket.ID)
		}
	}
	return pass("The newest is %s.", page.Tickets[0].ID)
}

func (r *run) checkOutputSchema(context.Context) Check {
	if !slices.Contains(r.tools, probe.Tool{Name: "run_query", HasOutputSchema: true}) {
		return wrongResult("run_query is not listed with an outputSchema.")
	}
	return pass("A model can tell what its results hold.")
}

func (r *run) checkCompletion(ctx context.Context) Check {
	ids, err := r.session.Complete(ctx, "ticket://{id}", "id", "TCK-")
	if err != nil {
		return failed(err)
	}
	if len(ids) == 0 {
		return wrongResult("ticket://{id} offers no ids, although there are tickets.")
	}
	return pass("ticket://{id} offers %s.", counted(len(ids), "id"))
}
