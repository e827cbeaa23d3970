package operate

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-resty/resty/v2"

	"mcpdesk/app/checklist"
	"mcpdesk/diagnose"
	"mcpdesk/runtime/loopback"
	"mcpdesk/runtime/wire"
)

const openTickets = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"run_query","arguments":{"schema":"tickets","filter":{"status":"open"}}}}`

// FetchSnippet is JavaScript by which a web page calls the server at base. It holds no real key.
func FetchSnippet(base string) string {
	address, _ := json.Marshal(base + "/mcp") // a text always encodes
	return `const response = await fetch(` + string(address) + `, {
  method: "POST",
  headers: {
    "Content-Type": "application/json",
    "Accept": "application/json",
    "Authorization": "Bearer YOUR_API_KEY", // leave this line out if you have no key
  },
  body: JSON.stringify({
    jsonrpc: "2.0", id: 1, method: "tools/call",
    params: { name: "run_query", arguments: { schema: "tickets", filter: { status: "open" } } },
  }),
});
const { result } = await response.json();
console.log(result.structuredContent);`
}

// Page is a web page that wants to call a server.
type Page struct {
	Origin  string
	Headers map[string]string
	// HowToAllow is the next step if its origin is turned away.
	HowToAllow string
}

// send makes a request as a browser would for the page, and returns why the browser would withhold the answer.
func (p Page) send(ctx context.Context, method, address string) (*resty.Response, error) {
	browser := resty.New().SetTimeout(callTimeout).SetResponseBodyLimit(4 << 20).SetDisableWarn(true).SetCloseConnection(true).
		SetRedirectPolicy(resty.RedirectPolicyFunc(func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }))
	request, asked := browser.R().SetContext(ctx).SetHeader("Origin", p.Origin), []string{"content-type"}
	for name := range maps.Keys(p.Headers) {
		asked = append(asked, strings.ToLower(name))
	}
	if method == http.MethodOptions {
		request.SetHeader("Access-Control-Request-Method", http.MethodPost).SetHeader("Access-Control-Request-Headers", strings.Join(asked, ","))
	} else {
		request.SetHeaders(p.Headers).SetHeader("Content-Type", "application/json").SetHeader("Accept", "application/json").SetBody(openTickets)
	}
	response, err := request.Execute(method, address)
	if failure := wire.NetworkFailure(address, err); failure != nil {
		return nil, failure
	} else if err != nil {
		return nil, err
	}
	invited := response.Header().Values("Access-Control-Allow-Origin")
	if !response.IsSuccess() || len(invited) != 1 || invited[0] != p.Origin && invited[0] != "*" {
		return response, fmt.Errorf("the server answered HTTP %d, and does not invite %s", response.StatusCode(), p.Origin)
	}
	allowed := strings.ToLower(response.Header().Get("Access-Control-Allow-Headers"))
	if i := slices.IndexFunc(asked, func(name string) bool { return !strings.Contains(allowed, name) }); method == http.MethodOptions && i >= 0 {
		return response, fmt.Errorf("the server invites %s, but not its header %s", p.Origin, asked[i])
	}
	return response, nil
}

// TestPage plays a web page, and then a stranger's. It only reads.
func (s *Server) TestPage(ctx context.Context, page Page) (checklist.Report, error) {
	if s.URL == "" {
		return checklist.Report{}, ErrNoHTTP
	}
	var report checklist.Report
	advise := func(next string) { report.Steps[len(report.Steps)-1].Next = next }
	address := s.URL + "/mcp"
	response, err := page.send(ctx, http.MethodOptions, address)
	switch {
	case report.Record("Preflight", err, "The server invites %s.", page.Origin):
		count, next, err := page.query(ctx, address)
		report.Record("run_query", err, "The page can read the answer. Open tickets in it: %d.", count)
		advise(next)
	case response == nil:
		return report.Conclude(ctx, "The browser test", "")
	case response.StatusCode() == http.StatusForbidden:
		advise(page.HowToAllow)
	default:
		advise("Check the server's URL, and that a proxy before it passes OPTIONS requests and CORS headers on.")
	}
	if server, _ := url.Parse(s.URL); strings.HasPrefix(page.Origin, "https:") && server.Scheme == "http" && !loopback.IsLocal(server) {
		report.Steps = append(report.Steps, checklist.Step{
			Name:   "Mixed content",
			Status: diagnose.Fail,
			Detail: "A browser lets no https page call plain http on another machine.",
			Next:   "Put the server behind HTTPS.",
		})
	}

	stranger := Page{Origin: "https://stranger-" + strings.ToLower(rand.Text()[:8]) + ".example"}
	var intrusion error
	for _, method := range []string{http.MethodOptions, http.MethodPost} {
		if response, err := stranger.send(ctx, method, address); response == nil {
			intrusion = cmp.Or(intrusion, err)
		} else if err == nil || method == http.MethodPost && response.IsSuccess() {
			intrusion = fmt.Errorf("%s got HTTP %d for its %s: look for a proxy that answers CORS itself, or drops the Origin header", stranger.Origin, response.StatusCode(), method)
		}
	}
	report.Record("A stranger is turned away", intrusion, "%s may not call.", stranger.Origin)
	return report.Conclude(ctx, "The browser test", "A page at "+page.Origin+" can call the server, and a stranger's cannot.")
}

func (p Page) query(ctx context.Context, address string) (count int, next string, _ error) {
	response, err := p.send(ctx, http.MethodPost, address)
	if err != nil {
		return 0, "Check that a proxy before the server passes CORS headers on.", err
	}
	var reply struct {
		Result struct {
			StructuredContent struct {
				OK            bool
				Count, Status int
				Error, Next   string
			}
		}
	}
	switch err, result := json.Unmarshal(response.Body(), &reply), &reply.Result.StructuredContent; {
	case err == nil && result.OK:
		return result.Count, "", nil
	case result.Status == http.StatusUnauthorized || result.Status == http.StatusForbidden:
		return 0, "Give the page an API key with the read scope.", fmt.Errorf("the origin is allowed, but the call is denied: %s", result.Error)
	default:
		return 0, result.Next, fmt.Errorf("the call failed: %s", cmp.Or(result.Error, "the answer is not the ticket server's"))
	}
}
