package api

import (
	"time"

	"pulseboard/internal/refusal"
	"pulseboard/internal/wire"
)

// A socket that is refused faster than this, for longer than the burst covers, is flooding.
const refusalsPerSecond, refusalBurst = 100, 5000

func (k *socket) refuse(err error, requestID string) {
	cause := k.server.refusalFor(err)
	k.sendRefusals(cause, wire.Message("Error", requestID, cause), 1)
}

// refuseClicks is how the writer reports clicks, or a heartbeat, that did not count.
// Each with an id gets an Error, the rest share one, and all go in one write so as not to hold the writer up.
func (k *socket) refuseClicks(cause *refusal.Error, clicks int64, requestIDs []string) {
	var frames []byte
	if requestIDs != nil {
		frames = wire.Answers("Error", requestIDs, wire.Problem{Error: cause, Count: min(clicks, 1)})
	}
	if unnamed := clicks - int64(len(requestIDs)); unnamed > 0 || frames == nil {
		frames = append(frames, wire.Message("Error", "", wire.Problem{Error: cause, Count: unnamed})...)
	}
	k.sendRefusals(k.server.refusalFor(cause), frames, max(clicks, 1))
}

// sendRefusals also closes the socket, after a ban or a flood.
func (k *socket) sendRefusals(cause *refusal.Error, frames []byte, count int64) {
	k.conn.Send(frames)
	switch {
	case cause.Code == refusal.Banned:
		k.conn.CloseWith(wire.CloseBanned, cause.Message)
	case cause.Code != refusal.Unavailable && !k.refusals.AllowN(time.Now(), int(min(count, refusalBurst))):
		k.conn.CloseWith(wire.CloseFlood, "too many refused messages")
	}
}
