package leaderboard

import (
	"context"
	"os"
	"strings"

	"github.com/lanrat/extsort"
	"golang.org/x/sync/errgroup"

	"pulseboard/internal/store"
)

// A season with more rows than this is sorted through a temporary file.
const rowsSortedInMemory = 50_000

var seededScript = store.NewScript(store.Reads, "return {call('HEXISTS', metaKey, 'seeded:' .. ARGV[1])}")

// Heritage needs the store loaded.
func (g *Game) Heritage(ctx context.Context) (Heritage, error) {
	heritage := Heritage{TokenSecret: g.store.Secrets().TokenSecret}
	for _, board := range defaultBoards(true) {
		seeded, err := g.store.Run(ctx, seededScript, board.Name)
		if err != nil {
			return Heritage{}, err
		}
		if seeded.Int(0) == 1 {
			heritage.Seeded = append(heritage.Seeded, board.Name)
		}
	}
	return heritage, nil
}

// History reads a board and its seasons.
func (g *Game) History(ctx context.Context, name string) (History, error) {
	board, err := g.Board(ctx, name)
	if err != nil {
		return History{}, err
	}
	seasons, err := g.Seasons(ctx, board)
	if err != nil {
		return History{}, err
	}
	return History{board, seasons[1:]}, nil
}

// EachEntry visits every row of a board that can outlive this Redis, hidden ones too, season by season.
// That leaves out the current season of a live board, whose players will not be online elsewhere.
func (g *Game) EachEntry(ctx context.Context, of History, visit func(Entry) error) error {
	for season := of.oldestSeason(); season < of.Season || season == of.Season && !of.Live; season++ {
		err := g.eachStored(ctx, of.Name, season, func(id, stored string) error { return visit(of.parseEntry(season, id, stored)) })
		if err != nil {
			return err
		}
	}
	return nil
}

// EachRanked visits the visible rows of one season, best first. It has read them all before the first visit.
func (g *Game) EachRanked(ctx context.Context, in Query, visit func(Entry) error) error {
	board, season, err := g.findSeason(ctx, in)
	if err != nil {
		return err
	}

	unsorted := make(chan string, MaxRows)
	sorter, sorted, sortErr := extsort.Strings(unsorted, &extsort.Config{
		ChunkSize: rowsSortedInMemory, NumWorkers: 1, SortedChanBuffSize: MaxRows, TempFilesDir: os.TempDir(),
	})
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		err := g.eachVisible(ctx, in.Board, season, func(id, stored string) error {
			select {
			case unsorted <- board.rankKey(board.parseEntry(season, id, stored)) + id + "\x00" + stored:
			case <-ctx.Done():
			}
			return ctx.Err()
		})
		if err == nil { // otherwise the sorter must not take what it has for the whole
			close(unsorted)
		}
		return err
	})
	group.Go(func() error {
		sorter.Sort(ctx)
		for record := range sorted {
			id, stored, _ := strings.Cut(record[rankKeyWidth:], "\x00")
			if err := visit(board.parseEntry(season, id, stored)); err != nil {
				return err
			}
		}
		return <-sortErr
	})
	return group.Wait()
}
