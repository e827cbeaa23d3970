package operate

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-resty/resty/v2"

	"mcpdesk/app/checklist"
	"mcpdesk/diagnose"
	"mcpdesk/runtime/loopback"
	"mcpdesk/runtime/wire"
)

const openTicketsCall = `{"jsonrpc":"2.0","id":1,"method":"tools/call",` +
	`"params":{"name":"run_query","arguments":{"schema":"tickets","filter":{"status":"open"}}}}`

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

// TestPage plays a web page, and then a stranger's. It only reads.
func (s *Server) TestPage(ctx context.Context, page Page) (checklist.Report, error) {
	if s.URL == "" {
		return checklist.Report{}, ErrNoHTTP
	}
	var report checklist.Report
	address := s.URL + "/mcp"
	response, err := page.preflight(ctx, address)
	report.Record("Preflight", err, "The server invites %s.", page.Origin)
	switch {
	case err == nil:
		count, next, err := page.countOpenTickets(ctx, address)
		report.Record("run_query", err, "The page can read the answer. Open tickets in it: %d.", count)
		lastStep(&report).Next = next
	case response == nil:
		return report.Conclude(ctx, "The browser test", "")
	case response.StatusCode() == http.StatusForbidden:
		lastStep(&report).Next = page.HowToAllow
	default:
		lastStep(&report).Next = "Check the server's URL, and that a proxy before it passes OPTIONS requests and CORS headers on."
	}
	if isMixedContent(page.Origin, s.URL) {
		report.Steps = append(report.Steps, checklist.Step{
			Name:   "Mixed content",
			Status: diagnose.Fail,
			Detail: "A browser lets no https page call plain http on another machine.",
			Next:   "Put the server behind HTTPS.",
		})
	}
	stranger := Page{Origin: "https://stranger-" + randomSuffix(8) + ".example"}
	report.Record("A stranger is turned away", stranger.checkTurnedAway(ctx, address), "%s may not call.", stranger.Origin)
	return report.Conclude(ctx, "The browser test", "A page at "+page.Origin+" can call the server, and a stranger's cannot.")
}

func isMixedContent(origin, serverURL string) bool {
	server, _ := url.Parse(serverURL) // it has just answered a request
	return strings.HasPrefix(origin, "https:") && server.Scheme == "http" && !loopback.IsLocal(server)
}

// preflight asks, as a browser would, whether the page may call. With a response, the error is why it may not.
func (p Page) preflight(ctx context.Context, address string) (*resty.Response, error) {
	headerNames := []string{"content-type"}
	for name := range p.Headers {
		headerNames = append(headerNames, strings.ToLower(name))
	}
	request := p.newRequest(ctx).
		SetHeader("Access-Control-Request-Method", http.MethodPost).
		SetHeader("Access-Control-Request-Headers", strings.Join(headerNames, ","))
	response, err := p.send(request, http.MethodOptions, address)
	if err != nil {
		return response, err
	}
	allowed := strings.ToLower(response.Header().Get("Access-Control-Allow-Headers"))
	for _, name := range headerNames {
		if !strings.Contains(allowed, name) {
			return response, fmt.Errorf("the server invites %s, but not its header %s", p.Origin, name)
		}
	}
	return response, nil
}

// post asks for the open tickets. With a response, the error is why a browser would withhold it from the page.
func (p Page) post(ctx context.Context, address string) (*resty.Response, error) {
	request := p.newRequest(ctx).
		SetHeaders(p.Headers).
		SetHeader("Content-Type", "application/json").
		SetHeader("Accept", "application/json").
		SetBody(openTicketsCall)
	return p.send(request, http.MethodPost, address)
}

func (p Page) newRequest(ctx context.Context) *resty.Request {
	keepRedirect := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	browser := resty.New().
		SetTimeout(callTimeout).
		SetResponseBodyLimit(4 << 20).
		SetDisableWarn(true).
		SetCloseConnection(true).
		SetRedirectPolicy(resty.RedirectPolicyFunc(keepRedirect))
	return browser.R().SetContext(ctx).SetHeader("Origin", p.Origin)
}

func (p Page) send(request *resty.Request, method, address string) (*resty.Response, error) {
	response, err := request.Execute(method, address)
	if failure := wire.NetworkFailure(address, err); failure != nil {
		return nil, failure
	}
	if err != nil {
		return nil, err
	}
	if !response.IsSuccess() || !p.isAllowedBy(response) {
		return response, fmt.Errorf("the server answered HTTP %d, and does not invite %s", response.StatusCode(), p.Origin)
	}
	return response, nil
}

func (p Page) isAllowedBy(response *resty.Response) bool {
	origins := response.Header().Values("Access-Control-Allow-Origin")
	return len(origins) == 1 && (origins[0] == p.Origin || origins[0] == "*")
}

// checkTurnedAway also fails a POST that the server carries out, even though a browser would withhold its answer.
func (p Page) checkTurnedAway(ctx context.Context, address string) error {
	preflight, preflightErr := p.preflight(ctx, address)
	post, postErr := p.post(ctx, address)
	switch {
	case post != nil && post.IsSuccess():
		return p.admittedError(http.MethodPost, post)
	case preflightErr == nil:
		return p.admittedError(http.MethodOptions, preflight)
	case preflight == nil:
		return preflightErr
	case post == nil:
		return postErr
	}
	return nil
}

func (p Page) admittedError(method string, response *resty.Response) error {
	return fmt.Errorf("%s got HTTP %d for its %s: look for a proxy that answers CORS itself, or drops the Origin header",
		p.Origin, response.StatusCode(), method)
}

type queryReply struct {
	Result struct {
		StructuredContent struct {
			OK            bool
			Count, Status int
			Error, Next   string
		}
	}
}

// countOpenTickets gives the next step along with an error.
func (p Page) countOpenTickets(ctx context.Context, address string) (count int, next string, _ error) {
	response, err := p.post(ctx, address)
	if err != nil {
		return 0, "Check that a proxy before the server passes CORS headers on.", err
	}
	var reply queryReply
	err = json.Unmarshal(response.Body(), &reply)
	result := reply.Result.StructuredContent
	switch {
	case err == nil && result.OK:
		return result.Count, "", nil
	case isDenial(result.Status):
		next = "Give the page an API key with the read scope."
		return 0, next, fmt.Errorf("the origin is allowed, but the call is denied: %s", result.Error)
	}
	return 0, result.Next, fmt.Errorf("the call failed: %s", cmp.Or(result.Error, "the answer is not the ticket server's"))
}
