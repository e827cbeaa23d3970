package diagnose

import (
	"slices"
	"sync"

	"mcpdesk/ideconfig"
)

// mostAtOnce keeps a crowd of servers from making each other miss the time limit.
const mostAtOnce = 32

// Subject says what a check is about.
type Subject struct {
	// ID is stable, and part of the JSON.
	ID, Title string
	File      *ideconfig.File // nil for none
	Server    string
}

// collector gathers checks as they finish, and keeps them in the order in which they began.
type collector struct {
	request Request

	mu       sync.Mutex
	sections []*Section
	outcomes []Outcome
	ended    bool
}

// Section is a part of a report. One goroutine adds checks to it; they may finish on any.
type Section struct {
	collector *collector
	places    []*[]Check // one for each check, with the warnings that come with it
	running   sync.WaitGroup
	turns     chan struct{}
}

func (c *collector) addSection() *Section {
	section := &Section{collector: c, turns: make(chan struct{}, mostAtOnce)}
	c.sections = append(c.sections, section)
	return section
}

// end returns every check. Nobody is told of waiting after it.
func (c *collector) end() (checks []Check) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ended = true
	for _, section := range c.sections {
		for _, place := range section.places {
			checks = append(checks, *place...)
		}
	}
	return checks
}

// Report adds a check that has finished.
func (s *Section) Report(subject Subject, check Check) {
	s.collector.fill(s.reserve(), subject, check)
}

// Start runs a check beside the others. The check sets its own time limit.
func (s *Section) Start(subject Subject, check func() Check) {
	place := s.reserve()
	s.running.Go(func() {
		s.turns <- struct{}{}
		defer func() { <-s.turns }()
		s.collector.fill(place, subject, check())
	})
}

// Wait returns once every check that was started has finished.
func (s *Section) Wait() { s.running.Wait() }

// SayWaiting tells the user why nothing seems to happen.
func (s *Section) SayWaiting(doing string) {
	c := s.collector
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.request.OnWait != nil && !c.ended {
		c.request.OnWait(doing)
	}
}

func (s *Section) isEmpty() bool { return len(s.places) == 0 }

func (s *Section) reserve() *[]Check {
	place := new([]Check)
	s.places = append(s.places, place)
	return place
}

func (c *collector) fill(place *[]Check, subject Subject, main Check) {
	warnings := main.warnings
	main.ID, main.Title = subject.ID, subject.Title
	main.warnings = nil

	c.mu.Lock()
	defer c.mu.Unlock()
	for _, check := range slices.Concat(warnings, []Check{main}) {
		check = withoutPersonalPaths(c.request.Host, check).about(subject.File, subject.Server, c.request.BuiltIn)
		*place = append(*place, check)
		if c.request.OnCheck != nil {
			c.request.OnCheck(check)
		}
	}
}

// noteOutcome keeps the gravest thing that came of launching or calling an entry.
func (c *collector) noteOutcome(entry ideconfig.Entry, launched Check) {
	if launched.Status == Skip {
		return // a built-in server has chosen not to try it
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.outcomes = append(c.outcomes, Outcome{Entry: entry, Check: gravestOf(launched)})
}
