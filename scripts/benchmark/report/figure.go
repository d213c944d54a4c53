package report

import (
	"math"
	"time"

	"github.com/dustin/go-humanize"
)

// Figure is a measured amount. The zero Figure stands for none.
type Figure struct {
	Amount float64
	Unit   string
}

// Millis is a duration in milliseconds.
func Millis(d time.Duration) Figure { return Figure{d.Seconds() * 1e3, " ms"} }

// MicrosEach is a duration shared among count things, in microseconds.
func MicrosEach(d time.Duration, count int) Figure {
	return Figure{d.Seconds() * 1e6 / float64(count), " µs"}
}

// Rate is how many things happened a second.
func Rate(count int, d time.Duration) Figure { return Figure{float64(count) / d.Seconds(), "/s"} }

// Cores is CPU time as a share of the time that passed.
func Cores(cpu, elapsed time.Duration) Figure {
	return Figure{cpu.Seconds() / elapsed.Seconds(), " cores"}
}

// KilobytesEach is a size shared among count things.
func KilobytesEach(bytes, count int) Figure {
	return Figure{float64(bytes) / 1e3 / float64(count), " KB"}
}

// Megabytes is a size in millions of bytes.
func Megabytes(bytes int) Figure { return Figure{float64(bytes) / 1e6, " MB"} }

// Percent is a part of a whole.
func Percent(part, whole int) Figure { return Figure{100 * float64(part) / float64(whole), "%"} }

// String gives three significant digits, which is more than two runs agree on.
func (f Figure) String() string {
	if f.Unit == "" {
		return ""
	}
	if f.Amount == 0 {
		return "0" + f.Unit
	}
	decimals := 2 - int(math.Floor(math.Log10(math.Abs(f.Amount))))
	if decimals <= 0 {
		step := math.Pow10(-decimals)
		return humanize.Commaf(math.Round(f.Amount/step)*step) + f.Unit
	}
	shift := math.Pow10(decimals)
	return humanize.Commaf(math.Round(f.Amount*shift)/shift) + f.Unit
}
