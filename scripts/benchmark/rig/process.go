// Package rig starts the processes under test, on loopback, and reads what they cost.
package rig

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"

	"pulseboard/benchmark/trial"
)

const (
	stopGrace = 15 * time.Second
	logTail   = 1000
)

// Process is a child that ends with its trial, and can be killed and started again.
type Process struct {
	t       *trial.T
	command []string
	log     *os.File
	child   *os.Process
	exited  chan struct{}
}

func newProcess(t *trial.T, command []string) *Process {
	log, err := os.Create(filepath.Join(t.Dir(), "log"))
	t.Check(err)
	p := &Process{t: t, command: command, log: log}
	t.Cleanup(func() {
		p.Stop()
		_ = log.Close()
		if output, _ := os.ReadFile(log.Name()); t.Failed() {
			fmt.Fprintf(os.Stderr, "The log of %s ends:\n%s\n", command[0], output[max(0, len(output)-logTail):])
		}
	})
	return p
}

// start runs the command and waits until it is ready.
func (p *Process) start(ready func() bool) {
	cmd := exec.Command(p.command[0], p.command[1:]...)
	cmd.Stdout, cmd.Stderr = p.log, p.log
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	p.t.Check(cmd.Start())
	exited := make(chan struct{})
	p.child, p.exited = cmd.Process, exited
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	p.t.Until(p.command[0]+" is ready", func() bool {
		select {
		case <-exited:
			p.t.Check(fmt.Errorf("%s ended as it started: %s", p.command[0], cmd.ProcessState))
		default:
		}
		return ready()
	})
}

// Stop asks the process to end, which lets it write a profile, and waits for that.
func (p *Process) Stop() {
	if p.child == nil {
		return
	}
	_ = p.child.Signal(syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(stopGrace):
		_ = p.child.Kill()
		<-p.exited
	}
}

// Kill is kill -9. It fails the trial if the process had already ended.
func (p *Process) Kill() {
	p.t.Check(p.child.Kill())
	<-p.exited
}

// CPU is the time that all the process's threads have run, to the nanosecond.
func (p *Process) CPU() time.Duration {
	const schedulerClock = 2
	var used unix.Timespec
	// The clock's id is made as clock_getcpuclockid(3) makes it.
	p.t.Check(unix.ClockGettime(int32(^p.child.Pid<<3|schedulerClock), &used))
	return time.Duration(used.Nano())
}

// Memory is the process's resident size in bytes, now and at its highest.
func (p *Process) Memory() (now, peak int) {
	proc, err := procfs.NewProc(p.child.Pid)
	p.t.Check(err)
	status, err := proc.NewStatus()
	p.t.Check(err)
	return int(status.VmRSS), int(status.VmHWM)
}

// freeAddress is chosen ahead, so that a process comes back where its clients look for it.
func freeAddress(t *trial.T) string {
	listener, err := new(net.ListenConfig).Listen(t, "tcp", "127.0.0.1:0")
	t.Check(err)
	t.Check(listener.Close())
	return listener.Addr().String()
}

func accepts(t *trial.T, address string) bool {
	conn, err := new(net.Dialer).DialContext(t, "tcp", address)
	return err == nil && conn.Close() == nil
}
