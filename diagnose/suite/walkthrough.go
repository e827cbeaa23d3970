package suite

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/assets"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/wait"
	"mcpdesk/runtime/wire"
)

// The eras of the protocol: with a handshake and sessions, and the 2026 revision.
const (
	legacyEra = "legacy"
	modernEra = "modern"
)

// Way is a transport, and a showcase to be reached by it.
type Way struct {
	Transport string // stdio, http or sse
	Target    wire.Target
}

// Cell is one capability over one transport in one era. A skip says why it cannot apply.
type Cell struct {
	Capability string `json:"capability"`
	Transport  string `json:"transport"`
	Era        string `json:"era"`
	Status     string `json:"status"`
	Detail     string `json:"detail,omitempty"`
}

// Grid is the outcome of a walkthrough. Its cells go row by row.
type Grid struct {
	OK    bool   `json:"ok"`
	Cells []Cell `json:"cells"`
}

// inapplicable is why a capability does not exist in a column.
type inapplicable string

func (i inapplicable) Error() string { return string(i) }

// Walk exercises every capability of the showcase by each way, in both eras. Its error means that a way leads to no showcase.
func Walk(ctx context.Context, ways []Way) (Grid, error) {
	var columns []*column
	toggling := new(sync.Mutex)
	for _, way := range ways {
		for _, era := range []string{legacyEra, modernEra} {
			c := &column{Way: way, modern: era == modernEra, era: era, toggling: toggling}
			if err := c.open(ctx); err != nil {
				return Grid{}, fmt.Errorf("over %s, in the %s era: %w", way.Transport, era, err)
			}
			defer c.session.Close()
			if columns = append(columns, c); c.session.Name != assets.ShowcaseName {
				return Grid{}, fmt.Errorf("the server is %.80q, and not the showcase: start that with `mcpdesk serve --showcase --http`", c.session.Name)
			}
		}
	}
	cells := make([]Cell, len(capabilities)*len(columns))
	var walking sync.WaitGroup
	for x, c := range columns {
		walking.Go(func() {
			for y, capability := range capabilities {
				cells[y*len(columns)+x] = c.try(ctx, capability.name, capability.check)
			}
		})
	}
	walking.Wait()
	return Grid{OK: !slices.ContainsFunc(cells, func(cell Cell) bool { return cell.Status == failed }), Cells: cells}, ctx.Err()
}

// column is one session of the walkthrough, with all that it has heard.
type column struct {
	Way
	era      string
	modern   bool
	toggling *sync.Mutex // the bonus is the same for every client of a server
	session  *client.Session

	mu    sync.Mutex
	heard []notice
}

type notice struct {
	method string
	params json.RawMessage
}

func (c *column) open(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, DefaultTimeout)
	defer cancel()
	c.session, err = client.Open(ctx, c.Target, client.Options{
		Modern: c.modern, Listen: true,
		OnNotification: func(method string, params json.RawMessage) {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.heard = append(c.heard, notice{method, params})
		},
		Elicit: func(_ context.Context, question client.Question) client.Answer {
			return client.Answer{Action: "accept", Content: json.RawMessage(encode(map[string]string{"name": "asked " + question.Message}))}
		},
	})
	return err
}

// another is a second session like this one. The caller closes it.
func (c *column) another(ctx context.Context) (*column, error) {
	other := &column{Way: c.Way, modern: c.modern}
	return other, other.open(ctx)
}

func (c *column) try(ctx context.Context, name string, check func(*column, context.Context) error) Cell {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	c.forget()
	cell := Cell{Capability: name, Transport: c.Transport, Era: c.era, Status: passed}
	if err := check(c, ctx); errors.As(err, new(inapplicable)) {
		cell.Status, cell.Detail = skipped, err.Error()
	} else if err != nil {
		cell.Status, cell.Detail = failed, err.Error()
	}
	return cell
}

func (c *column) forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.heard = nil
}

// notices are the params of those that have been heard with a method.
func (c *column) notices(method string) (all []any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, heard := range c.heard {
		if heard.method == method {
			all = append(all, decode(heard.params))
		}
	}
	return all
}

// await waits for a notification that covers wanted. A result can overtake its own notifications.
func (c *column) await(ctx context.Context, method, wanted string) error {
	return waitFor(ctx, method+" with "+wanted, func() bool {
		return slices.ContainsFunc(c.notices(method), func(params any) bool { return wanted == "{}" || covers(params, decode([]byte(wanted))) })
	})
}

func waitFor(ctx context.Context, what string, hasCome func() bool) error {
	if !wait.Until(ctx, 10*time.Millisecond, hasCome) {
		return fmt.Errorf("waited in vain for %s", what)
	}
	return nil
}

// wants sends a request, whose result must cover wanted. Both params and wanted are JSON.
func (c *column) wants(ctx context.Context, method, params, wanted string) error {
	raw, err := c.ask(ctx, method, params)
	if err == nil && !covers(decode(raw), decode([]byte(wanted))) {
		return fmt.Errorf("%s %s gave %.300s, without %s", method, params, raw, wanted)
	}
	return err
}

func (c *column) ask(ctx context.Context, method, params string) (json.RawMessage, error) {
	object, _ := decode([]byte(params)).(map[string]any)
	if meta, has := object["_meta"].(map[string]any); has {
		object["_meta"] = client.Params(meta)
	}
	return c.session.Request(ctx, mcp.MCPMethod(method), object)
}

// listen opens a modern subscription, which lasts until ctx ends. The older revisions need none.
func (c *column) listen(ctx context.Context, filter string) error {
	if !c.modern {
		return nil
	}
	go c.ask(ctx, "subscriptions/listen", `{"notifications": `+filter+`}`) //nolint:errcheck // a fault shows as no acknowledgement
	return c.await(ctx, "notifications/subscriptions/acknowledged", "{}")
}
