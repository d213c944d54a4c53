package soak

import (
	"fmt"
	"maps"
	"sync"
	"time"
)

// account is what one player did and saw, by their own clients' reckoning.
type account struct {
	clicked  int // counted before the write, so never fewer than the server got
	shown    int // the highest all-time score on any screen
	standing int // the latest all-time score in the player's own Standing
	lastSent time.Time
}

// ledger is the truth that the server is audited against.
type ledger struct {
	mu       sync.Mutex
	accounts map[string]account
	drops    []string // Standings that went down
}

func newLedger() *ledger { return &ledger{accounts: map[string]account{}} }

func (l *ledger) update(playerID string, change func(*account)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	a := l.accounts[playerID]
	change(&a)
	l.accounts[playerID] = a
}

func (l *ledger) sending(playerID string, clicks int) {
	l.update(playerID, func(a *account) { a.clicked, a.lastSent = a.clicked+clicks, time.Now() })
}

func (l *ledger) sawRow(playerID string, score int) {
	l.update(playerID, func(a *account) { a.shown = max(a.shown, score) })
}

// sawStanding catches a loss that later clicks would hide from an audit.
func (l *ledger) sawStanding(playerID string, score int) {
	l.update(playerID, func(a *account) {
		if score < a.standing {
			l.drops = append(l.drops, fmt.Sprintf("%s's own Standing went from %d to %d", playerID, a.standing, score))
		}
		a.standing, a.shown = score, max(a.shown, score)
	})
}

func (l *ledger) snapshot() map[string]account {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.accounts)
}

func (l *ledger) takeDrops() (drops []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	drops, l.drops = l.drops, nil
	return drops
}

func (l *ledger) summary() string {
	accounts, clicks := l.snapshot(), 0
	for _, a := range accounts {
		clicks += a.clicked
	}
	return fmt.Sprintf("%d guests and %d clicks so far", len(accounts), clicks)
}
