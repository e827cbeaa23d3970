package tickets

import (
	"context"
	"os"
	"strings"
	"time"

	"mcpdesk/app/state"
	"mcpdesk/runtime/ticketapi"
)

// ServerFacts is what only the local server knows of the set-up.
type ServerFacts struct {
	AuthMode string
	Clients  []ticketapi.Client
	// endedKeys has the ids of those that are revoked or have expired.
	endedKeys string
}

// AskServer asks the background server, or else a stdio child. Before there is a store it asks nobody, so as to make none.
func (r SetupReader) AskServer(ctx context.Context, setup Setup) (ServerFacts, error) {
	if _, err := os.Stat(r.Home.StorePath()); os.IsNotExist(err) {
		return ServerFacts{AuthMode: state.AuthOff}, nil
	}
	var facts ServerFacts
	err := ticketapi.Talk(ctx, setup.admin, 3*time.Second, func(ctx context.Context, session ticketapi.Session) error {
		identity, err := session.Describe(ctx)
		if err != nil {
			return err
		}
		// An admin may have switched off run_query, which these two need.
		clients, _ := session.Clients(ctx)
		ended, _ := session.EndedKeys(ctx)
		facts = ServerFacts{AuthMode: identity.AuthMode, Clients: clients, endedKeys: strings.Join(ended, " ")}
		return nil
	})
	return facts, err
}

// StoreWritten is when any process last wrote to the shared store.
func (r SetupReader) StoreWritten() (latest time.Time) {
	// A commit goes to the write-ahead log. Merely opening the store makes an empty one.
	store := r.Home.StorePath()
	for _, path := range []string{store, store + "-wal"} {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 && info.ModTime().After(latest) {
			latest = info.ModTime()
		}
	}
	return latest
}

// FactsCache keeps the server's facts between the looks of a watcher.
type FactsCache struct {
	Setups SetupReader

	facts   ServerFacts
	askedAt time.Time
	// storeWritten is when the store had last been written, by askedAt.
	storeWritten time.Time
}

// Get asks the server only after the store was written, and seldom if it takes a child process.
func (c *FactsCache) Get(ctx context.Context, setup Setup) ServerFacts {
	written := c.Setups.StoreWritten()
	isUnchanged := !c.askedAt.IsZero() && written.Equal(c.storeWritten)
	isTooSoonForChild := !setup.Native.Running && time.Since(c.askedAt) < 5*time.Second
	if isUnchanged || isTooSoonForChild {
		return c.facts
	}
	c.askedAt, c.storeWritten = time.Now(), written
	if facts, err := c.Setups.AskServer(ctx, setup); err == nil {
		c.facts = facts
	}
	return c.facts
}

// Expire makes the next Get ask.
func (c *FactsCache) Expire() { c.askedAt = time.Time{} }
