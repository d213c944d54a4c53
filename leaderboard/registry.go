package leaderboard

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"pulseboard/internal/refusal"
	"pulseboard/internal/store"
)

var (
	allBoardsScript = boardsScript(store.Reads, "return call('HVALS', prefix .. 'boards')")
	oneBoardScript  = boardsScript(store.Reads, "return {now, call('HGET', prefix .. 'boards', ARGV[1])}")
	defineScript    = boardsScript(store.Grows, lua("registry", "define"))
	deleteScript    = boardsScript(store.Tidies, lua("registry", "delete"))
	seedScript      = store.NewScript(store.Tidies, lua("boards", "registry", "seed"))
)

// Seed makes the default boards that this game has never had.
func (g *Game) Seed(ctx context.Context) error {
	var args []any
	for _, board := range defaultBoards(g.demo) {
		boundaries, err := board.schedule()
		if err != nil {
			return err
		}
		board.StartsAt, board.EndsAt = boundaries.seasonAt(g.store.Now())
		args = append(args, board.Name, encode(board), int64(board.EndsAt))
	}
	_, err := g.store.Run(ctx, seedScript, args...)
	return err
}

// Boards returns every definition, by name.
func (g *Game) Boards(ctx context.Context) ([]Board, error) {
	reply, err := g.run(ctx, allBoardsScript)
	if err != nil {
		return nil, err
	}
	boards, err := decodeAll[Board](reply)
	slices.SortFunc(boards, func(a, b Board) int { return cmp.Compare(a.Name, b.Name) })
	return boards, err
}

// Board returns one definition.
func (g *Game) Board(ctx context.Context, name string) (Board, error) {
	found, err := g.find(ctx, name)
	return found.Board, err
}

// storedBoard is a definition with the exact text it was read from, which a change must quote.
type storedBoard struct {
	Board
	text   string
	readAt store.Time
}

func (g *Game) find(ctx context.Context, name string) (storedBoard, error) {
	reply, err := g.run(ctx, oneBoardScript, name)
	if err != nil {
		return storedBoard{}, err
	}
	return parseBoard(reply.Text(1), reply.Time(0))
}

func parseBoard(text string, readAt store.Time) (storedBoard, error) {
	found := storedBoard{text: text, readAt: readAt}
	if text == "" {
		return found, errNoBoard
	}
	err := json.Unmarshal([]byte(text), &found.Board)
	return found, err
}

// Define creates or changes a board. change edits its settings, and runs again if someone else got in between.
func (g *Game) Define(ctx context.Context, name string, change func(*Settings) error) (board Board, created bool, err error) {
	if err := CheckName(name); err != nil {
		return Board{}, false, err
	}
	for {
		old, err := g.find(ctx, name)
		if err != nil && !refusal.Is(err, refusal.NotFound) {
			return Board{}, false, err
		}
		board, reinterprets, err := old.changed(name, change)
		if err != nil {
			return Board{}, false, err
		}
		reply, err := g.run(ctx, defineScript, name, old.text, encode(board), int64(board.EndsAt), reinterprets)
		switch outcome := reply.Text(0); {
		case err != nil || outcome == "":
			return board, old.text == "", err
		case outcome != "stale":
			return Board{}, false, refusalIn(reply)
		}
	}
}

// changed returns the board after a change, and the field, if any, that may change only while it has no scores.
func (old storedBoard) changed(name string, change func(*Settings) error) (board Board, reinterprets string, err error) {
	isNew := old.text == ""
	board = old.Board
	if isNew {
		board = Board{Name: name, Settings: DefaultSettings(), Season: 1}
	}
	if err := change(&board.Settings); err != nil {
		return board, "", err
	}
	if err := board.Check(); err != nil {
		return board, "", err
	}

	boundaries, _ := board.schedule() // Check has parsed it
	start, end := boundaries.seasonAt(old.readAt)
	board.EndsAt = end
	if isNew {
		board.StartsAt = start
		return board, "", nil
	}
	reinterprets = old.reinterpretedBy(board.Settings)
	if name == LiveBoard && reinterprets != "" {
		return board, "", refusal.New(refusal.Conflict, "the live board's %s cannot be changed", reinterprets)
	}
	return board, reinterprets, nil
}

// Delete removes a board with all its seasons.
func (g *Game) Delete(ctx context.Context, name string) error {
	if name == LiveBoard {
		return refusal.New(refusal.Forbidden, "the live board cannot be deleted")
	}
	// Looked up first, so that a delete that is sent twice is not answered with not_found.
	if _, err := g.find(ctx, name); err != nil {
		return err
	}
	_, err := g.run(ctx, deleteScript, name)
	return err
}
