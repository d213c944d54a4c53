package store

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// size is a question that costs as many look-ups, and whose answer is its double.
type size int64

func (s size) LookUps() int64 { return int64(s) }

// heldQueue shows each batch on started, and holds it until it is given an outcome.
func heldQueue() (queue *ReadQueue[size, size], started chan []size, outcome chan error) {
	started, outcome = make(chan []size), make(chan error)
	return NewReadQueue(func(_ context.Context, batch []size) (func(int) (size, error), error) {
		started <- batch
		return func(i int) (size, error) { return 2 * batch[i], nil }, <-outcome
	}), started, outcome
}

func TestQuestionsShareTheNextScriptButNeverOneThatHasStarted(t *testing.T) {
	queue, started, outcome := heldQueue()
	pending := queue.Add(1)
	assert.Equal(t, []size{1}, <-started)
	pending = append(pending, queue.Add(1, 2, 1, lookUpsPerScript+1, 3)...)
	for _, batch := range [][]size{{1, 2}, {lookUpsPerScript + 1}, {3}} {
		outcome <- nil
		assert.Equal(t, batch, <-started)
	}
	outcome <- nil

	for i, question := range []size{1, 1, 2, 1, lookUpsPerScript + 1, 3} {
		answer, err := pending[i].Wait(t.Context())
		require.NoError(t, err)
		assert.Equal(t, 2*question, answer)
	}
}

func TestThoseBehindAFailedScriptFailWithoutBeingSent(t *testing.T) {
	queue, started, outcome := heldQueue()
	pending := queue.Add(1)
	<-started
	pending = append(pending, queue.Add(lookUpsPerScript, 2)...)
	errAway := errors.New("away")
	outcome <- errAway
	for _, read := range pending {
		_, err := read.Wait(t.Context())
		assert.ErrorIs(t, err, errAway)
	}
}

func TestACallerMayStopWaiting(t *testing.T) {
	queue, started, outcome := heldQueue()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := queue.Ask(ctx, 1)
	require.ErrorIs(t, err, context.Canceled)
	<-started
	outcome <- nil
}
