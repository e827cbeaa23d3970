//go:build unix

package loopback

import "syscall"

const errPortInUse = syscall.EADDRINUSE
