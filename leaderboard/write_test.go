package leaderboard

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestABatchHoldsMoreTouchesThanRequests(t *testing.T) {
	touch, join := &write{name: "touch", tally: &tally{}}, &write{name: "join"}
	assert.Equal(t, 2, batchSize([]*write{touch, join}))
	assert.Equal(t, 500, batchSize(slices.Repeat([]*write{touch}, 2000)))
	assert.Equal(t, 250, batchSize(slices.Repeat([]*write{join}, 2000)))
	assert.Equal(t, 333, batchSize(slices.Repeat([]*write{touch, join}, 2000)))
}
