// Package trial runs one measurement the way testing.T runs a test: the first
// failure, on any goroutine, ends it, and whatever it started is cleaned up.
package trial

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Patience bounds every wait for something that should happen.
const Patience = time.Minute

var errFinished = errors.New("trial finished")

// T is a running trial. As a context, it is done once the trial has failed or finished.
type T struct {
	context.Context
	end        context.CancelCauseFunc
	background sync.WaitGroup
	cleanups   []func()
}

// Run runs body and returns its first failure.
func Run(ctx context.Context, body func(*T)) error {
	t := &T{}
	t.Context, t.end = context.WithCancelCause(ctx)
	t.Go(func() {
		defer t.end(errFinished)
		body(t)
	})
	t.background.Wait()
	for _, cleanup := range slices.Backward(t.cleanups) {
		cleanup()
	}
	if !t.Failed() {
		return nil
	}
	return context.Cause(t)
}

// Apart runs body as a trial of its own, so that its processes are gone before the next ones start.
func Apart[R any](t *T, body func(*T) R) (result R) {
	t.Check(Run(t, func(t *T) { result = body(t) }))
	return result
}

// Failed reports whether the trial ended with a failure.
func (t *T) Failed() bool {
	return t.Err() != nil && !errors.Is(context.Cause(t), errFinished)
}

// Check fails the trial and ends the calling goroutine, unless err is nil.
func (t *T) Check(err error) {
	if err != nil {
		t.end(err)
		runtime.Goexit()
	}
}

// Require fails the trial with the message, unless ok.
func (t *T) Require(ok bool, format string, args ...any) {
	if !ok {
		t.Check(fmt.Errorf(format, args...))
	}
}

// Cleanup runs f after the trial, last registered first. Only the trial's body may call it.
func (t *T) Cleanup(f func()) { t.cleanups = append(t.cleanups, f) }

// Dir makes a folder that lasts as long as the trial.
func (t *T) Dir() string {
	dir, err := os.MkdirTemp("", "trial")
	t.Check(err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// Go runs f in the background. It must return once the trial is done.
func (t *T) Go(f func()) { t.background.Go(f) }

// Together runs the jobs side by side and waits for all of them.
func (t *T) Together(jobs ...func()) {
	var running sync.WaitGroup
	for _, job := range jobs {
		running.Go(job)
	}
	running.Wait()
	t.Check(t.Err())
}

// Spread does the work for each index below count, on several workers.
func (t *T) Spread(workers, count int, work func(index int)) {
	var taken atomic.Int64
	worker := func() {
		for i := int(taken.Add(1)); i <= count && t.Err() == nil; i = int(taken.Add(1)) {
			work(i - 1)
		}
	}
	t.Together(slices.Repeat([]func(){worker}, workers)...)
}

// Sleep waits for d, or ends the calling goroutine if the trial ends first.
func (t *T) Sleep(d time.Duration) {
	select {
	case <-time.After(d):
	case <-t.Done():
		runtime.Goexit()
	}
}

// Until waits for a condition, and fails the trial if it takes longer than Patience.
// Asking costs the server something, so a long wait asks less often: it ends up to 2% late.
func (t *T) Until(what string, condition func() bool) {
	for start := time.Now(); !condition(); t.Sleep(max(10*time.Millisecond, time.Since(start)/50)) {
		t.Require(time.Since(start) < Patience, "gave up waiting until %s", what)
	}
}
