package tickets

import (
	"context"
	"fmt"

	"mcpdesk/runtime/ticketapi"
)

// SwapError says that the native server and the container want one port.
type SwapError struct {
	Port            int
	holder, starter string
}

func (e *SwapError) Error() string {
	return fmt.Sprintf("the %s holds port %d, and its tickets differ from the %s's: agree to swap them (--yes), or choose another --port",
		e.holder, e.Port, e.starter)
}

// Question offers the swap.
func (e *SwapError) Question() string {
	return fmt.Sprintf("The %s holds port %d. Its tickets differ from the %s's, and both sets are kept. Stop the %[1]s, and start the %[3]s?",
		e.holder, e.Port, e.starter)
}

// SwapForNative stops the container, and starts the native server on the given port.
func (c Container) SwapForNative(ctx context.Context, port int) (ticketapi.Status, error) {
	if _, err := c.Stop(ctx); err != nil {
		return ticketapi.Status{}, err
	}
	return c.Native.Restart(ctx, port)
}

// ContainerPort is the port that the container holds now, or 0.
func (r SetupReader) ContainerPort(ctx context.Context) int {
	setup, _ := r.Read(ctx) // with unreadable settings, the default container is looked for
	if !setup.Container.Alive() {
		return 0
	}
	return setup.Container.Port
}
