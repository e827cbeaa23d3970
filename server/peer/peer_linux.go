package peer

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

// overflowUID stands for every account that a user namespace does not map, so it proves nothing.
const overflowUID = 65534

func ownsClientSocket(ctx context.Context, client, server netip.AddrPort) (bool, error) {
	if os.Geteuid() == overflowUID {
		return false, errors.New("the server runs as user 65534, which may stand for any account")
	}
	socket, err := findSocket(client, server)
	if err != nil {
		// Some sandboxes forbid netlink. A kernel without the module for TCP says only that there is no such socket.
		listed, lsofErr := listedByLsof(ctx, client, server)
		if lsofErr != nil {
			return false, errors.Join(fmt.Errorf("sock_diag: %w", err), lsofErr)
		}
		return listed, nil
	}
	// For a connection that is gone, the kernel may answer with a socket that listens on the client's port.
	isConnection := socket.ID.DestinationPort == portBytes(server)
	// A socket that its process has closed has no inode, and may be reported as root's.
	isOpen := socket.Inode != 0
	return isConnection && isOpen && int(socket.UID) == os.Geteuid(), nil
}

// The messages of sock_diag(7).
type (
	socketID struct { // inet_diag_sockid
		SourcePort, DestinationPort [2]byte
		Source, Destination         [16]byte
		Interface                   uint32
		Cookie                      [2]uint32
	}
	socketRequest struct { // inet_diag_req_v2
		Family, Protocol, Extensions, _ uint8
		States                          uint32
		ID                              socketID
	}
	socketInfo struct { // inet_diag_msg
		Family, State, Timer, Retransmits uint8
		ID                                socketID
		Expires, ReadQueue, WriteQueue    uint32
		UID, Inode                        uint32
	}
)

// findSocket asks the kernel for the one socket with these two ends.
func findSocket(from, to netip.AddrPort) (socketInfo, error) {
	netlink, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return socketInfo{}, err
	}
	defer unix.Close(netlink)

	request, err := encodeRequest(from, to)
	if err != nil {
		return socketInfo{}, err
	}
	if err := unix.Sendto(netlink, request, 0, &unix.SockaddrNetlink{Family: unix.AF_NETLINK}); err != nil {
		return socketInfo{}, err
	}
	// The kernel has answered by the time that Sendto returns.
	answer := make([]byte, os.Getpagesize())
	length, _, err := unix.Recvfrom(netlink, answer, unix.MSG_DONTWAIT)
	if err != nil {
		return socketInfo{}, err
	}
	return decodeAnswer(answer[:length])
}

func encodeRequest(from, to netip.AddrPort) ([]byte, error) {
	const everyState, noCookie = ^uint32(0), ^uint32(0)
	request := socketRequest{Family: unix.AF_INET6, Protocol: unix.IPPROTO_TCP, States: everyState}
	if from.Addr().Is4() {
		request.Family = unix.AF_INET
	}
	request.ID = socketID{
		SourcePort:      portBytes(from),
		DestinationPort: portBytes(to),
		Cookie:          [2]uint32{noCookie, noCookie},
	}
	copy(request.ID.Source[:], from.Addr().AsSlice())
	copy(request.ID.Destination[:], to.Addr().AsSlice())

	header := unix.NlMsghdr{
		Len:   uint32(unix.SizeofNlMsghdr + binary.Size(request)),
		Type:  unix.SOCK_DIAG_BY_FAMILY,
		Flags: unix.NLM_F_REQUEST,
	}
	return binary.Append(nil, binary.NativeEndian, struct {
		Header  unix.NlMsghdr
		Request socketRequest
	}{header, request})
}

func decodeAnswer(answer []byte) (socket socketInfo, _ error) {
	var header unix.NlMsghdr
	headerLength, err := binary.Decode(answer, binary.NativeEndian, &header)
	if err != nil {
		return socket, err
	}
	body := answer[headerLength:]
	if header.Type != unix.NLMSG_ERROR {
		_, err := binary.Decode(body, binary.NativeEndian, &socket)
		return socket, err
	}
	var fault unix.NlMsgerr
	if _, err := binary.Decode(body, binary.NativeEndian, &fault); err != nil {
		return socket, err
	}
	return socket, unix.Errno(-fault.Error)
}

// portBytes is a port in network byte order.
func portBytes(endpoint netip.AddrPort) (port [2]byte) {
	binary.BigEndian.PutUint16(port[:], endpoint.Port())
	return port
}
