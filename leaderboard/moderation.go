package leaderboard

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"pulseboard/internal/refusal"
	"pulseboard/internal/store"
	"pulseboard/presence"
)

const seasonsPerVisit = 1000

var (
	banScript        = playersScript(store.Tidies, lua("ban"))
	unbanScript      = store.NewScript(store.Tidies, "call('HDEL', prefix .. 'bans', ARGV[1]) return {}")
	bansScript       = store.NewScript(store.Reads, "return call('HSCAN', prefix .. 'bans', ARGV[1], 'COUNT', 1000)")
	bannedAtScript   = store.NewScript(store.Reads, "return call('HMGET', prefix .. 'bans', unpack(ARGV))")
	eraseScript      = playersScript(store.Tidies, lua("erase"))
	hideRowsScript   = playersScript(store.Tidies, lua("hide_rows", "each_row"))
	eraseRowsScript  = playersScript(store.Tidies, lua("erase_rows", "each_row"))
	renameRowsScript = playersScript(store.Tidies, lua("rename_rows", "each_row"))
	playerScript     = store.NewScript(store.Reads, presence.Lua,
		"return {presence.isAlive(ARGV[1]) and 1 or 0, call('HEXISTS', prefix .. 'bans', ARGV[1])}")
)

// Ban is one banned player.
type Ban struct {
	PlayerID string     `json:"playerId"`
	BannedAt store.Time `json:"bannedAt"`
}

// PlayerReport is what a moderator sees of one player.
type PlayerReport struct {
	PlayerID string     `json:"playerId"`
	Online   bool       `json:"online"`
	Banned   bool       `json:"banned"`
	Rows     []BoardRow `json:"rows"`
}

// BoardRow is a row and the board that it is on.
type BoardRow struct {
	Board string `json:"board"`
	Row
}

// Ban takes a player offline, refuses their writes and hides their rows in every season. Repeating it is safe.
func (g *Game) Ban(ctx context.Context, id string) error {
	return g.moderate(ctx, banScript, hideRowsScript, id)
}

// Unban gives back a player's lasting rows, in the places that they had.
func (g *Game) Unban(ctx context.Context, id string) error {
	return g.moderate(ctx, unbanScript, hideRowsScript, id)
}

// Erase removes a player from presence and from every season of every board. A ban stays.
func (g *Game) Erase(ctx context.Context, id string) error {
	return g.moderate(ctx, eraseScript, eraseRowsScript, id)
}

func (g *Game) moderate(ctx context.Context, first, onEveryRow store.Script, id string) error {
	if _, err := g.run(ctx, first, id); err != nil {
		return err
	}
	return g.visitRows(ctx, onEveryRow, id)
}

// visitRows runs a script that ends in each_row.lua over all boards, a few at a time so that Redis is never held long.
func (g *Game) visitRows(ctx context.Context, script store.Script, id string) error {
	boards, err := g.Boards(ctx)
	if err != nil {
		return err
	}
	var names []string
	var seasons int64
	for i, board := range boards {
		names = append(names, board.Name)
		if seasons += min(board.Season, board.Keep+1) + boardLookUps; seasons < seasonsPerVisit && i < len(boards)-1 {
			continue
		}
		if _, err := g.run(ctx, script, withTexts(names, id)...); err != nil {
			return err
		}
		names, seasons = nil, 0
	}
	return nil
}

// Bans returns who is banned, newest first.
func (g *Game) Bans(ctx context.Context) ([]Ban, error) {
	bans := []Ban{}
	err := g.scan(ctx, bansScript, nil, func(id, since string) error {
		bannedAt, _ := strconv.ParseInt(since, 10, 64) // ban.lua writes only digits
		bans = append(bans, Ban{id, store.Time(bannedAt)})
		return nil
	})
	slices.SortFunc(bans, func(a, b Ban) int {
		return cmp.Or(cmp.Compare(b.BannedAt, a.BannedAt), cmp.Compare(a.PlayerID, b.PlayerID))
	})
	return bans, err
}

func (g *Game) bannedIDs(ctx context.Context) (map[string]bool, error) {
	bans, err := g.Bans(ctx)
	banned := make(map[string]bool, len(bans))
	for _, ban := range bans {
		banned[ban.PlayerID] = true
	}
	return banned, err
}

// CheckNotBanned refuses a banned player. Writes check for themselves; this is for reads that a token unlocks.
func (g *Game) CheckNotBanned(ctx context.Context, id string) error {
	banned, err := g.bans.Ask(ctx, aboutPlayer(id))
	if banned {
		return refusal.ErrBanned
	}
	return err
}

func (g *Game) fetchBans(ctx context.Context, players []aboutPlayer) (func(int) (bool, error), error) {
	reply, err := g.store.Run(ctx, bannedAtScript, idsOf(players)...)
	return func(i int) (bool, error) { return reply.Text(i) != "", nil }, err
}

// Player reports on one player, with their rows in the current seasons.
func (g *Game) Player(ctx context.Context, id string) (PlayerReport, error) {
	state, err := g.store.Run(ctx, playerScript, id)
	if err != nil {
		return PlayerReport{}, err
	}
	report := PlayerReport{PlayerID: id, Online: state.Int(0) == 1, Banned: state.Int(1) == 1, Rows: []BoardRow{}}
	boards, err := g.Boards(ctx)
	if err != nil {
		return PlayerReport{}, err
	}
	queries := make([]Query, len(boards))
	for i, board := range boards {
		queries[i] = Query{Board: board.Name}.Players(id)
	}
	for _, pending := range g.queries.Add(queries...) {
		result, err := pending.Wait(ctx)
		if err != nil && !refusal.Is(err, refusal.NotFound) {
			return PlayerReport{}, err
		}
		if err == nil && len(result.Ranks) == 1 {
			report.Rows = append(report.Rows, BoardRow{result.Board, result.Ranks[0]})
		}
	}
	return report, nil
}
