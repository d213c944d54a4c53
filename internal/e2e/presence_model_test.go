package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// gameModel is what a game should be, written as plainly as possible. A player's id is also their nickname.
type gameModel struct {
	clock         int
	sessions      map[string]*modelSession
	live, alltime modelBoard
}

type modelSession struct {
	joinedAt int
	// active holds the connections that keep the player online against another's leave.
	active map[string]bool
	// loginTime is the server's, from when the session was first seen.
	loginTime string
}

type modelBoard map[string]reachedScore

type reachedScore struct{ score, reachedAt int }

func newGameModel() *gameModel {
	return &gameModel{sessions: map[string]*modelSession{}, live: modelBoard{}, alltime: modelBoard{}}
}

func (m *gameModel) touch(player, connection string) {
	m.clock++
	if m.sessions[player] == nil {
		m.sessions[player] = &modelSession{joinedAt: m.clock, active: map[string]bool{}}
		m.live[player] = reachedScore{0, m.clock}
	}
	m.sessions[player].active[connection] = true
}

func (m *gameModel) click(player, connection string, times int) {
	m.touch(player, connection)
	for _, board := range []modelBoard{m.live, m.alltime} {
		board[player] = reachedScore{board[player].score + times, m.clock}
	}
}

func (m *gameModel) close(player, connection string) {
	if session := m.sessions[player]; session != nil {
		delete(session.active, connection)
	}
}

func (m *gameModel) leave(player, connection string) {
	m.close(player, connection)
	if session := m.sessions[player]; session != nil && len(session.active) == 0 {
		m.lapse(player)
	}
}

func (m *gameModel) lapse(player string) {
	delete(m.sessions, player)
	delete(m.live, player)
}

// online lists the newest first.
func (m *gameModel) online() []string {
	return slices.SortedFunc(maps.Keys(m.sessions), func(a, b string) int { return m.sessions[b].joinedAt - m.sessions[a].joinedAt })
}

func (b modelBoard) order() []string {
	return slices.SortedFunc(maps.Keys(b), func(x, y string) int { return cmp.Or(b[y].score-b[x].score, b[x].reachedAt-b[y].reachedAt) })
}

// rows returns "nickname:score", best first.
func (b modelBoard) rows() []string {
	rows := []string{}
	for _, player := range b.order() {
		rows = append(rows, fmt.Sprint(player, ":", b[player].score))
	}
	return rows
}

// place returns [rank,score] as JSON, or "" if the player has no row.
func (b modelBoard) place(player string) string {
	if index := slices.Index(b.order(), player); index >= 0 {
		return fmt.Sprintf("[%d,%d]", index+1, b[player].score)
	}
	return ""
}
