package leaderboard

import (
	"context"
	"errors"
	"strconv"
	"sync/atomic"
	"time"

	"pulseboard/internal/refusal"
	"pulseboard/internal/store"
	"pulseboard/presence"
)

const (
	// All of a player's HTTP requests, on any server, count as one connection.
	httpConnection = "http"
	// A click that carries a request id must be remembered, so a tally of those is bounded.
	maxRequestIDs = 100
)

var connectionCount atomic.Int64

// Refused tells a connection that a heartbeat, or its latest clicks, did not count.
// requestIDs are those of the refused clicks that had one. It runs on the writer's goroutine and must not block.
type Refused func(cause *refusal.Error, clicks int64, requestIDs []string)

// Connection is one way by which a player is present: a socket, or HTTP. One goroutine uses it.
type Connection struct {
	writer  *Writer
	id      string
	player  presence.Player
	profile string
	refused Refused
	// open is the queued touch that further clicks add to. The queue's lock guards it.
	open *write
	// refreshedAt is when the connection last asked for a new deadline, or zero after it left.
	refreshedAt time.Time
}

// Session is what a join answers.
type Session struct {
	LoginTime store.Time `json:"loginTime"`
	ExpiresAt store.Time `json:"expiresAt"`
}

// Claim says what a join asks for besides being online.
type Claim struct {
	// Nickname is set if the player's name is new to them, and must be free.
	Nickname bool
	// NewGuestFrom is the client's address if the player was just made.
	NewGuestFrom string
}

// SocketConnection makes a connection for one socket. It touches nothing until it joins.
func (w *Writer) SocketConnection(player presence.Player, refused Refused) *Connection {
	id := w.id + strconv.FormatInt(connectionCount.Add(1), 36)
	return &Connection{writer: w, id: id, player: player, refused: refused}
}

// HTTPConnection returns the connection that a player's HTTP requests share.
func (w *Writer) HTTPConnection(player presence.Player) *Connection {
	return &Connection{writer: w, id: httpConnection, player: player}
}

// Player is who the connection belongs to, with the nickname in force at the join.
func (c *Connection) Player() presence.Player { return c.player }

// Join brings the player online, or refreshes them, and waits for Redis.
func (c *Connection) Join(ctx context.Context, claim Claim) (Session, error) {
	isNewGuest := claim.NewGuestFrom != ""
	if isNewGuest && c.writer.game.store.NearlyFull(ctx) {
		return Session{}, refusal.New(refusal.Unavailable, "the server is nearly out of memory and takes no new guests")
	}
	c.profile, c.refreshedAt = c.player.Profile(), time.Now()
	reply, err := c.writer.queue.request("join", c.player.ID, c.id, c.profile, claim.Nickname, claim.NewGuestFrom)
	if err != nil {
		if isNewGuest && errors.Is(err, errOutcomeUnknown) {
			c.Leave() // the join may still land, and would hold the nickname against the retry
		}
		return Session{}, err
	}
	if label := reply.Text(2); label != "" {
		c.player = presence.FromLabel(c.player.ID, label)
		c.profile = c.player.Profile()
	}
	if claim.Nickname && !isNewGuest {
		// The join renamed the rows that play feeds. A failure here only leaves the old name on others.
		if err := c.writer.game.visitRows(ctx, renameRowsScript, c.player.ID); err != nil {
			c.writer.options.Log.Warn("a rename did not reach every board", "error", err)
		}
	}
	return Session{reply.Time(0), reply.Time(1)}, nil
}

// Heartbeat keeps the player online, without waiting for Redis.
func (c *Connection) Heartbeat() error {
	c.writer.queue.mu.Lock()
	defer c.writer.queue.mu.Unlock()
	if time.Since(c.refreshedAt) < c.writer.options.TTL/2 {
		return c.openTally(canWait)
	}
	return c.openTally(isShown)
}

// Click counts one click, without waiting for Redis. If it turns out not to count, the connection is told.
func (c *Connection) Click(requestID string) error {
	queue := &c.writer.queue
	queue.mu.Lock()
	defer queue.mu.Unlock()
	if err := c.openTally(isShown); err != nil {
		return err
	}
	c.open.order = queue.nextOrder()
	tally := c.open.tally
	tally.clicks++
	if queue.firstClick == 0 {
		queue.firstClick = c.writer.game.store.Now()
	}
	if requestID != "" {
		if tally.requests = append(tally.requests, clickRequest{tally.clicks, requestID}); len(tally.requests) == maxRequestIDs {
			c.open = nil
		}
	}
	return nil
}

func (c *Connection) openTally(how urgency) error {
	queue := &c.writer.queue
	if err := queue.admit(c.writer.options.ClickPatience); err != nil {
		return err
	}
	if c.open != nil {
		queue.hurry(how)
		return nil
	}
	touch := &write{name: "touch", tally: &tally{connection: c}}
	err := queue.push(touch, how)
	if err == nil {
		c.open, c.refreshedAt = touch, time.Now()
	}
	return err
}

// Leave ends the connection's part in presence. The player goes offline unless another one is active.
func (c *Connection) Leave() { c.end("leave", isShown) }

// LeaveAndWait is Leave for a caller that must know it has happened.
func (c *Connection) LeaveAndWait() error {
	_, err := c.writer.queue.request("leave", c.player.ID, c.id)
	return err
}

// Close forgets the connection and leaves the player online until their deadline, so that a reload costs nothing.
func (c *Connection) Close() { c.end("close", isShown) }

func (c *Connection) end(name string, how urgency) {
	c.writer.queue.mu.Lock()
	defer c.writer.queue.mu.Unlock()
	c.open, c.refreshedAt = nil, time.Time{}
	// A full queue drops it, and the deadline then does the same job later.
	_ = c.writer.queue.push(&write{name: name, args: []any{c.player.ID, c.id}}, how)
}

// tally is a connection's clicks since the last batch. With none it is a heartbeat.
type tally struct {
	connection *Connection
	clicks     int64
	requests   []clickRequest
}

type clickRequest struct {
	position int64
	id       string
}

func (t *tally) args() []any {
	c := t.connection
	return []any{c.player.ID, c.id, c.profile, t.clicks}
}

func (t *tally) count() int64 {
	if t == nil {
		return 0
	}
	return t.clicks
}

// refuse reports that the last clicks of the tally did not count.
func (t *tally) refuse(cause *refusal.Error, clicks int64) {
	if t == nil {
		return
	}
	var ids []string
	for _, request := range t.requests {
		if request.position > t.clicks-clicks {
			ids = append(ids, request.id)
		}
	}
	t.connection.refused(cause, clicks, ids)
}
