package traffic

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	// A segment is closed at this size or age, since only whole segments are deleted.
	mostSegmentBytes = 2 << 20
	mostSegmentAge   = 6 * time.Hour
	// leastSegments fit in the record, however small it is set to be.
	leastSegments = 8

	sessionIDLength = 8
)

// writer appends to one session's files. Nobody else does, so it takes turns with nobody.
type writer struct {
	service Service
	session string
	header  string
	alive   *flock.Flock

	segment int64
	size    int64 // 0 until the segment has been started
	limit   int64
	started time.Time

	counting sync.Mutex
	noted    int64 // the count in the name of the file of dropped records
	cleared  int64 // the drops that a Clear has forgotten
}

func newWriter(service Service) *writer {
	return &writer{service: service, session: strings.ToLower(rand.Text()[:sessionIDLength])}
}

func (w *writer) path(kind string, number int64) string {
	return w.service.path(file{session: w.session, kind: kind, number: number})
}

// begin stores the launch at once, as a server may never say anything.
func (w *writer) begin(launch Launch) {
	w.header = formatLine + encode(launch) + "\n"
	w.alive = flock.New(w.path(lockFile, 0), flock.SetPermissions(0o600))
	_ = w.startSegment() // the first batch tries again
}

func (w *writer) end() {
	_ = w.alive.Close() // the process is about to end
	_ = os.Remove(w.alive.Path())
}

// write returns how many of the records it has stored.
func (w *writer) write(records []record) (written int) {
	var batch []byte
	for i, each := range records {
		batch = each.appendTo(batch)
		if i+1 < len(records) && w.size+int64(len(batch)) < w.limit {
			continue
		}
		if w.append(batch) != nil {
			break
		}
		batch, written = batch[:0], i+1
	}
	return written
}

func (w *writer) append(batch []byte) error {
	if w.size > 0 && w.size < w.limit && time.Since(w.started) < mostSegmentAge {
		if err := w.appendToSegment(batch, 0); !errors.Is(err, fs.ErrNotExist) { // or else it has been cleared
			return err
		}
	}
	if err := w.startSegment(); err != nil {
		return err
	}
	return w.appendToSegment(batch, 0)
}

func (w *writer) startSegment() error {
	if w.size > 0 {
		w.segment, w.size = w.segment+1, 0
	}
	if err := os.MkdirAll(w.service.folder(), 0o700); err != nil {
		return err
	}
	_ = w.alive.Lock() // without it, a pending call shows as unanswered
	bounds := w.service.bounds()
	_, _ = w.service.prune(bounds) // if the folder cannot be read, it cannot be written either
	w.limit, w.started = min(mostSegmentBytes, bounds.bytes/leastSegments), time.Now()
	return w.appendToSegment([]byte(w.header), os.O_CREATE|os.O_TRUNC)
}

// appendToSegment opens the file each time, and so finds out when it has been deleted.
func (w *writer) appendToSegment(data []byte, flags int) error {
	path := w.path(segmentFile, w.segment)
	segment, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|flags, 0o600)
	if err != nil {
		return err
	}
	_, err = segment.Write(data)
	if err := errors.Join(err, segment.Close()); err != nil {
		_ = os.Truncate(path, w.size) // half a line would spoil the next one
		return err
	}
	w.size += int64(len(data))
	return nil
}

// noteDropped keeps the count in the name of an empty file, for which even a full disk mostly has room.
func (w *writer) noteDropped(total int64) {
	w.counting.Lock()
	defer w.counting.Unlock()
	if total <= w.cleared+w.noted {
		return
	}
	if w.noted > 0 && errors.Is(os.Remove(w.path(droppedFile, w.noted)), fs.ErrNotExist) {
		w.cleared += w.noted
	}
	w.noted = total - w.cleared
	if os.WriteFile(w.path(droppedFile, w.noted), nil, 0o600) != nil {
		w.noted = 0
	}
}
