package relay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/tmaxmax/go-sse"
)

// session is what the server gave in answer to initialize. The 2026 revision has none.
type session struct{ id, version string }

// handshake is what it takes to open the client's session again, on a server that has restarted.
type handshake struct {
	streaming sync.Once
	renewing  sync.Mutex

	mu      sync.Mutex
	session session
	hello   message
	wishes  map[string]message // the log level, and each subscription by its URI
}

// isWish reports whether a request changes what its session is sent.
func isWish(method mcp.MCPMethod) bool {
	return method == mcp.MethodSetLogLevel || method == mcp.MethodResourcesSubscribe || method == mcp.MethodResourcesUnsubscribe
}

func (h *handshake) current() session {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.session
}

func (h *handshake) remember(wish message) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if wish.Method == mcp.MethodResourcesUnsubscribe {
		delete(h.wishes, wish.params().URI)
	} else if h.wishes != nil {
		h.wishes[wish.params().URI] = wish
	}
}

func (f *front) greet(ctx context.Context, hello message) (session, message, error) {
	reply, id, err := f.exchange(ctx, session{}, hello, f.deliver)
	var agreed struct{ ProtocolVersion string }
	_ = json.Unmarshal(reply.Result, &agreed) // an error has no result
	return session{id, agreed.ProtocolVersion}, reply, err
}

func (f *front) initialize(ctx context.Context, hello message) error {
	opened, reply, err := f.greet(ctx, hello)
	if err != nil {
		return err
	}
	f.handshake.mu.Lock()
	f.handshake.session, f.handshake.hello, f.handshake.wishes = opened, hello, map[string]message{}
	f.handshake.mu.Unlock()
	f.deliver(reply)
	return nil
}

// renew replaces a session that the server has lost. The client notices nothing.
func (f *front) renew(ctx context.Context, lost session) (session, error) {
	h := &f.handshake
	h.renewing.Lock()
	defer h.renewing.Unlock()
	h.mu.Lock()
	present, hello := h.session, h.hello
	replay := []message{{Method: mcp.MethodNotificationInitialized, raw: []byte(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)}}
	for _, wish := range h.wishes {
		replay = append(replay, wish)
	}
	h.mu.Unlock()
	if present != lost {
		return present, nil
	}

	opened, reply, err := f.greet(ctx, hello)
	if err == nil && reply.Error != nil {
		err = fmt.Errorf("the server has restarted, and refuses a new session: %s", reply.Error)
	}
	for i := 0; err == nil && i < len(replay); i++ {
		_, _, err = f.exchange(ctx, opened, replay[i], f.deliver)
	}
	if err != nil {
		return lost, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.session = opened
	return opened, nil
}

// The pauses before a stream is opened again.
const (
	longestPause = 2 * time.Second
	deniedPause  = 15 * time.Second
)

// keepStream passes on what the server sends unasked, and opens the stream again whenever it ends.
func (f *front) keepStream(ctx context.Context) {
	var last session
	lastEventID, unknown := "", 0
	for wait := time.Duration(0); pause(ctx, wait); {
		if within := f.handshake.current(); within != last {
			last, lastEventID = within, ""
		}
		wait = min(wait+retryPause, longestPause)
		switch status := f.stream(ctx, last, &lastEventID); status {
		case http.StatusOK:
			wait, unknown = retryPause, 0
		case 0: // not reachable just now
		case http.StatusMethodNotAllowed:
			return
		case http.StatusNotFound:
			if last.id == "" || unknown == 2 {
				return // not even a new session has a stream
			}
			if _, err := f.renew(ctx, last); err == nil {
				wait, unknown = 0, unknown+1
			}
		default:
			wait = deniedPause
		}
	}
}

// stream returns the status that the stream was opened with, once it has ended, or 0 for none.
func (f *front) stream(ctx context.Context, within session, lastEventID *string) (status int) {
	request, err := f.request(ctx, http.MethodGet, within, nil)
	if err != nil {
		return 0
	}
	request.Header.Set("Accept", "text/event-stream")
	if *lastEventID != "" {
		request.Header.Set("Last-Event-ID", *lastEventID)
	}
	response, err := f.client.Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK && !isStream(response) {
		return http.StatusMethodNotAllowed
	}
	for event, err := range sse.Read(response.Body, &sse.ReadConfig{MaxEventSize: maxMessageBytes}) {
		if heard, parseErr := parse([]byte(event.Data)); err == nil && parseErr == nil {
			f.deliver(heard)
			*lastEventID = event.LastEventID
		}
	}
	return response.StatusCode
}

// keepListening is keepStream for the 2026 revision, where the stream is a request that has no end of its own.
func (f *front) keepListening(ctx context.Context, listen message) error {
	acknowledged := false
	hear := func(heard message) {
		isAcknowledgement := heard.Method == mcp.MethodNotificationSubscriptionsAcknowledged
		if !isAcknowledgement || !acknowledged {
			f.deliver(heard)
		}
		acknowledged = acknowledged || isAcknowledgement
	}
	for {
		reply, _, err := f.exchange(ctx, session{}, listen, hear)
		if err == nil && (reply.Error != nil || !acknowledged) {
			f.deliver(reply)
			return nil
		}
		if !acknowledged && !errors.As(err, new(brokenError)) || !pause(ctx, longestPause/4) {
			return err
		}
	}
}

// sayGoodbye ends the session, so that the server need not wait for it to expire.
func (f *front) sayGoodbye(ctx context.Context) {
	within := f.handshake.current()
	if within.id == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if request, err := f.request(ctx, http.MethodDelete, within, nil); err == nil {
		if response, err := f.client.Do(request); err == nil {
			response.Body.Close()
		}
	}
}
