package privateredis

import (
	"io"
	"os/exec"
	"syscall"
)

// watchdog is a shell that leads Redis's process group and kills the group when a pipe from this
// process closes. The kernel closes the pipe however this process ends, on Linux and on macOS alike.
// Killing loses nothing, as Redis syncs each write before it replies.
//
// The separate group also keeps Ctrl-C from reaching Redis before the server has stored its last clicks.
type watchdog struct {
	cmd  *exec.Cmd
	pipe io.Closer
}

func startWatchdog() (*watchdog, error) {
	cmd := exec.Command("/bin/sh", "-c", "read -r _; kill -s KILL 0", "pulseboard-watchdog")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	return &watchdog{cmd: cmd, pipe: pipe}, cmd.Start()
}

func (w *watchdog) group() int { return w.cmd.Process.Pid }

func (w *watchdog) killGroup() {
	_ = w.pipe.Close()
	_ = w.cmd.Wait() // always "killed": the watchdog is in the group too
}
