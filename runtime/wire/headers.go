package wire

import (
	"net/http"

	"github.com/mark3labs/mcp-go/mcp"
)

func (s *streamable) headerFor(within session, message Message) http.Header {
	header := within.header()
	header.Set("Accept", jsonType+", "+streamType)
	parts := message.routing()
	version := parts.Meta.ProtocolVersion()
	if !mcp.IsModernProtocol(version) {
		return header
	}
	header.Set(mcp.HeaderProtocolVersion, version)
	for name, value := range mcp.StandardHeaders(version, message.Method, message.Params) {
		header.Set(name, value)
	}
	if tool, isKnown := s.tools.Load(parts.Name); isKnown && message.Method == mcp.MethodToolsCall {
		for name, value := range mcp.GenerateParamHeaders(tool.(*mcp.Tool), message.Params) {
			header.Set(name, value)
		}
	}
	return header
}

// checkHeaderAnnotations refuses a call of a tool that asks for headers which the 2026 revision forbids a client to send.
func (s *streamable) checkHeaderAnnotations(request Message) error {
	if request.Method != mcp.MethodToolsCall {
		return nil
	}
	parts := request.routing()
	tool, isKnown := s.tools.Load(parts.Name)
	if !isKnown || !mcp.IsModernProtocol(parts.Meta.ProtocolVersion()) {
		return nil
	}
	if err := mcp.ValidateParamHeaderAnnotations(tool.(*mcp.Tool)); err != nil {
		detail := "The tool was not called, as an x-mcp-header in its schema is invalid: " + Excerpt([]byte(err.Error())) + "."
		return &Failure{Cause: ServerError, Detail: detail, Next: "Correct the tool's schema in the server."}
	}
	return nil
}
