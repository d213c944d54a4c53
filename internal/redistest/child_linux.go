package redistest

import "syscall"

// childAttributes also ends Redis when a test binary panics or times out, which skips its cleanups.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
