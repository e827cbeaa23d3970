package proxy

import "syscall"

// diesWithUs leaves the server in our process group, where a client that ends the whole group reaches it.
func diesWithUs() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
