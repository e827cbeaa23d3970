//go:build !windows

package peer

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

const lsofTimeout = 5 * time.Second

// lsofTurns keeps a flood of connections from becoming a flood of processes.
var lsofTurns = make(chan struct{}, 4)

// listedByLsof reports whether a process of this account holds the client's end of a connection.
func listedByLsof(ctx context.Context, client, server netip.AddrPort) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, lsofTimeout)
	defer cancel()
	select {
	case lsofTurns <- struct{}{}:
		defer func() { <-lsofTurns }()
	case <-ctx.Done():
		return false, ctx.Err()
	}

	output, err := exec.CommandContext(ctx, lsofPath(),
		"-n", "-P", "-w", // addresses and ports as numbers, and no warnings
		"-a", "-u", strconv.Itoa(os.Geteuid()), "-iTCP:"+strconv.Itoa(int(client.Port())), // this account and that port
		"-Fn", // a line "nFROM->TO" for each socket
	).Output()
	if slices.Contains(strings.Split(string(output), "\n"), "n"+client.String()+"->"+server.String()) {
		return true, nil
	}
	// Status 1 means that it found nothing.
	if exit, ok := errors.AsType[*exec.ExitError](err); err == nil || ok && exit.ExitCode() == 1 {
		return false, nil
	}
	return false, fmt.Errorf("lsof: %w", err)
}

// lsofPath does not go by the PATH, which an editor or a login item may leave without /usr/sbin.
func lsofPath() string {
	const onMacOS = "/usr/sbin/lsof"
	if _, err := os.Stat(onMacOS); err == nil {
		return onMacOS
	}
	return "/usr/bin/lsof"
}
