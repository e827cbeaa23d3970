package release

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func feedOf(t *testing.T, status int, body string) string {
	feed := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}))
	t.Cleanup(feed.Close)
	return feed.URL
}

func TestVersionsAreComparedByTheirNumbers(t *testing.T) {
	for _, c := range []struct {
		current, tag string
		isNewer      bool
	}{
		{"0.9.0", "v0.10.0", true},
		{"0.9.0", "0.9.1", true},
		{"1.0.0-rc.1", "v1.0.0", true},
		{"1.0.0", "v1.0.0", false},
		{"1.0.0", "v1.0.0-rc.2", false},
		{"0.10.0", "v0.9.0", false},
	} {
		feed := feedOf(t, http.StatusOK, fmt.Sprintf(`{"tag_name": %q}`, c.tag))
		result, err := Checker{Feed: feed, Current: c.current}.Check(t.Context())
		if err != nil || result.IsNewer != c.isNewer {
			t.Errorf("%+v: got %+v, %v", c, result, err)
		}
	}
}

func TestOnlyAnHTTPSPageIsPassedOn(t *testing.T) {
	for page, want := range map[string]string{
		"https://example.invalid/v2":         "https://example.invalid/v2",
		"http://example.invalid/v2":          "",
		"file:///tmp/program":                "",
		"/tmp/program":                       "",
		"https:program":                      "",
		"https://github.com@example.invalid": "",
	} {
		feed := feedOf(t, http.StatusOK, fmt.Sprintf(`{"tag_name": "v2.0.0", "html_url": %q}`, page))
		result, err := Checker{Feed: feed, Current: "1.0.0"}.Check(t.Context())
		if err != nil || result.Page != want {
			t.Errorf("%s: got %+v, %v", page, result, err)
		}
	}
}

func TestABadAnswerIsExplained(t *testing.T) {
	for _, c := range []struct {
		status              int
		body, current, want string
	}{
		{http.StatusNotFound, "", "1.0.0", "no release is published"},
		{http.StatusForbidden, "", "1.0.0", "status 403"},
		{http.StatusOK, "<html>", "1.0.0", "not the JSON of a release"},
		{http.StatusOK, strings.Repeat(" ", sizeLimit) + "{}", "1.0.0", "larger than 1 MiB"},
		{http.StatusOK, `{"tag_name": "v2\u001b[2J"}`, "1.0.0", `"v2\x1b[2J", which is not a version`},
		{http.StatusOK, `{"tag_name": "v2.0.0"}`, "nightly", "cannot be compared"},
	} {
		_, err := Checker{Feed: feedOf(t, c.status, c.body), Current: c.current}.Check(t.Context())
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("wanted %q, got %v", c.want, err)
		}
	}
}

func TestAFeedThatStallsIsGivenUp(t *testing.T) {
	feed := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}))
	defer feed.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := Checker{Feed: feed.URL, Current: "1.0.0"}.Check(ctx)
	if err == nil || !strings.Contains(err.Error(), "deadline") {
		t.Errorf("got %v", err)
	}
}
