// Package release asks whether a newer MCP Desk has been released. It asks only when the user does.
package release

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"mcpdesk/assets"
)

const (
	timeLimit = 10 * time.Second
	// sizeLimit leaves room for the release notes and the list of files, which come in the same answer.
	sizeLimit = 1 << 20
	// longestVersion keeps a feed from filling the screen.
	longestVersion = 64
)

// Checker compares this program's version with the latest release.
type Checker struct {
	// Feed is the address of GitHub's "latest release" JSON, or of any with its tag_name and html_url.
	Feed    string
	Current string
}

// Result is what a check found.
type Result struct {
	Current string `json:"version"`
	Latest  string `json:"latest"`
	IsNewer bool   `json:"newer"`
	// Page is the latest release's page. It is empty unless the feed gave an https address.
	Page string `json:"page,omitempty"`
}

type feedAnswer struct {
	Tag  string `json:"tag_name"`
	Page string `json:"html_url"`
}

// ForThisBuild checks the running program against the feed that it was built with.
func ForThisBuild() Checker { return Checker{Feed: assets.ReleaseFeed, Current: assets.Version} }

// IsOffered reports whether this build was given a feed.
func (c Checker) IsOffered() bool { return c.Feed != "" }

// Check reads the feed once.
func (c Checker) Check(ctx context.Context) (Result, error) {
	answer, err := c.readFeed(ctx)
	if err != nil {
		return Result{}, fmt.Errorf("cannot read the latest release from %s: %w", c.Feed, err)
	}
	latest := strings.TrimPrefix(answer.Tag, "v")
	if len(latest) > longestVersion || !semver.IsValid("v"+latest) {
		return Result{}, fmt.Errorf("%s calls the latest release %.40q, which is not a version number", c.Feed, answer.Tag)
	}
	if !semver.IsValid("v" + c.Current) {
		return Result{}, fmt.Errorf("the latest release is %s, and this build's version %q cannot be compared with it", latest, c.Current)
	}
	return Result{
		Current: c.Current,
		Latest:  latest,
		IsNewer: semver.Compare("v"+latest, "v"+c.Current) > 0,
		Page:    httpsPage(answer.Page),
	}, nil
}

func (c Checker) readFeed(ctx context.Context) (feedAnswer, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, fmt.Errorf("it did not answer within %s", timeLimit))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.Feed, nil)
	if err != nil {
		return feedAnswer{}, err
	}
	request.Header.Set("Accept", "application/json")
	response, err := http.DefaultClient.Do(request)
	if failure, isFailure := errors.AsType[*url.Error](err); isFailure {
		return feedAnswer{}, failure.Err // without the address, which Check names
	}
	if err != nil {
		return feedAnswer{}, err
	}
	defer response.Body.Close()
	return decodeAnswer(response)
}

func decodeAnswer(response *http.Response) (answer feedAnswer, _ error) {
	switch response.StatusCode {
	case http.StatusOK:
	case http.StatusNotFound:
		return answer, errors.New("no release is published there")
	default:
		return answer, fmt.Errorf("it answered with status %d, so try again later", response.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, sizeLimit+1))
	if err != nil {
		return answer, err
	}
	if len(body) > sizeLimit {
		return answer, errors.New("its answer is larger than 1 MiB")
	}
	if json.Unmarshal(body, &answer) != nil {
		return answer, errors.New("its answer is not the JSON of a release")
	}
	return answer, nil
}

// httpsPage refuses every other scheme, since the desktop would hand it to any program that claims it.
func httpsPage(address string) string {
	page, err := url.Parse(address)
	if err != nil || page.Scheme != "https" || page.Hostname() == "" || page.User != nil {
		return ""
	}
	return page.String()
}

// Summary is the result in a sentence.
func (r Result) Summary() string {
	if r.IsNewer {
		return fmt.Sprintf("Version %s is available. You have %s.", r.Latest, r.Current)
	}
	return fmt.Sprintf("There is no newer version. You have %s, and the latest release is %s.", r.Current, r.Latest)
}
