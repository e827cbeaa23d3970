package proxy

import (
	"bufio"
	"io"
)

// Source is where bytes come from.
type Source int

// The sources. Each is a stream of its own.
const (
	FromClient Source = iota
	FromServer
	FromStderr
	// FromProxy is the refusal of a hidden tool, which the server never hears of.
	FromProxy
)

// Tap sees bytes as they were sent, in chunks of any size, and a newline when the client's input ends.
// It must return at once, and keep no chunk.
type Tap func(source Source, chunk []byte)

// Middle is what is done between a client and its server, however that is reached.
type Middle struct {
	Tap Tap
	// Hidden are the tools that the client neither sees nor calls.
	Hidden []string
	// Refusal says why a hidden tool is not called.
	Refusal func(tool string) string
}

// Around returns the client as the server is to see it. Call flush once the server has no more to say.
func (m Middle) Around(client Client) (_ Client, flush func()) {
	flush = func() {}
	client.In = tappedInput{client.In, m.Tap}
	if len(m.Hidden) > 0 {
		hiding := &hider{Middle: m, output: client.Out, listings: map[string]bool{}}
		client.In = &filteredLines{from: bufio.NewReader(client.In), filter: hiding.filterRequests}
		client.Out = hiding
		flush = hiding.flush
	}
	client.Out = io.MultiWriter(m.Tap.Writer(FromServer), client.Out)
	return client, flush
}

// Writer shows the tap whatever is written to it.
func (t Tap) Writer(source Source) io.Writer { return tapWriter{t, source} }

type tapWriter struct {
	tap    Tap
	source Source
}

func (w tapWriter) Write(chunk []byte) (int, error) {
	w.tap(w.source, chunk)
	return len(chunk), nil
}

type tappedInput struct {
	from io.Reader
	tap  Tap
}

func (t tappedInput) Read(into []byte) (int, error) {
	count, err := t.from.Read(into)
	t.tap(FromClient, into[:count])
	if err != nil {
		t.tap(FromClient, []byte("\n")) // a last request that has none must still come before its answer
	}
	return count, err
}

// filteredLines gives what filter makes of each line. A line comes with its newline, if it has one.
type filteredLines struct {
	from   *bufio.Reader
	filter func(line []byte) []byte
	unread []byte
	err    error
}

func (f *filteredLines) Read(into []byte) (int, error) {
	for len(f.unread) == 0 {
		if f.err != nil {
			return 0, f.err
		}
		var line []byte
		line, f.err = f.from.ReadBytes('\n')
		f.unread = f.filter(line)
	}
	count := copy(into, f.unread)
	f.unread = f.unread[count:]
	return count, nil
}
