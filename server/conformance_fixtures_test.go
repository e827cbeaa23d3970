package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"
)

// The tools, resources and prompts that the conformance suite asks for by name. Where it compares a text, the text is its own.

const someBytes = "AAECAw==" // the suite does not decode media

type toolFixture = func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error)

func returning(content ...mcp.Content) toolFixture {
	return func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: content}, nil
	}
}

func embedded(uri string) mcp.Content {
	return mcp.NewEmbeddedResource(mcp.TextResourceContents{URI: uri, MIMEType: "text/plain", Text: "embedded"})
}

func thrice(notify func(ctx context.Context, request mcp.CallToolRequest, step int) error) toolFixture {
	return func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		for step := range 3 {
			if err := notify(ctx, request, step); err != nil {
				return nil, err
			}
			time.Sleep(20 * time.Millisecond)
		}
		return mcp.NewToolResultText("done"), nil
	}
}

func mountFixtures(s *mcpserver.MCPServer) {
	text, image := mcp.NewTextContent("text"), mcp.NewImageContent(someBytes, "image/png")
	logging := thrice(func(ctx context.Context, _ mcp.CallToolRequest, step int) error {
		return s.SendLogMessageToClient(ctx, mcp.NewLoggingMessageNotification(mcp.LoggingLevelInfo, "fixture", fmt.Sprint("step ", step)))
	})
	fixtures := map[string]toolFixture{
		"simple_text": returning(text), "image_content": returning(image), "audio_content": returning(mcp.NewAudioContent(someBytes, "audio/wav")),
		"embedded_resource": returning(embedded("test://embedded-resource")), "multiple_content_types": returning(text, image, embedded("test://mixed")),
		"tool_with_logging": logging, "logging_tool": logging,
		"error_handling": func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return mcp.NewToolResultError("it always fails"), nil
		},
		"tool_with_progress": thrice(func(ctx context.Context, request mcp.CallToolRequest, step int) error {
			if request.Params.Meta == nil || request.Params.Meta.ProgressToken == nil {
				return nil
			}
			return s.SendNotificationToClient(ctx, "notifications/progress",
				map[string]any{"progressToken": request.Params.Meta.ProgressToken, "progress": 50 * step, "total": 100})
		}),
		"trigger_tool_change": func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			s.AddTool(mcp.NewTool("test_added", mcp.WithDescription("added")), returning(text))
			return returning(text)(ctx, request)
		},
	}
	addAskingFixtures(s, fixtures)
	for name, handler := range fixtures {
		s.AddTool(mcp.NewTool("test_"+name, mcp.WithDescription(name)), handler)
	}
	mountResourceFixtures(s)
	mountPromptFixtures(s, text, image)
}

func form(properties string) mcp.ElicitationParams {
	return mcp.ElicitationParams{Message: "Please answer", RequestedSchema: json.RawMessage(`{"type":"object","properties":{` + properties + `}}`)}
}

var (
	nameForm = form(`"name":{"type":"string"}`)
	question = mcp.CreateMessageParams{MaxTokens: 100, Messages: []mcp.SamplingMessage{{Role: mcp.RoleUser, Content: mcp.NewTextContent("Hello?")}}}
)

// asking is a tool that asks for input under the ids, and completes once it has all of it and its state back.
func asking(state string, ask func(*mcpserver.InputRequestBuilder) *mcpserver.InputRequestBuilder, ids ...string) toolFixture {
	return func(_ context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if given := request.Params.RequestState; given != "" && given != state {
			return nil, errors.New("the state is not the one that was sent")
		}
		for _, id := range ids {
			if _, answered := mcpserver.InputResponse(request.Params.InputResponses, id); !answered {
				return ask(mcpserver.NewInputRequestBuilder(state)).ToolResult(), nil
			}
		}
		answers, err := json.Marshal(request.Params.InputResponses)
		return mcp.NewToolResultText("state-ok " + string(answers)), err
	}
}

func eliciting(state, id string, params mcp.ElicitationParams) toolFixture {
	return asking(state, func(b *mcpserver.InputRequestBuilder) *mcpserver.InputRequestBuilder { return b.Elicit(id, params) }, id)
}

func addAskingFixtures(s *mcpserver.MCPServer, fixtures map[string]toolFixture) {
	type builder = *mcpserver.InputRequestBuilder
	const modern = "input_required_result_"
	s.EnableSampling()
	sampling := asking("", func(b builder) builder { return b.Sample("capital_question", question) }, "capital_question")
	fixtures["sampling"], fixtures[modern+"sampling"] = sampling, sampling
	for _, name := range []string{"elicitation", "streaming_elicitation", modern + "elicitation"} {
		fixtures[name] = eliciting("", "user_name", nameForm)
	}
	fixtures["elicitation_sep1034_defaults"] = eliciting("", "form", form(`"name":{"type":"string","default":"John Doe"},
		"age":{"type":"integer","default":30}, "score":{"type":"number","default":95.5}, "verified":{"type":"boolean","default":true},
		"status":{"type":"string","enum":["active","inactive","pending"],"default":"active"}`))
	fixtures["elicitation_sep1330_enums"] = eliciting("", "form", form(`"untitledSingle":{"type":"string","enum":["option1","option2"]},
		"titledSingle":{"type":"string","oneOf":[{"const":"value1","title":"One"}]},
		"legacyEnum":{"type":"string","enum":["opt1"],"enumNames":["One"]},
		"untitledMulti":{"type":"array","items":{"type":"string","enum":["option1","option2"]}},
		"titledMulti":{"type":"array","items":{"anyOf":[{"const":"value1","title":"One"}]}}`))
	fixtures[modern+"list_roots"] = asking("", func(b builder) builder { return b.Roots("client_roots") }, "client_roots")
	fixtures[modern+"request_state"] = eliciting("first", "confirm", form(`"ok":{"type":"boolean"}`))
	fixtures[modern+"tampered_state"] = fixtures[modern+"request_state"]
	fixtures[modern+"multiple_inputs"] = asking("first", func(b builder) builder {
		return b.Elicit("user_name", nameForm).Sample("greeting", question).Roots("client_roots")
	}, "user_name", "greeting", "client_roots")
	fixtures[modern+"multi_round"] = func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if request.Params.RequestState == "" {
			return eliciting("first", "step1", nameForm)(ctx, request)
		}
		request.Params.RequestState = ""
		return eliciting("second", "step2", form(`"color":{"type":"string"}`))(ctx, request)
	}
	canSample := func(ctx context.Context) bool {
		capabilities := mcpserver.RequestProtocolInfoFromContext(ctx).ClientCapabilities
		return capabilities != nil && capabilities.Sampling != nil
	}
	fixtures[modern+"capabilities"] = func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if canSample(ctx) {
			return sampling(ctx, request)
		}
		return mcp.NewToolResultText("nothing to ask"), nil
	}
	fixtures["missing_capability"] = func(ctx context.Context, _ mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if canSample(ctx) {
			return mcp.NewToolResultText("it can"), nil
		}
		return nil, mcpserver.NewHandlerError(needsSampling{})
	}
}

type needsSampling struct{}

func (needsSampling) Error() string { return "it needs sampling" }

func (n needsSampling) JSONRPCError() mcp.JSONRPCError {
	return mcp.NewJSONRPCError(mcp.RequestId{}, mcp.MISSING_REQUIRED_CLIENT_CAPABILITY, n.Error(), json.RawMessage(`{"requiredCapabilities":{"sampling":{}}}`))
}

func mountResourceFixtures(s *mcpserver.MCPServer) {
	read := func(_ context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		uri := request.Params.URI
		if uri == "test://static-binary" {
			return []mcp.ResourceContents{mcp.BlobResourceContents{URI: uri, MIMEType: "image/png", Blob: someBytes}}, nil
		}
		return []mcp.ResourceContents{mcp.TextResourceContents{URI: uri, MIMEType: "text/plain", Text: "the text of " + uri}}, nil
	}
	for _, name := range []string{"static-text", "static-binary"} {
		s.AddResource(mcp.NewResource("test://"+name, name, mcp.WithResourceDescription(name)), read)
	}
	s.AddResourceTemplate(mcp.NewResourceTemplate("test://template/{id}/data", "template"), read)
}

func mountPromptFixtures(s *mcpserver.MCPServer, text, image mcp.Content) {
	add := func(name string, content func(mcp.GetPromptParams) mcp.Content) {
		s.AddPrompt(mcp.Prompt{Name: "test_" + name, Description: name}, func(_ context.Context, request mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			made := content(request.Params)
			if made == nil {
				return mcpserver.NewInputRequestBuilder("").Elicit("user_context", form(`"context":{"type":"string"}`)).PromptResult(), nil
			}
			return mcp.NewGetPromptResult(name, []mcp.PromptMessage{mcp.NewPromptMessage(mcp.RoleUser, made)}), nil
		})
	}
	add("simple_prompt", func(mcp.GetPromptParams) mcp.Content { return text })
	add("prompt_with_image", func(mcp.GetPromptParams) mcp.Content { return image })
	add("prompt_with_arguments", func(p mcp.GetPromptParams) mcp.Content { return mcp.NewTextContent(fmt.Sprint(p.Arguments)) })
	add("prompt_with_embedded_resource", func(p mcp.GetPromptParams) mcp.Content { return embedded(p.Arguments["resourceUri"]) })
	add("input_required_result_prompt", func(p mcp.GetPromptParams) mcp.Content {
		if mcpserver.ElicitationResponse(p.InputResponses, "user_context") == nil {
			return nil
		}
		return text
	})
}
