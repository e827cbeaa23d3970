package traffic

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"time"

	"mcpdesk/runtime/proxy"
	"mcpdesk/runtime/redact"
)

const (
	// batchInterval is how long lines gather before they are written together.
	batchInterval = 20 * time.Millisecond
	// An exit waits for the record, and if that is stuck, for the count of what it has lost.
	recordWait = time.Second
	countWait  = 250 * time.Millisecond
)

// Recording says what a recorder is to know of its session. It is masked before it is stored.
type Recording struct {
	Server string
	// Editors are the ids of those that may have started it. With none, it may be any.
	Editors []string
	// Command, or else URL, is the server.
	Command []string
	URL     string
	Env     []string
	// Secrets are masked, along with those that Command, URL and Env plainly hold.
	Secrets redact.Secrets
	// Tokens, if set, gives the secrets that change during the session.
	Tokens func() redact.Secrets
	// NoRecord stores nothing. OnTools is still called.
	NoRecord bool
	// OnTools, if set, gets each complete listing of up to 4 MiB, as the server sent it: nothing is masked or hidden.
	// It is called from the recorder's own goroutine, so it delays no call. The record waits for it.
	OnTools func(editorID string, clientCapabilities []string, tools []json.RawMessage)
}

// Recorder records one session. It never delays or fails a call: what it cannot store, it drops and counts.
type Recorder struct {
	recording Recording
	tokens    redact.Secrets // those that the masker knows
	queue     queue
	writer    *writer
	closing   chan Exit
	closed    chan struct{}
}

// Record starts a recorder. The caller must Close it.
func (s Service) Record(recording Recording) *Recorder {
	r := &Recorder{
		recording: recording,
		queue:     queue{filled: make(chan struct{}, 1)},
		writer:    newWriter(s),
		closing:   make(chan Exit, 1),
		closed:    make(chan struct{}),
	}
	go r.run(time.Now())
	return r
}

// Tap is a proxy.Tap.
func (r *Recorder) Tap(source proxy.Source, chunk []byte) {
	if !r.recording.NoRecord || r.recording.OnTools != nil {
		r.queue.tap(source, chunk)
	}
}

// Close records the exit. It waits only a moment for a file that is stuck.
func (r *Recorder) Close(exit Exit) {
	exit.Time = time.Now()
	r.queue.finishAll()
	r.closing <- exit
	if isClosedWithin(r.closed, recordWait) || r.recording.NoRecord {
		return
	}
	counted := make(chan struct{})
	go func() {
		defer close(counted)
		r.writer.noteDropped(r.queue.dropped.Load() + int64(len(r.queue.take())))
	}()
	isClosedWithin(counted, countWait)
}

func isClosedWithin(done <-chan struct{}, limit time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}

func (r *Recorder) run(began time.Time) {
	defer close(r.closed)
	talk := &conversation{
		masker: redact.NewMasker(r.recording.AllSecrets()),
		client: newClient(r.recording.Editors),
		open:   map[requestKey]openRequest{},
	}
	if !r.recording.NoRecord {
		r.writer.begin(r.recording.launch(began, talk))
		defer r.writer.end()
	}
	for {
		select {
		case <-r.queue.filled:
		case exit := <-r.closing:
			r.finish(talk, exit)
			return
		}
		select {
		case <-time.After(batchInterval):
			r.recordQueued(talk)
		case exit := <-r.closing:
			r.finish(talk, exit)
			return
		}
	}
}

func (r *Recorder) finish(talk *conversation, exit Exit) {
	exit.Error = talk.masker.Hide(exit.Error)
	r.recordQueued(talk, record{time: exit.Time.UnixMicro(), from: fromExit, body: encode(exit)})
}

// recordQueued stores what is in the queue, and then the last records.
func (r *Recorder) recordQueued(talk *conversation, last ...record) {
	var records []record
	var listed [][]json.RawMessage
	waiting := r.queue.take()
	r.learnTokens(talk) // now, when it has every token that those messages can hold
	for _, queued := range waiting {
		records = append(records, talk.read(queued)...)
		if talk.listings.newest != nil {
			listed = append(listed, talk.listings.newest)
			talk.listings.newest = nil
		}
	}
	for _, each := range last {
		each.editor = talk.client.editor
		records = append(records, each)
	}
	if !r.recording.NoRecord {
		r.store(records)
	}
	for _, tools := range listed {
		if r.recording.OnTools != nil {
			r.recording.OnTools(talk.client.editor, talk.client.capabilityNames(), tools)
		}
	}
}

func (r *Recorder) learnTokens(talk *conversation) {
	if r.recording.Tokens == nil {
		return
	}
	if tokens := r.recording.Tokens(); !slices.Equal(tokens, r.tokens) {
		r.tokens = tokens
		talk.masker = redact.NewMasker(append(r.recording.AllSecrets(), tokens...))
	}
}

// store counts records as dropped until they are written, so that the count is right if the write never returns.
func (r *Recorder) store(records []record) {
	r.queue.dropped.Add(int64(len(records)))
	written := r.writer.write(records)
	r.writer.noteDropped(r.queue.dropped.Add(-int64(written)))
}

func (r Recording) launch(began time.Time, talk *conversation) Launch {
	launch := Launch{Time: began, Server: r.Server, Editor: talk.client.editor, Variables: []string{}}
	launch.URL = talk.masker.Hide(redact.Text(r.URL)) // a URL that is itself a secret keeps its host this way
	launch.Folder, _ = os.Getwd()                     // it may have been deleted
	for _, word := range redact.Args(r.Command) {
		launch.Command = append(launch.Command, talk.masker.Hide(word))
	}
	for _, variable := range r.Env {
		if name, _, hasValue := strings.Cut(variable, "="); hasValue && name != "" {
			launch.Variables = append(launch.Variables, name)
		}
	}
	slices.Sort(launch.Variables)
	return launch
}
