package operate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"mcpdesk/app/checklist"
	"mcpdesk/diagnose"
)

// TestSubscription listens on a topic of its own, posts a line there, and waits for it.
func (s *Server) TestSubscription(ctx context.Context, sse bool) (checklist.Report, error) {
	if s.URL == "" {
		return checklist.Report{}, ErrNoHTTP
	}
	if err := s.confirmWrite(); err != nil {
		return checklist.Report{}, err
	}
	var report checklist.Report
	stream := Stream{SSE: sse, Kind: "logs", Topic: "mcpdesk-test/" + randomSuffix(8)}
	s.testSubscription(ctx, stream, &report)
	return report.Conclude(ctx, "The subscription test", "The subscription works over "+stream.Transport()+".")
}

func (s *Server) testSubscription(ctx context.Context, stream Stream, report *checklist.Report) {
	if s.logEventsAreOff(ctx) {
		if _, err := s.Announce(ctx, true, "logs"); err != nil {
			report.Record("Switch log events on", fmt.Errorf("they are off, and %w", err), "")
			return
		}
		defer s.switchLogEventsOff(context.WithoutCancel(ctx), report)
	}

	probe := s.startProbe(ctx, stream)
	defer probe.stop()
	err := <-probe.opened
	report.Record("Listen", err, "Listening over %s, on the topic %s.", stream.Transport(), stream.Topic)
	if err != nil {
		return
	}

	began := time.Now()
	_, err = s.PostLine(ctx, probeLine, "", stream.Topic)
	report.Record("Post a line", err, "The server took it.")
	if err != nil {
		return
	}

	err = probe.awaitLine(ctx)
	report.Record("The line arrives", err, "It took %d ms.", time.Since(began).Milliseconds())
}

// logEventsAreOff is false if the settings cannot be read: the steps that follow report that fault.
func (s *Server) logEventsAreOff(ctx context.Context) bool {
	settings, err := s.Settings(ctx)
	if err != nil {
		return false
	}
	return !slices.Contains(settings.Events, "logs")
}

func (s *Server) switchLogEventsOff(ctx context.Context, report *checklist.Report) {
	_, err := s.Announce(ctx, false, "logs")
	report.Record("Log events are off", err, "They were on for this test alone.")
	if err != nil {
		return
	}
	step := lastStep(report)
	step.Status = diagnose.Warn
	step.Next = "Switch the kind logs on to hear other lines."
}

const (
	probeLine    = "A line that tests the subscription."
	probeTimeout = 5 * time.Second
)

// probe listens for probeLine in the background.
type probe struct {
	opened chan error // nil once the stream is open, or why it is not
	heard  chan struct{}
	ended  chan struct{}
	cancel context.CancelFunc
}

func (s *Server) startProbe(ctx context.Context, stream Stream) *probe {
	ctx, cancel := context.WithCancel(ctx)
	p := &probe{opened: make(chan error, 1), heard: make(chan struct{}, 1), ended: make(chan struct{}), cancel: cancel}
	go func() {
		defer close(p.ended)
		err := s.Listen(ctx, stream, Listener{Connected: p.onConnection, Heard: p.onEvent})
		p.onConnection(cmp.Or(err, ctx.Err()))
	}()
	return p
}

func (p *probe) onConnection(problem error) {
	select {
	case p.opened <- problem:
	default: // only the first is read
	}
}

func (p *probe) onEvent(event Event) {
	if event.Message != probeLine {
		return
	}
	select {
	case p.heard <- struct{}{}:
	default: // once is enough
	}
}

func (p *probe) awaitLine(ctx context.Context) error {
	select {
	case <-p.heard:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(probeTimeout):
		return fmt.Errorf("nothing arrived in %s: a proxy before the server may be holding the stream back", probeTimeout)
	}
}

func (p *probe) stop() {
	p.cancel()
	<-p.ended
}
