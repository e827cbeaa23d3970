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

// findings gathers checks as they finish, and keeps them in the order in which they began.
type findings struct {
	request Request

	mu       sync.Mutex
	sections []*Section
	ended    bool
}

// Section is a part of a report. One goroutine adds checks to it; they may finish on any.
type Section struct {
	findings *findings
	places   []*[]Check // one for each check, with the warnings that come with it
	running  sync.WaitGroup
	turns    chan struct{}
}

func (f *findings) addSection() *Section {
	section := &Section{findings: f, turns: make(chan struct{}, mostAtOnce)}
	f.sections = append(f.sections, section)
	return section
}

// end returns every check. Nobody is told of waiting after it.
func (f *findings) end() (checks []Check) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.ended = true
	for _, section := range f.sections {
		for _, place := range section.places {
			checks = append(checks, *place...)
		}
	}
	return checks
}

// Report adds a check that has finished.
func (s *Section) Report(subject Subject, check Check) {
	s.findings.fill(s.reserve(), subject, check)
}

// Start runs a check beside the others. The check sets its own time limit.
func (s *Section) Start(subject Subject, check func() Check) {
	place := s.reserve()
	s.running.Go(func() {
		s.turns <- struct{}{}
		defer func() { <-s.turns }()
		s.findings.fill(place, subject, check())
	})
}

// Wait returns once every check that was started has finished.
func (s *Section) Wait() { s.running.Wait() }

// SayWaiting tells the user why nothing seems to happen.
func (s *Section) SayWaiting(doing string) {
	f := s.findings
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.request.OnWait != nil && !f.ended {
		f.request.OnWait(doing)
	}
}

func (s *Section) isEmpty() bool { return len(s.places) == 0 }

func (s *Section) reserve() *[]Check {
	place := new([]Check)
	s.places = append(s.places, place)
	return place
}

func (f *findings) fill(place *[]Check, subject Subject, main Check) {
	warnings := main.warnings
	main.ID, main.Title = subject.ID, subject.Title
	main.warnings = nil

	f.mu.Lock()
	defer f.mu.Unlock()
	for _, check := range slices.Concat(warnings, []Check{main}) {
		check = withoutPersonalPaths(f.request.Host, check).about(subject.File, subject.Server, f.request.BuiltIn)
		*place = append(*place, check)
		if f.request.OnCheck != nil {
			f.request.OnCheck(check)
		}
	}
}
