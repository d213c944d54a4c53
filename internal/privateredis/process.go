package privateredis

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

const (
	stopPatience = 10 * time.Second
	pingPatience = time.Second
)

// process is one run of Redis.
type process struct {
	cmd    *exec.Cmd
	output lastLines
	exited chan struct{}
}

// startProcess returns once Redis has loaded its data.
func startProcess(ctx context.Context, f *folder, conf []byte) (*process, error) {
	binary, err := findBinary()
	if err != nil {
		return nil, err
	}
	guard, err := startWatchdog()
	if err != nil {
		return nil, fmt.Errorf("start the private Redis's watchdog: %w", err)
	}
	p := &process{exited: make(chan struct{})}
	// The shell is there for the umask: the data holds secrets, and the folder may be open to others.
	p.cmd = exec.Command("/bin/sh", "-c", `umask 077 && exec "$0" -`, binary)
	p.cmd.Dir = f.path
	p.cmd.Stdin = strings.NewReader(privateConf(conf))
	p.cmd.Stdout, p.cmd.Stderr = &p.output, &p.output
	// Redis shares the lock, so the folder stays taken for as long as anything can write to it.
	p.cmd.ExtraFiles = []*os.File{f.handle}
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.group(), Credential: f.owner}
	// A fork that is rewriting the log holds the output open after Redis itself has died.
	p.cmd.WaitDelay = 100 * time.Millisecond
	if err := p.cmd.Start(); err != nil {
		guard.killGroup()
		return nil, fmt.Errorf("start %s in %q: %w", binary, f.path, err)
	}
	go func() {
		_ = p.cmd.Wait() // failure reads the outcome from ProcessState
		guard.killGroup()
		close(p.exited)
	}()
	if err := p.awaitReady(ctx, f.socket); err != nil {
		_ = p.stop() // err already has the cause
		return nil, fmt.Errorf("start the private Redis in %q: %w", f.path, err)
	}
	return p, nil
}

func (p *process) awaitReady(ctx context.Context, socket string) error {
	for ping(ctx, socket) != nil {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-p.exited:
			return p.failure()
		case <-time.After(pollInterval):
		}
	}
	return nil
}

// stop asks Redis to shut down, and kills it if it does not.
func (p *process) stop() error {
	// Signals fail only when Redis is gone already.
	_ = p.cmd.Process.Signal(syscall.SIGTERM)
	impatience := time.AfterFunc(stopPatience, func() { _ = p.cmd.Process.Kill() })
	defer impatience.Stop()
	<-p.exited
	if !p.cmd.ProcessState.Success() {
		return fmt.Errorf("stop the private Redis: %w", p.failure())
	}
	return nil
}

// failure says how Redis ended, with its last words. Call it after exited is closed.
func (p *process) failure() error {
	return errors.New(strings.Join(append([]string{p.cmd.ProcessState.String()}, p.output.lines()...), "\n"))
}

// ping succeeds when Redis takes commands. While it loads its data it answers with an error.
func ping(ctx context.Context, socket string) error {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", socket)
	if err != nil {
		return err
	}
	defer conn.Close()
	if err := conn.SetDeadline(time.Now().Add(pingPatience)); err != nil {
		return err
	}
	if _, err := io.WriteString(conn, "PING\r\n"); err != nil {
		return err
	}
	reply, err := bufio.NewReader(conn).ReadString('\n')
	if err == nil && reply != "+PONG\r\n" {
		return errors.New(reply)
	}
	return err
}

// lastLines keeps the end of what is written to it.
type lastLines struct{ text []byte }

func (l *lastLines) Write(p []byte) (int, error) {
	const maxBytes = 4096
	l.text = append(l.text, p...)
	l.text = l.text[max(0, len(l.text)-maxBytes):]
	return len(p), nil
}

func (l *lastLines) lines() []string {
	const maxLines = 4
	lines := strings.FieldsFunc(string(l.text), func(r rune) bool { return r == '\n' })
	return lines[max(0, len(lines)-maxLines):]
}
