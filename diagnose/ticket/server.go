package ticket

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"mcpdesk/assets"
	"mcpdesk/diagnose"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/ticketapi"
	"mcpdesk/runtime/wire"
)

// serverCheck is a row of the table of checks on the ticket server itself.
type serverCheck struct {
	id, title string
	needs     string // the id of a check that must have passed
	run       func(context.Context) diagnose.Check
}

// checkServer goes down the table. entryNeedsHTTP says that an editor expects the background server.
func (d *diagnosis) checkServer(ctx context.Context, entryNeedsHTTP bool) {
	needsForProbe := "executable"
	if d.Probe.Command == "" {
		needsForProbe = "health"
	}
	if d.Probed.IsRemote() {
		needsForProbe = "smoke-test" // which is the first to meet a refused key
	}
	checkHealth := func(ctx context.Context) diagnose.Check { return d.checkHealth(ctx, entryNeedsHTTP) }
	outcomes := map[string]diagnose.Check{}
	for _, row := range []serverCheck{
		{"executable", "Executable in place", "", d.checkExecutable},
		{"health", "HTTP server is healthy", "", checkHealth},
		{"version", "Running version", "health", d.checkVersion},
		{"smoke-test", "Server's own test", "health", d.checkSmokeTest},
		{"tools", "Tools are listed", needsForProbe, d.checkTools},
		{"query", "run_query returns tickets", "tools", d.checkQuery},
		{"output-schema", "run_query has an output schema", "tools", d.checkOutputSchema},
		{"completion", "Ticket ids complete", "query", d.checkCompletion},
		{"admin-password", "Admin password", "tools", d.checkAdminPassword},
	} {
		var check diagnose.Check
		before := outcomes[row.needs]
		switch {
		case row.id == "health" && d.Probed.IsRemote():
			d.health, check = d.wake(ctx, d.siteAt(d.Probed)) // it has a longer limit
		case row.needs == "" || before.Status == diagnose.Pass:
			check = d.Timed(ctx, row.run)
		case before.Status == diagnose.Skip:
			check = diagnose.Skipped(before.Detail)
		default:
			check = diagnose.Skipped("An earlier problem must be fixed first.")
		}
		if d.Probed.IsRemote() && check.Cause == wire.Unauthorized {
			check.Next = howToSaveKey(d.Probed)
			d.siteAt(d.Probed).httpDown = true
		}
		outcomes[row.id] = check
		d.Report(diagnose.Subject{ID: row.id, Title: row.title, Server: d.siteAt(d.Probed).name()}, check)
	}
}

func (d *diagnosis) checkExecutable(context.Context) diagnose.Check {
	program := d.local().Stdio.Command
	if _, err := exec.LookPath(program); err != nil {
		return diagnose.Failed(wire.CommandNotFound, program+" was moved or deleted while it ran.", "Start MCP Desk again from its new place.")
	}
	return diagnose.Passed("%s, version %s", program, assets.Version)
}

func (d *diagnosis) checkHealth(ctx context.Context, entryNeedsHTTP bool) diagnose.Check {
	if d.Probe.Command != "" && !entryNeedsHTTP {
		return diagnose.Skipped("No HTTP server is running, and no entry needs one.")
	}
	probed := d.siteAt(d.Probed)
	if probed.httpDown {
		d.local().httpDown = d.probesOwnPort() && !d.Native.Alive()
		return diagnose.Skipped("The container must be fixed first.")
	}
	var err error
	d.health, err = ticketapi.FetchHealth(ctx, d.BaseURL)
	if err == nil {
		return diagnose.Passed("%s answers, with %s.", d.BaseURL, diagnose.Counted(d.health.Tools, "tool"))
	}
	probed.httpDown = d.BaseURL == probed.baseURL()
	check := failedAt(d.BaseURL, err)
	switch {
	case !probed.httpDown || d.Probed != Local:
		return check
	case errors.Is(err, ticketapi.ErrNotTicketServer):
		return diagnose.Failed(wire.NotMCP, fmt.Sprintf("The port is taken: %v.", err), "Start the server on another port, and register again.")
	case d.Native.Alive():
		return check.MendedBy(restartServer)
	case check.Cause == wire.PortClosed:
		return probed.stopped()
	}
	return check
}

func failedAt(baseURL string, err error) diagnose.Check {
	if failure := wire.NetworkFailure(baseURL, err); failure != nil {
		return failedWith(failure)
	}
	return failedWith(err)
}

func (d *diagnosis) checkVersion(context.Context) diagnose.Check {
	if d.health.Version == assets.Version {
		return diagnose.Passed("%s, the same as this app.", assets.Version)
	}
	if d.Probed.IsRemote() {
		return diagnose.Passed("%s, where this app is %s.", d.health.Version, assets.Version)
	}
	detail := fmt.Sprintf("The running server is version %s; this app is %s.", d.health.Version, assets.Version)
	check := diagnose.Failed(causeStaleServer, detail, "Restart the server.")
	if d.Native.Alive() && d.probesOwnPort() {
		return check.MendedBy(restartServer)
	}
	check.Next = "This app did not start it. Stop it where it was started, then start it from here."
	return check
}

func (d *diagnosis) checkSmokeTest(ctx context.Context) diagnose.Check {
	test, err := ticketapi.FetchSmokeTest(ctx, d.BaseURL, d.Probe.Headers)
	if err != nil {
		return failedWith(err)
	}
	if test.Status != 0 {
		return failedWith(&ticketapi.ToolError{Reason: "At /test: " + test.Error, Next: test.Next, Status: test.Status})
	}
	for _, step := range test.Steps {
		if !step.OK {
			return wrongResult("At /test, %s failed: %s", step.Name, step.Detail)
		}
	}
	if !test.OK || len(test.Steps) == 0 {
		return wrongResult("/test did not report success.")
	}
	return diagnose.Passed("/test passed its %s.", diagnose.Counted(len(test.Steps), "step"))
}

func (d *diagnosis) checkTools(ctx context.Context) diagnose.Check {
	var err error
	d.session, err = ticketapi.Connect(ctx, d.Probe)
	if err != nil {
		return failedWith(err)
	}
	d.tools, err = d.session.Tools(ctx)
	if err != nil {
		return failedWith(err)
	}
	if len(d.tools) == 0 {
		return diagnose.NoTools()
	}
	d.identity, err = d.session.Describe(ctx)
	if err != nil {
		return failedWith(err)
	}
	count := diagnose.Counted(len(d.tools), "tool")
	if len(d.tools) != d.identity.ToolCount {
		return wrongResult("tools/list has %s, but the server's tool_count is %d.", count, d.identity.ToolCount)
	}
	return diagnose.Passed("%s, as many as tool_count says.", count)
}

func (d *diagnosis) checkQuery(ctx context.Context) diagnose.Check {
	page, err := d.session.Tickets(ctx, ticketapi.TicketFilter{}, "")
	if err != nil {
		return failedWith(err)
	}
	if len(page.Tickets) == 0 {
		return diagnose.Skipped("The store holds no tickets.")
	}
	for _, ticket := range page.Tickets {
		if !strings.HasPrefix(ticket.ID, "TCK-") {
			return wrongResult("run_query returned a ticket with the id %q.", ticket.ID)
		}
	}
	return diagnose.Passed("The newest is %s.", page.Tickets[0].ID)
}

func (d *diagnosis) checkOutputSchema(context.Context) diagnose.Check {
	isQueryWithSchema := func(tool client.Tool) bool { return tool.Name == "run_query" && tool.HasOutputSchema() }
	if !slices.ContainsFunc(d.tools, isQueryWithSchema) {
		return wrongResult("run_query is not listed with an outputSchema.")
	}
	return diagnose.Passed("A model can tell what its results hold.")
}

func (d *diagnosis) checkCompletion(ctx context.Context) diagnose.Check {
	ids, err := d.session.Complete(ctx, client.Completion{Template: "ticket://{id}", Argument: "id", Typed: "TCK-"})
	if err != nil {
		return failedWith(err)
	}
	if len(ids) == 0 {
		return wrongResult("ticket://{id} offers no ids, although there are tickets.")
	}
	return diagnose.Passed("ticket://{id} offers %s.", diagnose.Counted(len(ids), "id"))
}

func (d *diagnosis) checkAdminPassword(context.Context) diagnose.Check {
	switch {
	case d.Probed.IsRemote():
		return diagnose.Skipped("A remote host has its own.")
	case !d.identity.NeedsCredential():
		return diagnose.Skipped("Auth is " + cmp.Or(d.identity.AuthMode, "off") + ".")
	case d.DefaultPassword:
		detail := "Auth is on, but the admin password is still the published one, so any program of your account can switch it off."
		return diagnose.Warned(causeDefaultPassword, detail, "Choose another in Settings, or run `mcpdesk config admin-password generate`.")
	}
	return diagnose.Passed("It is not the published one.")
}
