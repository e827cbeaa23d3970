package peer

import (
	"context"
	"errors"
	"net/netip"

	tcptable "github.com/shirou/gopsutil/v4/net"
	"golang.org/x/sys/windows"
)

func ownsClientSocket(ctx context.Context, client, server netip.AddrPort) (bool, error) {
	rows, err := tcptable.ConnectionsWithContext(ctx, "tcp")
	if err != nil {
		return false, err
	}
	for _, row := range rows {
		if row.Status == "ESTABLISHED" && isEndpoint(row.Laddr, client) && isEndpoint(row.Raddr, server) {
			return ownsProcess(uint32(row.Pid))
		}
	}
	return false, errors.New("the connection is not in the system's TCP table")
}

func isEndpoint(listed tcptable.Addr, endpoint netip.AddrPort) bool {
	address, err := netip.ParseAddr(listed.IP)
	return err == nil && address.Unmap() == endpoint.Addr() && listed.Port == uint32(endpoint.Port())
}

func ownsProcess(id uint32) (bool, error) {
	theirs, err := userOfProcess(id)
	if errors.Is(err, windows.ERROR_ACCESS_DENIED) {
		return false, nil // as it is for another account's process
	}
	if err != nil {
		return false, err
	}
	ours, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return false, err
	}
	return ours.User.Sid.Equals(theirs.User.Sid), nil
}

func userOfProcess(id uint32) (*windows.Tokenuser, error) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, id)
	if err != nil {
		return nil, err
	}
	defer windows.CloseHandle(process) //nolint:errcheck // the handle is known to be open
	var token windows.Token
	if err := windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token); err != nil {
		return nil, err
	}
	defer token.Close()
	return token.GetTokenUser()
}
