//go:build cgo

package ui

// statusLine tells the user how things ended.
type statusLine struct {
	work      *worker
	window    *mainWindow
	bar       *statusBar
	shortPath func(string) string

	last     string // as it is shown
	onChange func() // nil where there is no tray to repeat it
}

// say shows how something ended, in the status bar and in the tray's menu.
func (s *statusLine) say(message string, ok bool) {
	s.last = sentence(s.shortPath(message))
	s.bar.drawResult(s.last, ok)
	if s.onChange != nil {
		s.onChange()
	}
}

// offer puts buttons beside what was last said. They go when something else is said.
func (s *statusLine) offer(choices ...choice) { s.bar.drawOffers(choices) }

// announce is say for somebody who may not be looking at the window.
func (s *statusLine) announce(message string, ok bool) {
	s.say(message, ok)
	shown := s.last
	s.work.background(func() func() {
		if notify(shown) {
			return nil
		}
		return func() {
			if s.window.inTray() {
				s.window.raise()
			}
		}
	})
}
