// Package journal records what callers did: counters, the audit trail, errors, the call trace and clients.
package journal

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"mcpdesk/server/desk"
)

// Limits on what is kept.
const (
	KeptEntries = 2_000 // in each book
	KeptClients = 200
	maxName     = 100
	flushAfter  = 200 * time.Millisecond
)

// Book is one of the journal's lists.
type Book string

// The books.
const (
	Audit  Book = "audit"  // changes, always
	Errors Book = "errors" // failures and denials, always
	Trace  Book = "trace"  // every call, while the audit setting is on
)

// Counter adds up the calls of one tool.
type Counter struct {
	Tool   string `json:"tool"`
	Calls  int64  `json:"calls"`
	Failed int64  `json:"failed"`
	Denied int64  `json:"denied"`
}

// Client is an MCP client that has reached the server.
type Client struct {
	Name      string     `json:"name"`
	Version   string     `json:"version"`
	Transport string     `json:"transport"`
	LastSeen  time.Time  `json:"last_seen" jsonschema:"when it last connected or called"`
	LastCall  *time.Time `json:"last_call" jsonschema:"when it last called a tool; null if it only connected"`
}

// Batch is what has been recorded since the last flush.
type Batch struct {
	Entries  map[Book][]Entry
	Counters map[string]Counter
	Clients  map[[2]string]Client // by name and transport
}

// Store keeps the journal.
type Store interface {
	AddToJournal(ctx context.Context, batch Batch) error
}

// Journal gathers records and writes them a moment later, so that a read never waits for the disk.
type Journal struct {
	store Store
	log   *slog.Logger

	flushing sync.Mutex // keeps batches in order
	mu       sync.Mutex
	batch    *Batch
}

// New returns a Journal that writes to store.
func New(store Store, log *slog.Logger) *Journal { return &Journal{store: store, log: log} }

func (j *Journal) write(add func(*Batch)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.batch == nil {
		j.batch = &Batch{Entries: map[Book][]Entry{}, Counters: map[string]Counter{}, Clients: map[[2]string]Client{}}
		time.AfterFunc(flushAfter, func() { j.Flush(context.Background()) })
	}
	add(j.batch)
}

// Record counts a call, and enters it in books.
func (j *Journal) Record(entry Entry, books ...Book) {
	j.write(func(batch *Batch) {
		counter := batch.Counters[entry.Tool]
		counter.Tool = entry.Tool
		counter.Calls++
		switch entry.Outcome {
		case Failed:
			counter.Failed++
		case Denied:
			counter.Denied++
		}
		batch.Counters[entry.Tool] = counter
		for _, book := range books {
			entries := batch.Entries[book]
			if len(entries) == KeptEntries {
				entries = entries[1:]
			}
			batch.Entries[book] = append(entries, entry)
		}
	})
}

// RecordClient notes that a client connected or called.
func (j *Journal) RecordClient(client Client) {
	client.Name, client.Version = cut(client.Name, maxName), cut(client.Version, maxName)
	j.write(func(batch *Batch) {
		key := [2]string{client.Name, client.Transport}
		earlier, known := batch.Clients[key]
		if client.LastCall == nil {
			client.LastCall = earlier.LastCall
		}
		if known || len(batch.Clients) < KeptClients {
			batch.Clients[key] = client
		}
	})
}

// Flush writes what has been gathered. A store that cannot take it fails no call: the log says so.
func (j *Journal) Flush(ctx context.Context) {
	j.flushing.Lock()
	defer j.flushing.Unlock()
	j.mu.Lock()
	batch := j.batch
	j.batch = nil
	j.mu.Unlock()
	if batch == nil {
		return
	}
	err := j.store.AddToJournal(ctx, *batch)
	isOutage := errors.As(err, new(*desk.Outage)) // the store logs an outage itself, once
	if err != nil && !isOutage {
		j.log.WarnContext(ctx, "the journal was not written", "error", err)
	}
}
