package tickets

import (
	"context"

	"mcpdesk/app/state"
	"mcpdesk/app/usage"
	"mcpdesk/diagnose"
	"mcpdesk/runtime/ticketapi"
	"mcpdesk/runtime/wire"
)

// StatusAt asks any ticket server for its health, with no credential.
func StatusAt(ctx context.Context, pasted string) (ticketapi.Status, error) {
	baseURL, err := state.TidyURL(pasted)
	if err != nil || baseURL == "" {
		return ticketapi.Status{}, usage.Errorf("--url needs a server's address with no password in it, such as https://desk.example.com")
	}
	ctx, cancel := context.WithTimeout(ctx, diagnose.DefaultTimeout)
	defer cancel()
	health, err := ticketapi.FetchHealth(ctx, baseURL)
	status := ticketapi.Status{State: ticketapi.Running, Running: err == nil, URL: baseURL, Version: health.Version, StoreID: health.StoreID}
	if failure := wire.NetworkFailure(baseURL, err); failure != nil {
		status.State, status.Problem = ticketapi.Stopped, failure.Detail
	} else if err != nil {
		status.State, status.Problem = ticketapi.Unhealthy, err.Error()
	}
	return status, nil
}
