//go:build linux

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/runtime/client"
	"mcpdesk/runtime/wire"
)

func TestTheBridgePassesOnProgressQuestionsAndCancellation(t *testing.T) {
	t.Parallel()
	for era, modern := range map[string]bool{"with a handshake": false, "without one": true} {
		t.Run(era, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t, staticBuild(t))
			port := freePort(t)
			showcase := s.command(s.program, "serve", "--showcase", "--http", "--port", port)
			check(t, showcase.Start())
			t.Cleanup(func() { killAndWait(showcase) })
			address := "http://127.0.0.1:" + port + "/mcp"
			s.run("tools", "--url", address, "--wait", "20s")
			s.run("register", "--editor", "cursor", "--name", "show", "--url", address)

			var mu sync.Mutex
			var heard []string
			hear := func(text string) {
				mu.Lock()
				defer mu.Unlock()
				heard = append(heard, text)
			}
			hasHeard := func(want string) func() bool {
				return func() bool {
					mu.Lock()
					defer mu.Unlock()
					return strings.Contains(strings.Join(heard, "\n"), want)
				}
			}
			bridge := wire.Target{Command: s.program, Args: []string{"bridge", "--allow", "show", "--timeout", "3s"}, Env: s.env}
			session := must[*client.Session](t)(client.Open(t.Context(), bridge, client.Options{
				Modern:         modern,
				OnNotification: func(_ string, params json.RawMessage) { hear(string(params)) },
				Elicit: func(_ context.Context, question client.Question) client.Answer {
					hear(question.Message)
					time.Sleep(4 * time.Second) // a person may take longer than the call's limit
					return client.Answer{Action: "accept", Content: json.RawMessage(`{"name": "tester"}`)}
				},
			}))
			defer session.Close()
			execute := func(ctx context.Context, tool, params string) (string, error) {
				arguments := json.RawMessage(fmt.Sprintf(`{"toolId": "show/%s", "params": %s}`, tool, params))
				raw, err := session.Request(ctx, mcp.MethodToolsCall, client.Params{
					"name": "execute_tool", "arguments": arguments, "_meta": client.Params{"progressToken": 7},
				})
				return client.ReadResult(raw).Text(), err
			}

			wantIn(t, must[string](t)(execute(t.Context(), "long-task", `{"steps": 2, "step_ms": 50}`)), "Finished 2 steps.")
			eventually(t, "the progress", hasHeard(`{"message":"Step 2 of 2","progress":2,"progressToken":7,"total":2}`))

			wantIn(t, must[string](t)(execute(t.Context(), "ask-user", `{}`)), "Hello, tester.")
			eventually(t, "the question", hasHeard("show asks: Who are you?"))

			// The last step would come within the call's limit, so only a cancellation can end it sooner.
			ctx, cancel := context.WithCancel(t.Context())
			go execute(ctx, "long-task", `{"steps": 5, "step_ms": 500, "label": "unwanted"}`) //nolint:errcheck // it is cancelled
			eventually(t, "the first step", hasHeard("Step 1 of 5"))
			cancel()
			eventually(t, "the server to stop", func() bool {
				return strings.Contains(s.run("resources", "show", "demo://live/stats"), `"label":"unwanted","state":"cancelled"`)
			})
		})
	}
}
