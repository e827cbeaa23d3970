package loopback

import (
	"errors"
	"fmt"
	"net"
	"strconv"
)

// PortTakenError says that another program listens on a port, and offers one that is free.
type PortTakenError struct {
	Port int
	Free int // 0 if none was found nearby
}

func (e *PortTakenError) Error() string {
	if e.Free == 0 {
		return fmt.Sprintf("port %d is already in use by another program: choose another with --port", e.Port)
	}
	return fmt.Sprintf("port %d is already in use by another program. Port %d is free: try again with --port %d", e.Port, e.Free, e.Free)
}

// Listen opens a port. If it is taken, the error is a *PortTakenError.
func Listen(host string, port int) (net.Listener, error) {
	listen := func(port int) (net.Listener, error) {
		return net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port))) //nolint:noctx // binding does not wait
	}
	listener, err := listen(port)
	if !errors.Is(err, errPortInUse) {
		return listener, err
	}
	taken := &PortTakenError{Port: port}
	for candidate := port + 1; candidate <= port+100; candidate++ {
		if free, err := listen(candidate); err == nil && free.Close() == nil {
			taken.Free = candidate
			break
		}
	}
	return nil, taken
}

// CheckFree returns a *PortTakenError if another program listens on the port.
func CheckFree(port int) error {
	listener, err := Listen(Address, port)
	if err != nil {
		return err
	}
	return listener.Close()
}
