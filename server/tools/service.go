// Package tools offers the desk to MCP clients, as tools, resources, prompts and notifications.
package tools

import (
	"context"
	"log/slog"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"mcpdesk/server/auth"
	"mcpdesk/server/desk"
	"mcpdesk/server/internal/announcer"
	"mcpdesk/server/internal/settings"
	"mcpdesk/server/store"
)

// Options is what sets one process apart from the others on its store.
type Options struct {
	Variables settings.Patch
	Accounts  func() auth.Accounts // those that are not in the store
	Tenant    string
}

// Service is the parts of the server, assembled. Every transport of a process shares one.
type Service struct {
	// MCP is the protocol server, ready to be put on a transport.
	MCP        *server.MCPServer
	Middleware *Middleware
	Notifier   *Notifier
	Pages      *Pages
	AdminAPI   *AdminAPI
	Checks     *Checks

	background *backgroundJobs
}

// handlers is the code behind the rows of the tables of tools, queries and resources.
type handlers struct {
	accounts  accountHandlers
	catalogue catalogueHandlers
	describe  describeHandler
	mqtt      mqttHandlers
	query     queryHandler
	records   recordHandlers
	settings  settingsHandlers
	system    systemHandler
	tickets   ticketHandlers
	timers    timerHandlers
	traffic   trafficHandler
}

// New returns a Service over data. The caller must Close it.
func New(ctx context.Context, data *store.Store, options Options, log *slog.Logger) (*Service, error) {
	background := newBackgroundJobs(data, options.Variables, log)
	if err := background.start(ctx); err != nil {
		return nil, err
	}
	live := background.settings
	calls := background.journal

	gate := auth.NewGate(meterFor(data), data.SignIns(), options.Tenant)
	middleware := &Middleware{
		gate:        gate,
		settings:    live,
		ownAccounts: options.Accounts,
		recorder:    recorder{journal: calls},
		afterWrite:  background.catchUp,
		log:         log,
	}

	helpDesk := desk.New(data)
	tables := &registry{}
	h := handlers{
		accounts:  accountHandlers{store: data, ownAccounts: options.Accounts},
		catalogue: catalogueHandlers{registry: tables},
		describe:  describeHandler{registry: tables, gate: gate, storeID: data.ID()},
		mqtt:      mqttHandlers{store: data, settings: live, prober: &announcer.Prober{}},
		query:     queryHandler{registry: tables, gate: gate},
		records:   recordHandlers{store: data, journal: calls},
		settings:  settingsHandlers{store: data, settings: live, registry: tables},
		system:    systemHandler{started: time.Now()},
		tickets:   ticketHandlers{desk: helpDesk},
		timers:    timerHandlers{store: data, gate: gate},
		traffic:   trafficHandler{middleware: middleware, registry: tables},
	}
	tables.tools = toolTable(h)
	tables.queries = queryTable(h)
	tables.resources = resourceTable(h)

	notifier := &Notifier{middleware: middleware, settings: live, store: data, feed: background.feed, log: log}
	demoServer := localDemoServer{middleware: middleware, registry: tables, tenant: options.Tenant}
	return &Service{
		MCP:        newMCPServer(middleware, tables, notifier, calls),
		Middleware: middleware,
		Notifier:   notifier,
		Pages: &Pages{
			middleware: middleware,
			registry:   tables,
			desk:       helpDesk,
			accounts:   h.accounts,
			records:    h.records,
			prober:     h.mqtt.prober,
		},
		AdminAPI: &AdminAPI{
			middleware: middleware,
			actions:    adminActionTable(ticketAdminHandlers{desk: helpDesk, store: data}, demoServer),
		},
		Checks:     &Checks{middleware: middleware, registry: tables, settings: live, store: data},
		background: background,
	}, nil
}

// meterFor counts calls in the database where there may be replicas, and otherwise in this process.
func meterFor(data *store.Store) auth.Meter {
	if cluster := data.Cluster(); cluster != nil {
		return cluster
	}
	return &auth.MemoryMeter{}
}

// Close ends the background jobs, and writes the journal.
func (s *Service) Close() { s.background.stop() }
