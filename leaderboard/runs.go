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

var openRunsScript = store.NewScript(store.Reads, lua("open_runs"))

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
	open, err := c.writer.game.openRuns.Ask(ctx, aboutPlayer(c.player.ID))
	if err != nil {
		return RunResult{}, err
	}
	// For any other run the score is not used: the script repeats its result or refuses it.
	var score int64
	if open.id == run && run != "" {
		if score, err = open.Rules.Verify(open.Seed, claim, open.age); err != nil {
			return RunResult{}, refusal.New(refusal.ScoreRejected, "%v", err)
		}
	}
	reply, err := c.writer.queue.request("endRun", c.player.ID, run, digest(encode(claim)), score)
	return RunResult{reply.Int(0), reply.Int(1), reply.Int(2), reply.Int(3) == 1}, err
}

// openRun has no id if the player has none open.
type openRun struct {
	plan
	id  string
	age time.Duration
}

func (g *Game) fetchOpenRuns(ctx context.Context, players []aboutPlayer) (func(int) (openRun, error), error) {
	reply, err := g.store.Run(ctx, openRunsScript, idsOf(players)...)
	return func(i int) (open openRun, err error) {
		stored := reply.List(i + 1)
		if open.id, open.age = stored.Text(0), reply.Time(0).Sub(stored.Time(2)); open.id != "" {
			err = json.Unmarshal([]byte(stored.Text(1)), &open.plan)
		}
		return open, err
	}, err
}
