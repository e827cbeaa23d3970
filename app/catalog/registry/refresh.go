package registry

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"mcpdesk/runtime/wait"
	"mcpdesk/runtime/wire"
)

const (
	pageTimeout  = 15 * time.Second
	maxPageBytes = 16 << 20
	maxCopyBytes = 512 << 20
	// mostPages of 100 rows are twenty times the official registry.
	mostPages = 5000
	// A registry that limits our rate is waited for, and for longer while there is no copy to use instead.
	patienceWithCopy, patienceWithoutCopy = 5 * time.Second, 70 * time.Second
	// clockMargin allows for a registry whose clock is behind ours.
	clockMargin = 10 * time.Minute
)

// Registry is the one at a URL, with our copy of it.
type Registry struct{ URL, Path string }

// Open reads the copy. It calls nobody.
func (r Registry) Open() *Copy { return Open(r.Path, r.URL) }

// Refresh fetches what has changed since the last time, or else everything. What an interrupted refresh has fetched
// is kept, and the next goes on from there. progress may be nil.
func (r Registry) Refresh(ctx context.Context, progress func(doing string)) error {
	old := r.Open()
	state, rows := old.State, map[string][]byte{}
	for _, line := range old.index {
		raw := bytes.TrimSpace(old.rawAt(line))
		rows[decodeRow(raw).Server.Name] = raw
	}
	old.Close()
	if state.Cursor == "" {
		state.Began = time.Now().UTC()
	}
	fetch := &refresh{Registry: r, state: state, rows: rows, progress: progress}
	err := fetch.allPages(ctx)
	if err == nil {
		fetch.finish()
	}
	if len(rows) == 0 && err != nil {
		return err
	}
	return errors.Join(err, save(r.Path, fetch.state, rows))
}

// refresh is one that is under way.
type refresh struct {
	Registry
	state    State
	rows     map[string][]byte
	progress func(string)

	fetched, fetchedBytes int
	newest                time.Time
}

type page struct {
	Servers  *[]json.RawMessage
	Metadata struct{ NextCursor string }
}

func (f *refresh) allPages(ctx context.Context) error {
	seen := map[string]bool{}
	for len(seen) < mostPages && !seen[f.state.Cursor] && f.fetchedBytes < maxCopyBytes {
		seen[f.state.Cursor] = true
		next, err := f.nextPage(ctx)
		if err != nil {
			if len(seen) == 1 {
				f.state.Cursor = "" // the registry may no longer know it
			}
			return err
		}
		for _, raw := range *next.Servers {
			f.take(raw)
		}
		f.say("Fetching the registry, with %d so far", f.fetched)
		if f.state.Cursor = next.Metadata.NextCursor; f.state.Cursor == "" {
			return nil
		}
	}
	f.state.Cursor = ""
	return errors.New("the registry's list has no end")
}

func (f *refresh) say(format string, args ...any) {
	if f.progress != nil {
		f.progress(fmt.Sprintf(format, args...))
	}
}

func (f *refresh) nextPage(ctx context.Context) (next page, _ error) {
	query := url.Values{"limit": {"100"}, "version": {"latest"}}
	if !f.state.Since.IsZero() {
		query.Set("updated_since", f.state.Since.Format(time.RFC3339))
	}
	if f.state.Cursor != "" {
		query.Set("cursor", f.state.Cursor)
	}
	patience := patienceWithCopy
	if f.state.Refreshed.IsZero() {
		patience = patienceWithoutCopy
	}
	for {
		body, err := f.get(ctx, "/v0.1/servers?"+query.Encode())
		if limit, isLimited := errors.AsType[rateLimit](err); isLimited && limit.pause <= patience {
			patience -= limit.pause
			f.say("Waiting %s, as the registry asks", limit.pause)
			wait.Sleep(ctx, limit.pause) // the next request notices a cancellation
			continue
		}
		if err == nil && (json.Unmarshal(body, &next) != nil || next.Servers == nil) {
			err = errors.New("the registry's answer is no list of servers: check the setting registry-url")
		}
		return next, err
	}
}

// take passes over a row with no name, and one of an older version. Any other fault shows when the row is to be installed.
func (f *refresh) take(raw json.RawMessage) {
	row := decodeRow(raw)
	name, isLatest := row.Server.Name, row.Meta.Official.IsLatest
	if name == "" || isLatest != nil && !*isLatest && (row.Status() != Deleted || decodeRow(f.rows[name]).Server.Version != row.Server.Version) {
		return
	}
	var line bytes.Buffer
	_ = json.Compact(&line, raw) // it has been parsed
	f.rows[name] = line.Bytes()
	f.fetched++
	f.fetchedBytes += line.Len()
	if row.updated().After(f.newest) {
		f.newest = row.updated()
	}
}

// finish goes by the registry's own clock where it can. A row may have changed on a page that was already fetched.
func (f *refresh) finish() {
	since := f.state.Began.Add(-clockMargin)
	if newest := cmp.Or(f.newest, f.state.Since); !newest.IsZero() && newest.Before(since) {
		since = newest
	}
	f.state.Refreshed, f.state.Since, f.state.Began = time.Now().UTC(), since, time.Time{}
}

// Latest asks the registry for one row, so that a server which was withdrawn since the last refresh is not installed.
func (r Registry) Latest(ctx context.Context, name string) (_ Row, found bool) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	body, err := r.get(ctx, "/v0.1/servers/"+url.PathEscape(name)+"/versions/latest?include_deleted=true")
	row := decodeRow(body)
	return row, err == nil && row.Server.Name == name
}

// rateLimit is the registry's demand for a pause.
type rateLimit struct{ pause time.Duration }

func (rateLimit) Error() string {
	return "the registry limits how often it may be asked: try again in a few minutes"
}

func (r Registry) get(ctx context.Context, path string) ([]byte, error) {
	limited, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(limited, http.MethodGet, r.URL+path, nil)
	if err != nil {
		return nil, err
	}
	var body []byte
	response, err := http.DefaultClient.Do(request)
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, maxPageBytes))
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && wire.NetworkFailure(r.URL, err) != nil:
		return nil, fmt.Errorf("the registry cannot be reached (%s)", strings.TrimSuffix(wire.NetworkFailure(r.URL, err).Detail, "."))
	case err != nil:
		return nil, errors.New("the connection to the registry broke")
	case response.StatusCode == http.StatusTooManyRequests:
		seconds, err := strconv.Atoi(response.Header.Get("Retry-After"))
		if err != nil {
			seconds = 10
		}
		return nil, rateLimit{time.Duration(min(max(seconds, 1), 3600)) * time.Second}
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("the registry answers with HTTP %d", response.StatusCode)
	}
	return body, nil
}
