// Package heap paces the garbage collector. Importing it keeps the collector out of the program's start.
//
// The packages' own set-up allocates enough for two collections, which cost a fifth of a start and free little.
// This package imports next to nothing, so that it is set up before those.
package heap

import (
	"runtime/debug"
	"sync"
	"time"
)

const (
	// startPercent lets the heap reach 32 MiB before the first collection.
	startPercent = 800
	// startTime is longer than most commands take.
	startTime = 300 * time.Millisecond
)

var pace struct {
	sync.Mutex
	hasStarted bool
	percent    int // from then on
}

func init() {
	pace.percent = debug.SetGCPercent(startPercent)
	time.AfterFunc(startTime, endStart)
}

func endStart() {
	pace.Lock()
	pace.hasStarted = true
	debug.SetGCPercent(pace.percent)
	pace.Unlock()
	debug.FreeOSMemory()
}

// SetGCPercent is debug.SetGCPercent, from the end of the start.
func SetGCPercent(percent int) {
	pace.Lock()
	defer pace.Unlock()
	pace.percent = percent
	if pace.hasStarted {
		debug.SetGCPercent(percent)
	}
}
