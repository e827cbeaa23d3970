// Package catalog finds servers in a registry, and installs one from there, from an install link or from a bundle.
// It calls the registry only when the user asks for something from it.
package catalog

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"mcpdesk/app/catalog/registry"
	"mcpdesk/app/servers"
	"mcpdesk/app/state"
	"mcpdesk/app/usage"
)

const (
	// DefaultLimit is how many results a search gives.
	DefaultLimit = 20
	// staleAfter is the age at which a copy's user is told of it.
	staleAfter    = 7 * 24 * time.Hour
	maxQueryBytes = 1000
)

// Service searches, installs and updates.
type Service struct {
	Home     state.Home
	Settings state.Store
	Servers  servers.Service
}

// registry has a copy for each URL, so that trying another registry loses nothing.
func (s Service) registry() (registry.Registry, error) {
	settings, err := s.Settings.Read()
	address := settings.Registry()
	return registry.Registry{URL: address, Path: s.Home.Path("registry", fmt.Sprintf("%.6x.copy", sha256.Sum256([]byte(address))))}, err
}

// CopyState says how fresh an answer is.
type CopyState struct {
	Rows int `json:"rows"`
	// Refreshed is zero for a copy that is not whole yet.
	Refreshed time.Time `json:"refreshed,omitzero"`
	// Remark says why a refresh has failed, and how old the copy is, if that matters.
	Remark string `json:"remark,omitempty"`
}

// Refreshing is whether and how to bring the copy up to date first. One that is not whole yet is, unless Forbidden.
type Refreshing struct {
	Wanted bool
	// Forbidden takes the copy as it is, even if it is empty.
	Forbidden bool
	// Progress may be nil.
	Progress func(doing string)
}

// open gives the last copy if the registry fails. It is an error only if there is none. The caller must Close the copy.
func (s Service) open(ctx context.Context, refreshing Refreshing) (*registry.Copy, CopyState, error) {
	source, err := s.registry()
	if err != nil {
		return nil, CopyState{}, err
	}
	local := source.Open()
	if !refreshing.Forbidden && (refreshing.Wanted || local.Refreshed.IsZero()) {
		local.Close()
		err = source.Refresh(ctx, refreshing.Progress)
		local = source.Open()
	}
	if ctx.Err() != nil || err != nil && local.Rows == 0 {
		local.Close()
		return nil, CopyState{}, fmt.Errorf("there is no copy of the registry to use yet: %w", cmp.Or(ctx.Err(), err))
	}
	return local, stateOf(local, err), nil
}

// Refresh brings the copy up to date. If the registry fails and there is an older copy, the state's Remark says so.
func (s Service) Refresh(ctx context.Context, progress func(doing string)) (CopyState, error) {
	local, state, err := s.open(ctx, Refreshing{Wanted: true, Progress: progress})
	if err == nil {
		local.Close()
	}
	return state, err
}

// Age is such as "3 days ago". It is for a copy that is whole.
func (c CopyState) Age() string {
	if time.Since(c.Refreshed) < time.Minute {
		return "just now"
	}
	return humanize.Time(c.Refreshed)
}

func stateOf(local *registry.Copy, refreshErr error) CopyState {
	state := CopyState{Rows: local.Rows, Refreshed: local.Refreshed}
	age := fmt.Sprintf("The copy of the registry was refreshed %s, on %s.", state.Age(), local.Refreshed.Local().Format(time.DateOnly))
	if local.Refreshed.IsZero() {
		age = fmt.Sprintf("The copy has only %d servers so far. The next search fetches more.", local.Rows)
	}
	if refreshErr != nil {
		state.Remark = fmt.Sprintf("The refresh failed: %v. %s", refreshErr, age)
	} else if time.Since(local.Refreshed) > staleAfter {
		state.Remark = age
	}
	return state
}

// Listing is a registry's server, as a search shows it. Its texts are its publisher's, on one line each.
type Listing struct {
	Name        string `json:"name"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description"`
	Version     string `json:"version"`
	Status      string `json:"status"`
	Website     string `json:"website,omitempty"`
	// Kinds are the ways in which it can be installed. Without any, Reason says why.
	Kinds  []string `json:"kinds"`
	Reason string   `json:"reason,omitempty"`
}

// oneLine keeps a publisher's text from making lines of its own, which could pass for ours.
func oneLine(text string) string {
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(text), " "))
}

func listingOf(row registry.Row) Listing {
	server := row.Server
	listing := Listing{
		Name: server.Name, Title: oneLine(server.Title), Description: oneLine(server.Description), Version: oneLine(server.Version),
		Status: cmp.Or(row.Status(), "active"), Website: oneLine(cmp.Or(server.Repository.URL, server.WebsiteURL)), Kinds: []string{},
	}
	if err := row.Fault(); err != nil {
		listing.Reason = err.Error()
		return listing
	}
	for _, way := range row.Ways() {
		if way.Fault == nil && !slices.Contains(listing.Kinds, way.Kind) {
			listing.Kinds = append(listing.Kinds, way.Kind)
		}
	}
	return listing
}

// Results are a search's, the best first.
type Results struct {
	Servers []Listing `json:"servers"`
	// Total is how many match, of which Servers has at most the limit.
	Total int `json:"total"`
	CopyState
}

// Search looks for servers that have every word in their name or description. With no word it lists any.
func (s Service) Search(ctx context.Context, words string, limit int, refreshing Refreshing) (Results, error) {
	if len(words) > maxQueryBytes || limit < 1 {
		return Results{}, usage.Errorf("a search takes at most %d characters, and a limit of 1 or more", maxQueryBytes)
	}
	local, state, err := s.open(ctx, refreshing)
	if err != nil {
		return Results{}, err
	}
	defer local.Close()
	rows, total := local.Search(words, limit)
	results := Results{Servers: []Listing{}, Total: total, CopyState: state}
	for _, row := range rows {
		results.Servers = append(results.Servers, listingOf(row))
	}
	return results, nil
}
