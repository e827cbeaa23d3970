// Package tools offers the desk to MCP clients, as tools, resources, prompts and notifications.
package tools

import (
	"context"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"mcpdesk/assets"
	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
	"mcpdesk/server/events"
	"mcpdesk/server/internal/announcer"
	"mcpdesk/server/internal/journal"
	"mcpdesk/server/internal/settings"
	"mcpdesk/server/store"
)

// Options is what sets one process apart from the others on its store.
type Options struct {
	Variables settings.Patch
	Accounts  func() auth.Accounts // those that are not in the store
	Tenant    string
}

// Service answers the tools and resources. Every transport of a process shares one.
type Service struct {
	store       *store.Store
	desk        *desk.Desk
	gate        *auth.Gate
	tenant      string
	settings    *settings.Live
	ownAccounts func() auth.Accounts
	feed        *events.Feed
	journal     *journal.Journal
	prober      announcer.Prober
	log         *slog.Logger

	tools   []*tool
	queries []*query

	started time.Time
	running atomic.Int64 // calls
	stop    func()
}

// New returns a Service over data. The caller must Close it.
func New(ctx context.Context, data *store.Store, options Options, log *slog.Logger) (*Service, error) {
	var meter auth.Meter = &auth.MemoryMeter{}
	cluster := data.Cluster()
	if cluster != nil {
		meter = cluster
	}
	s := &Service{
		store: data, desk: desk.New(data), gate: auth.NewGate(meter, options.Tenant), tenant: options.Tenant, ownAccounts: options.Accounts,
		feed: events.NewFeed(data), journal: journal.New(data, log), log: log, started: time.Now(),
	}
	s.tools, s.queries = s.toolTable(), s.queryTable()

	wake := make(chan struct{}, 1)
	s.settings = settings.NewLive(data, options.Variables, func(state *settings.State) {
		if announcer.HasWork(state) && len(wake) == 0 { // states load one at a time
			wake <- struct{}{}
		}
	})
	if _, err := s.settings.Current(ctx); err != nil {
		return nil, err
	}
	data.Announce(func(kind events.Kind) bool { return s.settings.Last().Announces(kind) })

	background, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var working sync.WaitGroup
	working.Go(func() {
		(&announcer.Announcer{Store: data, Settings: s.settings, Feed: s.feed, Log: log, Complain: s.noteBrokerFault}).Run(background, wake)
	})
	if cluster != nil {
		working.Go(func() { cluster.Watch(background, func() { s.catchUp(background) }, log) })
	}
	s.stop = func() {
		cancel()
		working.Wait()
		s.journal.Flush(background)
	}
	return s, nil
}

// catchUp follows a change to the store: it wakes the listeners, and the announcer if there is work for it.
func (s *Service) catchUp(ctx context.Context) {
	s.feed.Wake()
	_, _ = s.settings.Current(ctx) // the next call reports a fault
}

func (s *Service) noteBrokerFault(err error) {
	detail := journal.MaskText(err.Error())
	s.log.Warn("MQTT", "error", detail)
	s.journal.Record(journal.Entry{
		At: desk.Now(), Tool: "mqtt", Principal: "server", Outcome: journal.Failed, Status: http.StatusBadGateway, Detail: detail,
	}, journal.Errors)
}

// Drain waits until no call is running, or ctx ends.
func (s *Service) Drain(ctx context.Context) {
	for s.running.Load() > 0 && ctx.Err() == nil {
		time.Sleep(10 * time.Millisecond)
	}
}

// Close ends the background work, and writes the journal.
func (s *Service) Close() { s.stop() }

const instructions = "This is a help desk. Call describe_server first to learn what you may do. " +
	"Read everything through run_query, and ask get_schema for its fields and filters. " +
	"Pass requester_email when you create a ticket, or a bot will own it. " +
	"Every result has a `next` sentence: follow it, above all when a call is denied."

// MCPServer returns the protocol server, ready to be put on a transport.
func (s *Service) MCPServer() *server.MCPServer {
	hooks := &server.Hooks{}
	mcpServer := server.NewMCPServer(assets.ServerName, assets.Version,
		server.WithInstructions(instructions),
		server.WithToolCapabilities(true),
		server.WithResourceCapabilities(true, false),
		server.WithPromptCapabilities(false),
		server.WithLogging(),
		server.WithCompletions(),
		server.WithResourceCompletionProvider(completer{s}),
		server.WithPromptCompletionProvider(completer{s}),
		server.WithHooks(hooks),
	)
	s.mountTools(mcpServer, hooks)
	s.mountResources(mcpServer)
	s.mountPrompts(mcpServer)
	s.mountUnlisted(mcpServer, hooks)
	s.mountSubscriptions(hooks)
	return mcpServer
}
