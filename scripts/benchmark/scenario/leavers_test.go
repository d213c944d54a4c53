package scenario

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALeaverBelowTheTopRowsIsNotTakenForGone(t *testing.T) {
	top := []int{0, 5, 6, 7, 8, 9, 10, 11, 12, 13}
	assert.False(t, showsGone(top, 0), "a straggler")
	assert.True(t, showsGone(top, 4))
	assert.False(t, showsGone(top, 14), "below the top rows")
	assert.True(t, showsGone(top[:9], 14), "there is room for the row")
}
