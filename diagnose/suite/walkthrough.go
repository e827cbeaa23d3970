package suite

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"mcpdesk/assets"
	"mcpdesk/runtime/wire"
)

// The eras of the protocol: with a handshake and sessions, and the 2026 revision.
const (
	legacyEra = "legacy"
	modernEra = "modern"
)

// Way is a transport, and a showcase to be reached by it.
type Way struct {
	Transport string // stdio, http or sse
	Target    wire.Target
}

// Cell is one capability over one transport in one era. A skip says why it cannot apply.
type Cell struct {
	Capability string `json:"capability"`
	Transport  string `json:"transport"`
	Era        string `json:"era"`
	Status     string `json:"status"`
	Detail     string `json:"detail,omitempty"`
}

// Grid is the outcome of a walkthrough. Its cells go row by row.
type Grid struct {
	OK    bool   `json:"ok"`
	Cells []Cell `json:"cells"`
}

// inapplicable is why a capability does not exist in a column.
type inapplicable string

func (i inapplicable) Error() string { return string(i) }

// Walk exercises every capability of the showcase by each way, in both eras. Its error means that a way leads to no showcase.
func Walk(ctx context.Context, ways []Way) (Grid, error) {
	var columns []*column
	var bonusLock sync.Mutex
	for _, way := range ways {
		for _, era := range []string{legacyEra, modernEra} {
			c := &column{Way: way, era: era, modern: era == modernEra, bonusLock: &bonusLock}
			if err := c.open(ctx); err != nil {
				return Grid{}, fmt.Errorf("over %s, in the %s era: %w", way.Transport, era, err)
			}
			defer c.session.Close()
			if c.session.Name != assets.ShowcaseName {
				return Grid{}, fmt.Errorf("the server is %.80q, and not the showcase: "+
					"start that with `mcpdesk serve --showcase --http`", c.session.Name)
			}
			columns = append(columns, c)
		}
	}
	return fillGrid(ctx, columns), ctx.Err()
}

// fillGrid runs the columns side by side.
func fillGrid(ctx context.Context, columns []*column) Grid {
	cells := make([]Cell, len(capabilities)*len(columns))
	var running sync.WaitGroup
	for x, c := range columns {
		running.Go(func() {
			for y, capability := range capabilities {
				cells[y*len(columns)+x] = c.try(ctx, capability)
			}
		})
	}
	running.Wait()
	hasFailure := slices.ContainsFunc(cells, func(cell Cell) bool { return cell.Status == failed })
	return Grid{OK: !hasFailure, Cells: cells}
}
