package workbench

import (
	"time"

	"mcpdesk/runtime/lines"
)

// Stream is one of the things that a server says beside its results.
type Stream int

// The streams of an Output.
const (
	Stderr Stream = iota
	Log
	Progress
	Wire
	streamCount
)

const (
	// streamBytes is how much is kept of each stream: its end.
	streamBytes = 128 << 10
	// longestWireMessage is the largest message whose body is kept.
	longestWireMessage = 32 << 10
)

// Output is what a server has said during one run, or since it started. Any number of goroutines may use it at once.
type Output struct {
	streams [streamCount]lines.Tail
	hide    func(string) string
}

func newOutput(hide func(string) string) *Output {
	output := &Output{hide: hide}
	for i := range output.streams {
		output.streams[i].Limit = streamBytes
	}
	return output
}

// Text has the stream's secrets masked. That takes some milliseconds for a long one.
func (o *Output) Text(stream Stream) string {
	if o == nil {
		return ""
	}
	text := o.streams[stream].String()
	if stream == Wire { // each message was masked as JSON
		return text
	}
	return o.hide(text)
}

// Size counts the bytes that the stream has had. Its Text changes only when this does.
func (o *Output) Size(stream Stream) int64 {
	if o == nil {
		return 0
	}
	return o.streams[stream].Written()
}

// streamWriter adds to one stream of the connection's output, and of each run that is under way.
type streamWriter struct {
	connection *Connection
	stream     Stream
}

func (w streamWriter) Write(more []byte) (int, error) {
	c := w.connection
	c.mu.Lock()
	outputs := append([]*Output{c.output}, c.listening...)
	c.mu.Unlock()
	for _, output := range outputs {
		_, _ = output.streams[w.stream].Write(more) // it cannot fail
	}
	c.Changed.Send()
	return len(more), nil
}

func (w streamWriter) addLine(line string) {
	_, _ = w.Write([]byte(time.Now().Format("15:04:05.000 ") + line + "\n")) // it cannot fail
}
