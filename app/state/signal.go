package state

// Signal wakes one receiver. Several sends before it wakes count as one.
type Signal chan struct{}

// NewSignal has not been sent.
func NewSignal() Signal { return make(Signal, 1) }

// Send never blocks.
func (s Signal) Send() {
	select {
	case s <- struct{}{}:
	default:
	}
}
