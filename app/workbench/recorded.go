package workbench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/app/edits"
	"mcpdesk/app/servers"
	"mcpdesk/app/traffic"
	"mcpdesk/app/usage"
	"mcpdesk/diagnose/suite"
	"mcpdesk/runtime/client"
	"mcpdesk/runtime/redact"
	"mcpdesk/runtime/wire"
)

// Repeat is a recorded call, and the server that is to run it again.
type Repeat struct {
	Target
	// Selector finds the same server again.
	Selector  Selector
	Tool      string
	Arguments json.RawMessage
}

// PrepareRepeat launches nothing. It takes the server as its entry is now, in the editor that made the call if that has one.
func (s Service) PrepareRepeat(ctx context.Context, callName, project string) (repeat Repeat, _ error) {
	call, err := s.Traffic.Call(callName)
	if err != nil {
		return repeat, err
	}
	repeat.Tool = call.Tool
	if repeat.Arguments, err = call.Arguments(); err != nil {
		return repeat, err
	}
	selector := Selector{Name: call.Server, Scope: edits.Scope{Project: project}}
	if call.Editor != "" {
		inItsEditor := selector
		inItsEditor.Editors = []string{call.Editor}
		if repeat.Target, err = s.Find(ctx, inItsEditor); !errors.Is(err, servers.ErrNotRegistered) {
			repeat.Selector = inItsEditor
			return repeat, err
		}
	}
	repeat.Selector = selector
	repeat.Target, err = s.Find(ctx, selector)
	return repeat, err
}

// SavedSuite tells what became of the recorded calls.
type SavedSuite struct {
	Steps int `json:"steps"`
	// Remarks say why a call was left out, and which variables the suite needs.
	Remarks []string `json:"remarks"`
}

// SaveRecorded adds one server's recorded calls of tools to a suite. It launches nothing.
// A step expects the call to succeed or fail as it did. It also expects the same result, or only the same fields
// if the record has masked or shortened it, or the server has said that the tool changes things.
func (s Service) SaveRecorded(path string, filter traffic.Filter) (SavedSuite, error) {
	saved := SavedSuite{Remarks: []string{}}
	filter.Method = string(mcp.MethodToolsCall)
	calls, err := s.Traffic.Calls(filter)
	if err != nil {
		return saved, err
	}
	if len(calls.Found) == 0 {
		return saved, errors.New("no recorded call of a tool fits: see them with `mcpdesk traffic`")
	}
	server := calls.Found[0].Server
	if slices.ContainsFunc(calls.Found, func(call traffic.Call) bool { return call.Server != server }) {
		return saved, usage.Errorf("a suite is for one server, and these calls went to several: name one, such as %s", server)
	}
	writingTools := s.recordedWritingTools(server)
	for _, call := range calls.Found {
		step, err := stepOf(call, writingTools)
		if err != nil {
			saved.Remarks = append(saved.Remarks, fmt.Sprintf("Left out the call of %q at %s: %v.", call.Tool, call.Time.Local().Format(time.TimeOnly), err))
			continue
		}
		remark, err := s.SaveAsTest(path, step)
		if err != nil {
			return saved, err
		}
		saved.Steps++
		if remark != "" {
			saved.Remarks = append(saved.Remarks, remark)
		}
	}
	if saved.Steps == 0 {
		return saved, errors.New("none of the calls can be saved: make one with `mcpdesk call --save`")
	}
	return saved, nil
}

func stepOf(call traffic.Call, writingTools []string) (suite.Call, error) {
	arguments, err := call.Arguments()
	if err != nil {
		return suite.Call{}, err
	}
	var answer wire.Message
	if call.Answer != nil {
		answer, _ = wire.Parse(call.Answer.Body) // a damaged one has no result
	}
	if answer.Result == nil || call.Status == traffic.StatusCancelled {
		return suite.Call{}, fmt.Errorf("%s has no result to expect (its status is %s)", call.Call, call.Status)
	}
	step := suite.Call{
		Tool:       client.Tool{Name: call.Tool},
		Arguments:  arguments,
		Result:     client.ReadResult(answer.Result),
		ServerName: call.Server,
		Hide:       redact.Text,
	}
	if call.Answer.Masked || call.Answer.Shortened || slices.Contains(writingTools, call.Tool) {
		for _, field := range step.Fields() {
			step.Dropped = append(step.Dropped, field.Path)
		}
	}
	return step, nil
}

// recordedWritingTools are those that the server has listed as not read-only.
func (s Service) recordedWritingTools(server string) (names []string) {
	const recentPages = 20
	filter := traffic.Filter{Server: server, Method: string(mcp.MethodToolsList), Limit: recentPages}
	listings, _ := s.Traffic.Calls(filter) // the record has just been read
	for _, listing := range listings.Found {
		var answer struct {
			Result struct {
				Tools []struct {
					Name        string
					Annotations mcp.ToolAnnotation
				}
			}
		}
		if listing.Answer != nil {
			_ = json.Unmarshal(listing.Answer.Body, &answer) // a part of another shape is left out
		}
		for _, tool := range answer.Result.Tools {
			if hint := tool.Annotations.ReadOnlyHint; hint != nil && !*hint {
				names = append(names, tool.Name)
			}
		}
	}
	return names
}
