package report

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestPercentileIsTheNearestRank(t *testing.T) {
	var samples []time.Duration
	for d := time.Duration(200); d > 0; d-- {
		samples = append(samples, d)
	}
	for percent, want := range map[float64]time.Duration{0: 1, 50: 100, 99: 198, 99.9: 200, 100: 200} {
		assert.Equal(t, want, Percentile(samples, percent), "percentile %v", percent)
	}
}

func TestFiguresKeepThreeDigits(t *testing.T) {
	assert.Equal(t, "627,000/s", Rate(1_254_900, 2*time.Second).String())
	assert.Equal(t, "1.24 ms", Millis(1236*time.Microsecond).String())
	assert.Equal(t, "0.0417 cores", Cores(time.Second, 24*time.Second).String())
	assert.Equal(t, "0%", Percent(0, 7).String())
}

func TestRowsAreJudgedBeforeRounding(t *testing.T) {
	ms := func(amount float64) Figure { return Figure{amount, " ms"} }
	for want, row := range map[string]Row{
		"| w | 2 ms | 80 ms (b) | 0.025× | ≤ 0.04× | met |":  {"w", ms(2), ms(80), "b", AtMost(0.04)},
		"| w | 4 ms | 80 ms (b) | 0.05× | ≤ 0.04× | short |": {"w", ms(4), ms(80), "b", AtMost(0.04)},
		"| w | 200 ms | 10 ms (b) | 20× | ≥ 20× | met |":     {"w", ms(200), ms(10), "b", AtLeast(20)},
		"| w | 200 ms | 10 ms (b) | 20× | ≥ 20× | short |":   {"w", ms(199.99), ms(10), "b", AtLeast(20)},
		"| w | 151 ms |  |  | ≤ 150 ms | short |":            {Work: "w", Product: ms(151), Goal: AtMost(150)},
		"| w | 1 ms | 2 ms (b) | 0.5× |  |  |":               {"w", ms(1), ms(2), "b", Goal{}},
	} {
		assert.Equal(t, want, row.String())
	}
}
