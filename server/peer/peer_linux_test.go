package peer

import (
	"context"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// missing skips a test for want of a real component, which in CI is a failure.
func missing(t *testing.T, reason string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// accept returns the server's end of the connection that connect makes to host.
func accept(t *testing.T, host string, connect func(address string)) net.Conn {
	t.Helper()
	listener, err := net.Listen("tcp", net.JoinHostPort(host, "0"))
	if err != nil {
		t.Skipf("this machine has no %s: %v", host, err)
	}
	defer listener.Close()
	connect(listener.Addr().String())
	accepted, err := listener.Accept()
	check(t, err)
	t.Cleanup(func() { accepted.Close() })
	return accepted
}

// wantVerdict asks both sock_diag and lsof, on which macOS relies.
func wantVerdict(t *testing.T, accepted net.Conn, want bool) {
	t.Helper()
	if _, err := os.Stat(lsofPath()); err != nil {
		missing(t, "lsof is not installed")
	}
	for name, ask := range map[string]func(context.Context, netip.AddrPort, netip.AddrPort) (bool, error){
		"sock_diag": ownsClientSocket,
		"lsof":      listedByLsof,
	} {
		got, err := ask(t.Context(), endpointOf(accepted.RemoteAddr()), endpointOf(accepted.LocalAddr()))
		if got != want || err != nil {
			t.Errorf("%s says %t with the error %v, want %t", name, got, err, want)
		}
	}
}

func TestOurOwnConnectionIsOursUntilWeCloseIt(t *testing.T) {
	for _, host := range []string{"127.0.0.1", "::1"} {
		t.Run(host, func(t *testing.T) {
			var client net.Conn
			accepted := accept(t, host, func(address string) {
				var err error
				client, err = net.Dial("tcp", address)
				check(t, err)
			})
			socket, err := findSocket(endpointOf(client.LocalAddr()), endpointOf(client.RemoteAddr()))
			if err != nil || socket.Inode == 0 {
				t.Errorf("sock_diag found %+v, with the error %v", socket, err)
			}
			wantVerdict(t, accepted, true)

			check(t, client.(*net.TCPConn).CloseWrite()) // as nc does at the end of its input
			wantVerdict(t, accepted, true)

			// The kernel reports a closed socket as root's, so this matters most when the tests run as root.
			check(t, client.Close())
			wantVerdict(t, accepted, false)
		})
	}
}

func TestAnotherAccountsConnectionIsNotOurs(t *testing.T) {
	if os.Geteuid() != 0 {
		missing(t, "acting as another account needs root")
	}
	accepted := accept(t, "127.0.0.1", func(address string) {
		client := exec.CommandContext(t.Context(), "curl", "--silent", "--noproxy", "*", "http://"+address)
		client.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 4242, Gid: 4242}}
		check(t, client.Start())
		t.Cleanup(func() { _ = client.Wait() }) // it is killed when the test ends
	})
	wantVerdict(t, accepted, false)
}
