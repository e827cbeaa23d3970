//go:build cgo

package ui

import (
	"testing"

	"mcpdesk/app/tickets/operate"
)

func TestAFloodOfEventsKeepsTheNewestAndAsksForOneRedraw(t *testing.T) {
	var buffer eventBuffer
	redraws := 0
	for id := range int64(5_000) {
		if buffer.add(heardEvent{Event: operate.Event{ID: id + 1}}) {
			redraws++
		}
	}
	if kept := buffer.newestFirst(false); redraws != 1 || len(kept) != 500 || kept[0].ID != 5_000 || kept[499].ID != 4_501 {
		t.Errorf("%d redraws, and %d events from %d", redraws, len(kept), kept[0].ID)
	}
}
