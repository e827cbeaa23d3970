package client

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"

	"mcpdesk/runtime/wire"
)

// The limits of one list.
const (
	mostPages = 1000
	mostItems = 10_000
)

// listAll follows a list through all its pages. key is the member of each page that has the items.
func listAll[Item any](ctx context.Context, s *Session, method mcp.MCPMethod, key string) (all []Item, _ error) {
	params, bytesHeld := Params{}, 0
	for range mostPages {
		var page map[string]json.RawMessage
		if err := s.Fetch(ctx, method, params, &page); err != nil {
			return nil, err
		}
		var items []Item
		var nextCursor *string
		for member, into := range map[string]any{key: &items, "nextCursor": &nextCursor} {
			if page[member] == nil {
				continue
			}
			if err := decodeResult(method, page[member], into); err != nil {
				return nil, err
			}
		}
		all = append(all, items...)
		bytesHeld += len(page[key])
		if s.isLastPage(nextCursor) {
			return all, nil
		}
		if params["cursor"] == *nextCursor || len(all) > mostItems || bytesHeld > wire.MaxMessageBytes {
			break
		}
		params["cursor"] = *nextCursor
	}
	return nil, &wire.Failure{
		Cause:  wire.NoAnswer,
		Detail: fmt.Sprintf("The list of %s has no end: more pages were still to come after %d %[1]s.", key, len(all)),
		Next:   "Make the server leave nextCursor out of the last page.",
	}
}

// isLastPage takes an empty cursor for the end only before the 2026 revision, which makes it a cursor like any other.
func (s *Session) isLastPage(nextCursor *string) bool {
	return nextCursor == nil || *nextCursor == "" && !s.options.Modern
}
