package showcase

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"mcpdesk/assets"
)

const (
	statsURI      = "demo://live/stats"
	greetingURI   = "demo://greeting/{name}"
	userURI       = "demo://users/{id}"
	statsInterval = 3 * time.Second

	about = `This is MCP Desk's showcase. Try each part to learn what your editor supports.

- echo: structured output and annotations
- roll-dice: optional arguments, and errors
- long-task: progress and cancellation
- ask-user: elicitation
- emit-logs: log levels
- toggle-bonus: lists that change
- demo://greeting/{name} and demo://users/{id}: templates, with completion
- demo://live/stats: subscriptions
- code-review and commit-message: prompts, with completion`
)

type user struct {
	ID   string `json:"id"`
	Role string `json:"role"`
}

var (
	users = []user{{"1", "admin"}, {"2", "editor"}, {"3", "reader"}}
	names = []string{"world", "friend", "stranger"}
)

type config struct {
	Name            string `json:"name"`
	Version         string `json:"version"`
	StatsIntervalMs int64  `json:"stats_interval_ms"`
}

type stats struct {
	Ticks         int    `json:"ticks"`
	UptimeSeconds int    `json:"uptime_seconds"`
	Bonus         bool   `json:"bonus"`
	Tasks         []task `json:"tasks"`
}

// contents is a text as it is, and anything else as JSON.
func contents(uri string, value any) []mcp.ResourceContents {
	if text, isText := value.(string); isText {
		return []mcp.ResourceContents{mcp.TextResourceContents{URI: uri, MIMEType: "text/plain", Text: text}}
	}
	encoded, _ := json.Marshal(value) // our own structs
	return []mcp.ResourceContents{mcp.TextResourceContents{URI: uri, MIMEType: "application/json", Text: string(encoded)}}
}

func (s *Showcase) addResource(uri, name string, read func() any) {
	resource := mcp.NewResource(uri, name)
	s.MCP.AddResource(resource, func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		return contents(uri, read()), nil
	})
}

func greeting(name string) string { return "Hello, " + name + "!" }

func (s *Showcase) addResources() {
	s.addResource("demo://about", "About", func() any { return about })
	s.addResource("demo://config", "Configuration", func() any {
		return config{Name: assets.ShowcaseName, Version: assets.Version, StatsIntervalMs: statsInterval.Milliseconds()}
	})
	s.addResource(statsURI, "Live stats", s.readStats)
	// mcp-go cannot list a template's instances, so the known ones are resources too.
	for i, known := range users {
		s.addResource("demo://users/"+known.ID, "User "+known.ID, func() any { return known })
		s.addResource("demo://greeting/"+names[i], "Greeting for "+names[i], func() any { return greeting(names[i]) })
	}
	s.MCP.AddResourceTemplate(mcp.NewResourceTemplate(greetingURI, "Greeting", mcp.WithTemplateDescription("Greets any name.")),
		func(_ context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
			name, _ := request.Params.Arguments["name"].([]string)
			return contents(request.Params.URI, greeting(strings.Join(name, ","))), nil
		})
	s.MCP.AddResourceTemplate(mcp.NewResourceTemplate(userURI, "User", mcp.WithTemplateDescription("One of three sample users.")),
		func(context.Context, mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
			return nil, fmt.Errorf("%w: the users are 1, 2 and 3", server.ErrResourceNotFound)
		})
}

func (s *Showcase) readStats() any {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := stats{Ticks: s.ticks, UptimeSeconds: s.ticks * int(statsInterval.Seconds()), Bonus: s.bonus, Tasks: []task{}}
	for _, task := range s.tasks {
		now.Tasks = append(now.Tasks, *task)
	}
	return now
}

func (s *Showcase) tick(ctx context.Context) {
	ticker := time.NewTicker(statsInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		s.withLock(func() { s.ticks++ })
		for _, notify := range s.subscribers.Range {
			_ = notify.(func() error)() // a slow subscriber hears of the next change
		}
	}
}

// followSubscriptions keeps the list of subscribers, because mcp-go only acknowledges them.
func (s *Showcase) followSubscriptions(hooks *server.Hooks) {
	sessionOf := func(ctx context.Context) string { return server.ClientSessionFromContext(ctx).SessionID() }
	hooks.AddAfterSubscribe(func(ctx context.Context, _ any, request *mcp.SubscribeRequest, _ *mcp.EmptyResult) {
		if request.Params.URI == statsURI {
			id := sessionOf(ctx)
			s.subscribers.Store(id, func() error {
				params := map[string]any{"uri": statsURI}
				return s.MCP.SendNotificationToSpecificClient(id, mcp.MethodNotificationResourceUpdated, params)
			})
		}
	})
	hooks.AddAfterUnsubscribe(func(ctx context.Context, _ any, request *mcp.UnsubscribeRequest, _ *mcp.EmptyResult) {
		if request.Params.URI == statsURI {
			s.subscribers.Delete(sessionOf(ctx))
		}
	})
	hooks.AddOnUnregisterSession(func(_ context.Context, session server.ClientSession) {
		s.subscribers.Delete(session.SessionID())
	})
	hooks.AddBeforeSubscriptionsListen(func(ctx context.Context, id any, request *mcp.SubscriptionsListenRequest) {
		if !slices.Contains(request.Params.Notifications.ResourceSubscriptions, statsURI) {
			return
		}
		// The acknowledgement must go out first, and mcp-go queues it just after this hook.
		time.AfterFunc(50*time.Millisecond, func() {
			s.subscribers.Store(request, func() error {
				params := map[string]any{"uri": statsURI, "_meta": map[string]any{mcp.MetaKeySubscriptionID: id}}
				return s.MCP.SendNotificationToClient(ctx, mcp.MethodNotificationResourceUpdated, params)
			})
			context.AfterFunc(ctx, func() { s.subscribers.Delete(request) })
		})
	})
}
