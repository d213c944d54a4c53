// Package baseline holds the servers that Pulseboard is measured against.
package baseline

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/gofiber/contrib/websocket"
	"github.com/gofiber/fiber/v2"
	"github.com/redis/go-redis/v9"
)

const (
	pollEvery = 200 * time.Millisecond
	topRows   = 10
	// Redis syncs its log once for all the commands that are waiting, so a wide pool keeps the disk from being the limit.
	poolSize = 256
)

// polling is the usual design for a live leaderboard. It speaks the same messages as Pulseboard.
type polling struct {
	// Each has its own pool, so that a broadcast never queues behind clicks.
	writes, reads pollingBoard

	mu      sync.Mutex
	viewers map[chan []byte]struct{}
}

// ServePolling writes each click to Redis as it comes. Every 200 ms it walks over
// all players, drops those silent for ttl, and broadcasts the top rows.
func ServePolling(ctx context.Context, listener net.Listener, redisAddress string, ttl time.Duration) error {
	connect := func() *redis.Client {
		client := redis.NewClient(&redis.Options{Addr: redisAddress, PoolSize: poolSize, PoolTimeout: time.Minute, ReadTimeout: time.Minute})
		context.AfterFunc(ctx, func() { _ = client.Close() })
		return client
	}
	p := &polling{writes: pollingBoard{connect()}, reads: pollingBoard{connect()}, viewers: map[chan []byte]struct{}{}}

	app := fiber.New(fiber.Config{DisableStartupMessage: true})
	app.Get("/ws", websocket.New(func(conn *websocket.Conn) { p.serveSocket(ctx, conn) }))
	app.Get("/readyz", func(*fiber.Ctx) error { return p.reads.redis.Ping(ctx).Err() })
	app.Get("/api/boards/live", func(c *fiber.Ctx) error {
		page, err := p.reads.read(ctx, c.QueryInt("offset"), c.QueryInt("limit", topRows))
		if err != nil {
			return err
		}
		return c.JSON(page)
	})

	go p.poll(ctx, ttl)
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	return app.Listener(listener)
}

func (p *polling) poll(ctx context.Context, ttl time.Duration) {
	for ticks := time.Tick(pollEvery); ctx.Err() == nil; <-ticks {
		if err := p.pollOnce(ctx, ttl); err != nil && ctx.Err() == nil {
			slog.Error("poll", "error", err)
		}
	}
}

func (p *polling) pollOnce(ctx context.Context, ttl time.Duration) error {
	if err := p.reads.dropSilent(ctx, ttl); err != nil {
		return err
	}
	top, err := p.reads.read(ctx, 0, topRows)
	if err != nil {
		return err
	}
	update, err := json.Marshal(top)
	if err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for outbox := range p.viewers {
		// A slow viewer gets the newest update in place of the one it has not taken.
		select {
		case <-outbox:
		default:
		}
		outbox <- update
	}
	return nil
}

func (p *polling) serveSocket(ctx context.Context, conn *websocket.Conn) {
	var writing sync.Mutex
	write := func(message []byte) error {
		writing.Lock()
		defer writing.Unlock()
		return conn.WriteMessage(websocket.TextMessage, message)
	}
	defer p.watch(write)()

	var self player
	for {
		var message struct{ Type, Nickname string }
		_, data, err := conn.ReadMessage()
		if err != nil || json.Unmarshal(data, &message) != nil {
			return
		}
		switch {
		case message.Type == "NewUser":
			self = player{id: rand.Text()[:idLength], nickname: message.Nickname}
			if err = p.writes.score(ctx, &self, 0); err == nil {
				err = write([]byte(`{"type":"Welcome","playerId":"` + self.id + `"}`))
			}
		case self.id == "":
		case message.Type == "UserClick":
			err = p.writes.score(ctx, &self, 1)
		case message.Type == "Heartbeat":
			err = p.writes.touch(ctx, &self)
		case message.Type == "UserInactive":
			err = p.writes.remove(ctx, self.id)
		}
		if err != nil {
			slog.Error("handle "+message.Type, "error", err)
			return
		}
	}
}

// watch writes broadcasts on a goroutine of the viewer's own, until stop is called.
func (p *polling) watch(write func([]byte) error) (stop func()) {
	outbox := make(chan []byte, 1)
	var writer sync.WaitGroup
	writer.Go(func() {
		for update := range outbox {
			_ = write(update) // The socket's reader meets the same error, and stops.
		}
	})
	p.mu.Lock()
	defer p.mu.Unlock()
	p.viewers[outbox] = struct{}{}
	return func() {
		p.mu.Lock()
		delete(p.viewers, outbox)
		p.mu.Unlock()
		close(outbox)
		writer.Wait()
	}
}
