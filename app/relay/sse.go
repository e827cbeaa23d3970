package relay

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/tmaxmax/go-sse"

	"mcpdesk/diagnose/probe"
	"mcpdesk/runtime/redact"
)

// legacyFront serves a server of the SSE transport: every answer comes on one stream, which names the URL to post to.
type legacyFront struct {
	*front
	endpoint chan *url.URL
	waiting  sync.Map // the ids of requests that have no answer yet
}

// ConnectSSE is Connect for the legacy transport. There the stream is the session, so it ends when that does.
func ConnectSSE(ctx context.Context, upstream Upstream, in io.Reader, out io.Writer) error {
	f := &legacyFront{front: newFront(upstream, out), endpoint: make(chan *url.URL, 1)}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	ended := make(chan error, 2)
	go func() { ended <- f.listen(ctx) }()
	go func() {
		endpoint := sync.OnceValue(func() *url.URL { return <-f.endpoint })
		err := readLines(in, func(line []byte) {
			if m, ok := f.admit(line); ok {
				f.report(ctx, m, f.send(ctx, endpoint(), m))
			}
		})
		defer time.AfterFunc(lastAnswers, cancel).Stop()
		f.calls.Wait()
		ended <- err
	}()
	return firstEnd(ctx, ended)
}

func (f *legacyFront) open(ctx context.Context) (*http.Response, error) {
	for deadline := time.Now().Add(f.Patience); ; {
		request, err := f.request(ctx, http.MethodGet, session{}, nil)
		if err != nil {
			return nil, err
		}
		request.Header.Set("Accept", "text/event-stream")
		response, err := f.client.Do(request)
		failure := probe.NetworkFailure(redact.Text(f.URL), err)
		if failure == nil {
			return response, err
		}
		if failure.Cause != probe.PortClosed || time.Now().After(deadline) || !pause(ctx, retryPause) {
			return nil, failure
		}
	}
}

func (f *legacyFront) listen(ctx context.Context) error {
	response, err := f.open(ctx)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if !isStream(response) {
		return refusal(response, nil)
	}
	for event, err := range sse.Read(response.Body, &sse.ReadConfig{MaxEventSize: maxMessageBytes}) {
		if base := response.Request.URL; err == nil && event.Type == "endpoint" {
			endpoint, err := base.Parse(event.Data)
			if err != nil || endpoint.Scheme != base.Scheme || endpoint.Host != base.Host {
				return errors.New("the server asks for messages to go to another host, which must not get this one's headers")
			}
			select {
			case f.endpoint <- endpoint:
			default: // the first one holds
			}
		} else if heard, parseErr := parse([]byte(event.Data)); err == nil && parseErr == nil {
			if f.deliver(heard); heard.Method == "" {
				f.settle(heard)
			}
		}
	}
	return errors.New("the server has ended its stream: restart this entry")
}

func (f *legacyFront) settle(m message) {
	if _, wasWaiting := f.waiting.LoadAndDelete(string(m.ID)); wasWaiting {
		f.calls.Done()
	}
}

func (f *legacyFront) send(ctx context.Context, endpoint *url.URL, m message) (err error) {
	if m.isRequest() {
		f.calls.Add(1)
		if _, repeated := f.waiting.LoadOrStore(string(m.ID), true); repeated {
			f.calls.Done()
		}
		defer func() {
			if err != nil {
				f.settle(m)
			}
		}()
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint.String(), bytes.NewReader(m.raw))
	if err != nil {
		return err
	}
	if request.Header, err = f.Headers(); err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := f.client.Do(request)
	if err != nil {
		return brokenError{err}
	}
	defer response.Body.Close()
	if body, _ := io.ReadAll(io.LimitReader(response.Body, 4<<10)); response.StatusCode >= http.StatusMultipleChoices { // the status alone will do
		return refusal(response, body)
	}
	return nil
}
