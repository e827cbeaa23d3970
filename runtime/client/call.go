package client

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
)

// Progress is a server's report on a call. Total is 0 if it is not known.
type Progress struct {
	Progress, Total float64
	Message         string
}

// CallTool runs a tool, as a task if it can run in no other way. Its errors are those of Request.
func (s *Session) CallTool(ctx context.Context, tool Tool, arguments json.RawMessage) (json.RawMessage, error) {
	return s.CallToolWithProgress(ctx, tool, arguments, func(Progress) {})
}

// CallToolWithProgress also gives this call's own progress to a function, which must not block.
func (s *Session) CallToolWithProgress(
	ctx context.Context, tool Tool, arguments json.RawMessage, onProgress func(Progress),
) (json.RawMessage, error) {
	token := fmt.Sprint("call-", s.lastToken.Add(1))
	s.followers.Store(token, onProgress)
	defer s.followers.Delete(token)
	params := Params{"name": tool.Name, "arguments": arguments, "_meta": Params{"progressToken": token}}
	if !tool.needsTask || s.options.Modern {
		return s.Request(ctx, mcp.MethodToolsCall, params)
	}
	params["task"] = struct{}{}
	result, err := s.Request(ctx, mcp.MethodToolsCall, params)
	var created struct{ Task struct{ TaskID string } }
	if err != nil || json.Unmarshal(result, &created) != nil || created.Task.TaskID == "" {
		return result, err
	}
	task := Params{"taskId": created.Task.TaskID}
	result, err = s.Request(ctx, mcp.MethodTasksResult, task)
	if ctx.Err() != nil {
		s.requestBriefly(ctx, mcp.MethodTasksCancel, task)
	}
	return result, err
}

func (s *Session) passOnProgress(params json.RawMessage) {
	var report struct {
		ProgressToken   string
		Progress, Total float64
		Message         string
	}
	_ = json.Unmarshal(params, &report) // one of another shape has no token of ours
	if onProgress, isFollowed := s.followers.Load(report.ProgressToken); isFollowed {
		onProgress.(func(Progress))(Progress{Progress: report.Progress, Total: report.Total, Message: report.Message})
	}
}
