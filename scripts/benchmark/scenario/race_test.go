package scenario

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"pulseboard/benchmark/load"
)

func TestMergedClicksEachCountTheirOwnWait(t *testing.T) {
	const ms = time.Millisecond
	// The second of four senders is due at 25, 125, 225 and 325 ms.
	schedule := load.NewSchedule(4, 100*ms, 400*ms)
	at := schedule.Start.Add
	sightings := []sighting{{at(0), -5}, {at(30 * ms), 1}, {at(90 * ms), 1}, {at(900 * ms), 4}}

	assert.Equal(t, 16, schedule.Turns)
	assert.Equal(t, []time.Duration{5 * ms, 775 * ms, 675 * ms, 575 * ms}, delaysOf(schedule, 1, sightings))
}

func TestSamplesCoverTheWholeCrowd(t *testing.T) {
	assert.Equal(t, []int{125, 375, 625, 875}, spaced(4, 1000))
	assert.Equal(t, []int{0, 1, 2}, spaced(50, 3))
	assert.Empty(t, spaced(0, 3))
}
