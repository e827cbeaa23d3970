package tickets

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"mcpdesk/app/checklist"
	"mcpdesk/app/desktop"
	"mcpdesk/app/state"
	"mcpdesk/app/tickets/operate"
	"mcpdesk/app/usage"
	"mcpdesk/runtime/ticketapi"
)

// TestPage plays a web page at an origin, with the credential that was given or else the key that editors have.
func (o *Operator) TestPage(ctx context.Context, typedOrigin string) (checklist.Report, error) {
	tidied, err := state.TidyURL(typedOrigin)
	if err != nil || tidied == "" {
		return checklist.Report{}, usage.Errorf("give the page's origin, such as https://app.example.com")
	}
	address, _ := url.Parse(tidied) // it was just tidied
	origin := address.Scheme + "://" + address.Host
	credential := cmp.Or(o.given, ticketapi.Credential{Key: o.key})
	return o.Server.TestPage(ctx, operate.Page{
		Origin:     origin,
		Headers:    credential.On(ticketapi.Target{}).Headers,
		HowToAllow: o.howToAllow(origin),
	})
}

func (o *Operator) howToAllow(origin string) string {
	switch {
	case !o.Own:
		return fmt.Sprintf("Add %s to CORS_ORIGINS on the server's host, and restart the server.", origin)
	case slices.Contains(strings.Split(o.settings.CORSOrigins, ","), origin):
		return "It is among the allowed origins, which the server reads when it starts: restart it."
	default:
		return fmt.Sprintf("Add it to the allowed origins, as `mcpdesk cors add %s` does, and restart the server.", origin)
	}
}

// OpenBrowserClient opens the server's in-browser MCP client, and returns its address.
func (o *Operator) OpenBrowserClient() (string, error) {
	if o.URL == "" {
		return "", operate.ErrNoHTTP
	}
	page := o.URL + "/clients/browser.html"
	return page, desktop.Open(page)
}
