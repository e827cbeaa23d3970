package oauth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/moby/sys/atomicwriter"
)

const (
	recordFormat = 1
	lockInterval = 20 * time.Millisecond
)

// Store keeps a private file for each server. A file is replaced whole, so reading needs no lock.
type Store struct{ Dir string }

// record is all that is known of the sign-in to one server. Its client and tokens are for its issuer alone.
type record struct {
	Version  int    `json:"version"`
	Server   string `json:"server"`
	Resource string `json:"resource,omitempty"`
	// MetadataURL is where the server last said that its metadata is, if it did.
	MetadataURL string `json:"resource_metadata,omitempty"`

	Issuer             string `json:"issuer,omitempty"`
	TokenEndpoint      string `json:"token_endpoint,omitempty"`
	RevocationEndpoint string `json:"revocation_endpoint,omitempty"`
	Client             Client `json:"client,omitzero"`

	// Asked are the scopes of the last sign-in, which may have been granted only in part.
	Asked []string `json:"asked,omitempty"`
	Grant grant    `json:"grant,omitzero"`
	Need  *Need    `json:"need,omitempty"`
}

// challenge is the last that the server gave.
func (r record) challenge() (last Challenge) {
	if r.Need != nil {
		last = r.Need.Challenge
	}
	last.MetadataURL = cmp.Or(last.MetadataURL, r.MetadataURL)
	return last
}

// grant is the tokens of a sign-in.
type grant struct {
	AccessToken  string    `json:"access_token"`
	RefreshToken string    `json:"refresh_token,omitempty"`
	Scopes       []string  `json:"scopes,omitempty"`
	Expires      time.Time `json:"expires,omitzero"`
	// RefreshAt is a little before Expires, so that a token does not run out on its way.
	RefreshAt time.Time `json:"refresh_at,omitzero"`
}

func hasPassed(moment time.Time) bool { return !moment.IsZero() && time.Now().After(moment) }

// Need is why a server waits for its user, or why their last sign-in failed.
type Need struct {
	Cause     string    `json:"cause"`
	Detail    string    `json:"detail"`
	Challenge Challenge `json:"challenge,omitzero"`
	// Prompted says that the user has been asked, and is not to be asked again.
	Prompted bool `json:"prompted,omitempty"`
}

// Status is how the sign-in to a server stands. It holds no secret.
type Status struct {
	Server   string   `json:"server"`
	SignedIn bool     `json:"signed_in"`
	Issuer   string   `json:"issuer,omitempty"`
	Scopes   []string `json:"scopes,omitempty"`
	// Ends is when the user must sign in again. It is zero for a sign-in that renews itself.
	Ends time.Time `json:"ends,omitzero"`
	// HasClient says that the user has given a client ID, or that one has been registered.
	HasClient bool  `json:"-"`
	Need      *Need `json:"need,omitempty"`
}

func (r record) status() Status {
	status := Status{Server: r.Server, Issuer: r.Issuer, Scopes: r.Grant.Scopes, HasClient: r.Client.ID != "", Need: r.Need}
	if r.Grant.RefreshToken == "" {
		status.Ends = r.Grant.Expires
	}
	status.SignedIn = r.Grant.AccessToken != "" && !hasPassed(status.Ends)
	return status
}

// Status calls nobody.
func (s Store) Status(server string) Status {
	known, _ := s.read(server) // a sign-in reports a file that cannot be read
	return known.status()
}

// All lists the servers that have been signed in to, or have asked for it.
func (s Store) All() []Status {
	all := []Status{}
	files, _ := os.ReadDir(s.Dir) // without the folder there are none
	for _, file := range files {
		if known, err := readRecord(filepath.Join(s.Dir, file.Name())); err == nil && known.Server != "" {
			all = append(all, known.status())
		}
	}
	slices.SortFunc(all, func(a, b Status) int { return strings.Compare(a.Server, b.Server) })
	return all
}

func (s Store) path(server, extension string) string {
	return filepath.Join(s.Dir, fmt.Sprintf("%.12x%s", sha256.Sum256([]byte(Canonical(server))), extension))
}

func (s Store) read(server string) (record, error) {
	known, err := readRecord(s.path(server, ".json"))
	known.Server = Canonical(server)
	return known, err
}

// readRecord takes a damaged file for none: all that it costs is a sign-in.
func readRecord(path string) (known record, _ error) {
	data, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return record{}, nil
	case err != nil:
		return record{}, err
	case json.Unmarshal(data, &known) != nil:
		return record{}, nil //nolint:nilerr // see above
	case known.Version > recordFormat:
		return record{}, fmt.Errorf("a newer version of MCP Desk wrote %s: upgrade this one, or run `mcpdesk logout`", path)
	}
	return known, nil
}

// lock is the system's, so that it ends with a process that is killed.
func (s Store) lock(ctx context.Context, server, extension string) (unlock func(), _ error) {
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(s.path(server, extension))
	if _, err := lock.TryLockContext(ctx, lockInterval); err != nil {
		return nil, err
	}
	return func() { lock.Close() }, nil
}

// update lets one process at a time read a server's record afresh, and change it. The change is saved even if it returns an error.
func (s Store) update(ctx context.Context, server string, change func(*record) error) (record, error) {
	unlock, err := s.lock(ctx, server, ".lock")
	if err != nil {
		return record{}, err
	}
	defer unlock()
	known, err := s.read(server)
	if err != nil {
		return record{}, err
	}
	known.Version = recordFormat
	before := known.encoded()
	err = change(&known)
	if after := known.encoded(); !slices.Equal(before, after) {
		if saveErr := atomicwriter.WriteFile(s.path(server, ".json"), after, 0o600); saveErr != nil {
			return known, fmt.Errorf("the sign-in cannot be saved in %s: %w", s.Dir, saveErr)
		}
	}
	return known, err
}

func (r record) encoded() []byte {
	data, _ := json.MarshalIndent(r, "", "  ") // it holds only texts and times
	return data
}
