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
	// Clicks are only counted, but an id must be remembered until its batch is answered.
	maxWaitingIDs = 5000
)

var (
	connectionCount atomic.Int64
	errTooManyIDs   = refusal.New(refusal.RateLimited, "more than %d clicks with an id are waiting to be stored", maxWaitingIDs)
)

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

	// The queue's lock guards the rest. open is the queued touch that further clicks add to.
	open       *write
	waitingIDs int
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
		c.Rename(presence.FromLabel(c.player.ID, label))
	}
	if claim.Nickname && !isNewGuest {
		// The join renamed the rows that play feeds. A failure here only leaves the old name on others.
		if err := c.writer.game.visitRows(ctx, renameRowsScript, c.player.ID); err != nil {
			c.writer.options.Log.Warn("a rename did not reach every board", "error", err)
		}
	}
	return Session{reply.Time(0), reply.Time(1)}, nil
}

// Rename takes a nickname that the player was given on another connection, so that a rejoin does not undo it.
func (c *Connection) Rename(player presence.Player) {
	c.player, c.profile = player, player.Profile()
}

// Heartbeat keeps the player online, without waiting for Redis.
func (c *Connection) Heartbeat(requestID string) error {
	c.writer.queue.mu.Lock()
	defer c.writer.queue.mu.Unlock()
	how := isShown
	if time.Since(c.refreshedAt) < c.writer.options.TTL/2 {
		how = canWait
	}
	if err := c.openTally(how); err != nil {
		return err
	}
	c.open.tally.heartbeatID = requestID
	return nil
}

// Click counts one click, without waiting for Redis. If it turns out not to count, the connection is told.
func (c *Connection) Click(requestID string) error {
	queue := &c.writer.queue
	queue.mu.Lock()
	defer queue.mu.Unlock()
	if requestID != "" && c.waitingIDs == maxWaitingIDs {
		return errTooManyIDs
	}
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
		tally.requests = append(tally.requests, clickRequest{tally.clicks, requestID})
		c.waitingIDs++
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
	touch := &write{name: "touch", tally: &tally{connection: c, playerID: c.player.ID, profile: c.profile}}
	err := queue.push(touch, how)
	if err == nil {
		c.open, c.refreshedAt = touch, time.Now()
	}
	return err
}

// Leave ends the connection's part in presence. The player goes offline unless another one is active.
func (c *Connection) Leave() { c.end("leave") }

// LeaveAndWait is Leave for a caller that must know it has happened.
func (c *Connection) LeaveAndWait() error {
	_, err := c.writer.queue.request("leave", c.player.ID, c.id)
	return err
}

// Close forgets the connection and leaves the player online until their deadline, so that a reload costs nothing.
func (c *Connection) Close() { c.end("close") }

func (c *Connection) end(name string) {
	c.writer.queue.mu.Lock()
	defer c.writer.queue.mu.Unlock()
	c.open, c.refreshedAt = nil, time.Time{}
	// A full queue drops it, and the deadline then does the same job later.
	_ = c.writer.queue.push(&write{name: name, args: []any{c.player.ID, c.id}}, isShown)
}
