package leaderboard

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"time"

	"pulseboard/internal/refusal"
	"pulseboard/internal/runner"
	"pulseboard/internal/store"
)

// A paused game or a hidden tab may end its run much later.
const longestPause = 24 * time.Hour

var openRunScript = store.NewScript(store.Reads,
	"return {now, unpack(call('HMGET', prefix .. 'run:' .. ARGV[1], 'run', 'plan', 'startedAt'))}")

// plan is all that is needed to judge a run. It holds the rules, so that changing them refuses no run in progress.
type plan struct {
	Seed  uint64       `json:"seed"`
	Rules runner.Rules `json:"rules"`
}

// Run is a started run and its course.
type Run struct {
	ID string `json:"run"`
	runner.Course
}

// RunResult is what an accepted run earned.
type RunResult struct {
	Score  int64 `json:"score"`
	Best   int64 `json:"best"`
	Rank   int64 `json:"rank"`
	Record bool  `json:"record"`
}

// StartRun opens a run for the player, in place of any that is open.
func (c *Connection) StartRun(rules runner.Rules) (Run, error) {
	var random [8]byte
	_, _ = rand.Read(random[:]) // never fails
	seed := binary.BigEndian.Uint64(random[:])
	run := Run{rand.Text(), rules.Course(seed)}
	_, err := c.writer.queue.request("startRun", c.player.ID, run.ID, encode(plan{seed, rules}), run.MaxMs+longestPause.Milliseconds())
	return run, err
}

// EndRun checks a claim against the player's open run and stores the server's own score.
// The same claim for the run that ended last gets the same result again.
func (c *Connection) EndRun(ctx context.Context, run string, claim runner.Claim) (RunResult, error) {
	open, err := c.writer.game.store.Run(ctx, openRunScript, c.player.ID)
	if err != nil {
		return RunResult{}, err
	}
	// For any other run the score is not used: the script repeats its result or refuses it.
	var score int64
	if open.Text(1) == run && run != "" {
		var planned plan
		if err := json.Unmarshal([]byte(open.Text(2)), &planned); err != nil {
			return RunResult{}, err
		}
		if score, err = planned.Rules.Verify(planned.Seed, claim, open.Time(0).Sub(open.Time(3))); err != nil {
			return RunResult{}, refusal.New(refusal.ScoreRejected, "%v", err)
		}
	}
	reply, err := c.writer.queue.request("endRun", c.player.ID, run, digest(encode(claim)), score)
	return RunResult{reply.Int(0), reply.Int(1), reply.Int(2), reply.Int(3) == 1}, err
}
