package leaderboard

import (
	"cmp"
	"errors"
)

// Heritage is what a game takes along besides its boards and bans.
type Heritage struct {
	TokenSecret string `json:"tokenSecret"`
	// Seeded names the default boards that the game has had, and that no server may make again.
	Seeded []string `json:"seeded"`
}

// History is a board with the ended seasons that it keeps, newest first.
type History struct {
	Board
	Ended []Season `json:"ended"`
}

func (h History) check() error {
	if err := cmp.Or(CheckName(h.Name), h.Check()); err != nil {
		return err
	}
	for i, season := range h.Ended {
		if season.ID != h.Season-1-int64(i) {
			return errors.New("the board's seasons are not consecutive")
		}
	}
	if h.oldestSeason() < 1 {
		return errors.New("the board's seasons must count from 1")
	}
	return nil
}

func (h History) oldestSeason() int64 { return h.Season - int64(len(h.Ended)) }
