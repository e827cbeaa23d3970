package client

import (
	"context"
	"encoding/json"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/runtime/wire"
)

// This file answers what a server would ask of an editor: a model's reply, and the folders that are open.

const replySchema = `{"type": "object", "required": ["reply"],
	"properties": {"reply": {"type": "string", "description": "What the model would say"}}}`

// userRejected is the code that the protocol's example gives to a refused request for a model's reply.
const userRejected = -1

// sample has the person write the model's reply.
func (a *answerer) sample(ctx context.Context, request wire.Message) wire.Message {
	var asked struct{ SystemPrompt string }
	_ = json.Unmarshal(request.Params, &asked) // it is optional
	conversation := strings.TrimSpace(asked.SystemPrompt + "\n" + ReadResult(request.Params).Text())
	answer := a.options.Elicit(ctx, Question{
		Message: "The server wants a model's reply to this:\n\n" + conversation,
		Schema:  json.RawMessage(replySchema),
	})
	var written struct{ Reply string }
	if answer.Action != "accept" || json.Unmarshal(answer.Content, &written) != nil {
		return wire.NewError(request.ID, wire.RPCError{Code: userRejected, Message: "The user declined to answer for the model."})
	}
	return resultFor(request, mcp.CreateMessageResult{
		SamplingMessage: mcp.SamplingMessage{Role: mcp.RoleAssistant, Content: mcp.NewTextContent(written.Reply)},
		Model:           "a person",
		StopReason:      "endTurn",
	})
}

func rootsOf(folders []string) mcp.ListRootsResult {
	listed := mcp.ListRootsResult{Roots: []mcp.Root{}}
	for _, folder := range folders {
		address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(folder), "/")}
		listed.Roots = append(listed.Roots, mcp.Root{URI: address.String(), Name: filepath.Base(folder)})
	}
	return listed
}
