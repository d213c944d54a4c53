// Package doctor checks that a Redis and this machine are fit to run a game, and says how to fix what is not.
package doctor

// Level says how much a finding matters.
type Level string

const (
	OK Level = "ok"
	// Warning means that the game works, but something is worth changing.
	Warning Level = "warning"
	// Serious means that scores can be lost, or that part of Pulseboard cannot work.
	Serious Level = "serious"
)

// Finding is the outcome of one check. Fix is empty when the level is OK.
type Finding struct {
	Check  string `json:"check"`
	Level  Level  `json:"level"`
	Detail string `json:"detail"`
	Fix    string `json:"fix"`
}

// check is a check's name, and makes its findings.
type check string

func (c check) ok(detail string) Finding           { return Finding{string(c), OK, detail, ""} }
func (c check) warning(detail, fix string) Finding { return Finding{string(c), Warning, detail, fix} }
func (c check) serious(detail, fix string) Finding { return Finding{string(c), Serious, detail, fix} }
