//go:build unix && !linux

package proxy

import "syscall"

// diesWithUs has nothing to ask for here. A server whose wrapper is killed finds its input closed.
func diesWithUs() *syscall.SysProcAttr { return nil }
