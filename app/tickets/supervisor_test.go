package tickets

import (
	"slices"
	"testing"
	"time"
)

func TestRestartsBackOffAndACalmSpellForgets(t *testing.T) {
	var restarts backoff
	start := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	restartsBetween := func(from, to int) (seconds []int) {
		for second := from; second < to; second++ {
			if now := start.Add(time.Duration(second) * time.Second); restarts.isOver(now) {
				restarts.restartedAt(now)
				seconds = append(seconds, second)
			}
		}
		return seconds
	}
	if got, want := restartsBetween(0, 100), []int{0, 1, 3, 7, 15, 31, 61, 91}; !slices.Equal(got, want) {
		t.Errorf("restarts at %v, want %v", got, want)
	}
	if got, want := restartsBetween(500, 505), []int{500, 501, 503}; !slices.Equal(got, want) {
		t.Errorf("after a calm spell, restarts at %v, want %v", got, want)
	}
}
