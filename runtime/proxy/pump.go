package proxy

import (
	"io"
	"os"
	"sync/atomic"
	"time"
)

const (
	chunkBytes = 64 << 10
	// pipeBytes is the most that a process can have left in a pipe.
	pipeBytes = 1 << 20
	// A pipe that has been found empty this many times, at this interval, is held open by some other process.
	emptyLooks   = 20
	lookInterval = 10 * time.Millisecond
)

// pump carries one of a child's outputs to the client.
type pump struct {
	isReading atomic.Bool
	carried   atomic.Int64
	done      chan struct{}
}

// startPump closes the pipe when the client stops reading, so that the child finds out as it would without us.
func startPump(from *os.File, to io.Writer) *pump {
	p := &pump{done: make(chan struct{})}
	go func() {
		defer close(p.done)
		defer from.Close()
		chunk := make([]byte, chunkBytes)
		for {
			p.isReading.Store(true)
			count, err := from.Read(chunk)
			p.isReading.Store(false)
			if err != nil {
				return
			}
			if _, err := to.Write(chunk[:count]); err != nil {
				return
			}
			p.carried.Add(int64(count))
		}
	}()
	return p
}

// drain is for a child that has exited. It waits for a slow client, and not for a grandchild that holds the pipe.
// It reports false if a signal cut it short.
func (p *pump) drain(signals <-chan os.Signal) bool {
	limit := p.carried.Load() + chunkBytes + pipeBytes
	looks := time.NewTicker(lookInterval)
	defer looks.Stop()
	for empty := 0; empty < emptyLooks && p.carried.Load() < limit; {
		select {
		case <-p.done:
			return true
		case <-signals:
			return false
		case <-looks.C:
			if p.isReading.Load() {
				empty++
			}
		}
	}
	return true
}
