package ticketapi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/go-resty/resty/v2"

	"mcpdesk/assets"
)

// ErrNotTicketServer means that something answered, but not as the ticket server does.
var ErrNotTicketServer = errors.New("something other than the ticket server answers")

var plainHTTP = sync.OnceValue(func() *resty.Client {
	return resty.New().SetRedirectPolicy(resty.NoRedirectPolicy()).SetResponseBodyLimit(1<<20).SetHeader("Accept", "application/json")
})

// Health is a server's answer at /health.
type Health struct {
	OK      bool   `json:"ok"`
	Service string `json:"service"`
	Version string `json:"version"`
	Tools   int    `json:"tools"`
	StoreID string `json:"store_id"`
	Error   string `json:"error"`

	AuthMode string `json:"auth_mode"`
	// NotOwner says that the server is private, and does not take us for its owner.
	NotOwner bool `json:"needs_credential"`
}

// FetchHealth asks the server at baseURL how it is. An answer that is not "ok" is an error too.
func FetchHealth(ctx context.Context, baseURL string) (health Health, err error) {
	status, err := fetchJSON(ctx, baseURL+"/health", nil, &health)
	switch {
	case err != nil:
		return Health{}, err
	case health.Service != assets.ServerName:
		return Health{}, &StrangeAnswer{URL: baseURL + "/health", Status: status}
	case !health.OK:
		return health, fmt.Errorf("the server is unhealthy: %s", health.Error)
	}
	return health, nil
}

// SmokeTest is a server's answer at /test.
type SmokeTest struct {
	OK    bool `json:"ok"`
	Steps []struct {
		Name   string `json:"name"`
		OK     bool   `json:"ok"`
		Detail string `json:"detail"`
	} `json:"steps"`

	// Why the test was denied, if it was.
	Status int    `json:"status"`
	Error  string `json:"error"`
	Next   string `json:"next"`
}

// FetchSmokeTest has the server at baseURL run its read-only test.
func FetchSmokeTest(ctx context.Context, baseURL string, headers map[string]string) (test SmokeTest, err error) {
	_, err = fetchJSON(ctx, baseURL+"/test", headers, &test)
	return test, err
}

// fetchJSON reads the body whatever the status, since a failing server says why in it.
func fetchJSON(ctx context.Context, url string, headers map[string]string, into any) (status int, _ error) {
	response, err := plainHTTP().R().SetContext(ctx).SetHeaders(headers).Get(url)
	hasAnswered := response != nil && response.RawResponse != nil && ctx.Err() == nil
	if hasAnswered && (err != nil || json.Unmarshal(response.Body(), into) != nil) {
		return 0, &StrangeAnswer{URL: url, Status: response.StatusCode(), Location: response.Header().Get("Location")}
	}
	if err != nil {
		return 0, err
	}
	return response.StatusCode(), nil
}

// StrangeAnswer is an ErrNotTicketServer with what is known of the answer.
type StrangeAnswer struct {
	URL      string
	Status   int
	Location string // of a redirect, which is never followed
}

func (a *StrangeAnswer) Error() string {
	if a.Location != "" {
		return a.URL + " redirects to " + strings.Split(a.Location, "?")[0] + ", which was not followed" // a query may hold a token
	}
	return fmt.Sprintf("%v at %s (HTTP %d)", ErrNotTicketServer, a.URL, a.Status)
}

func (*StrangeAnswer) Unwrap() error { return ErrNotTicketServer }
