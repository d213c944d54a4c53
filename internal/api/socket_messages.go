package api

import (
	"cmp"
	"context"

	"pulseboard/internal/refusal"
	"pulseboard/internal/runner"
	"pulseboard/internal/store"
	"pulseboard/internal/wire"
	"pulseboard/leaderboard"
	"pulseboard/presence"
)

var errNotJoined = refusal.New(refusal.NotJoined, "join with NewUser first")

// handle acts on one frame. It returns the request's id, for the error to repeat.
func (k *socket) handle(frame []byte) (requestID string, err error) {
	request, err := parseMessage(frame)
	if err != nil {
		return "", err
	}
	if renamed := k.viewer.TakeRename(); renamed != nil && renamed.ID == k.player.Player().ID {
		k.player.Rename(*renamed)
	}
	requestID, idErr := request.requestID()
	kind, kindErr := request.requiredText("type")
	switch err := cmp.Or(idErr, kindErr); {
	case err != nil:
		return requestID, err
	case kind == "UserClick":
		return requestID, k.onClick(request, requestID)
	case !k.messages.Allow():
		return requestID, refusal.New(refusal.RateLimited, "more than %d messages a second, besides clicks", messagesPerSecond)
	}
	return requestID, k.dispatch(kind, request, requestID)
}

func (k *socket) dispatch(kind string, request message, requestID string) error {
	switch kind {
	case "NewUser":
		return k.onNewUser(request, requestID)
	case "Heartbeat":
		return k.refreshPresence(requestID)
	case "UserInactive":
		return k.onInactive(request)
	case "Subscribe":
		return k.onSubscribe(request, requestID)
	case "Unsubscribe":
		board, err := request.requiredText("board")
		k.viewer.Unwatch(board)
		return err
	case "SubscribeOnline":
		return k.onSubscribeOnline(requestID)
	case "UnsubscribeOnline":
		k.viewer.UnwatchOnline()
		return nil
	case "GetBest":
		return k.onGetBest(request, requestID)
	case "GetTime":
		return k.reply("Time", requestID, map[string]store.Time{"at": k.server.Store.Now()}, nil)
	case "GameStart":
		return k.onGameStart(requestID)
	case "GameEnd":
		return k.onGameEnd(request, requestID)
	}
	return refusal.New(refusal.UnknownType, "there is no message of type %.40q", kind)
}

// reply sends the answer to a request, unless there is an error to return instead.
func (k *socket) reply(kind, requestID string, body any, err error) error {
	if err == nil {
		k.conn.Send(wire.Message(kind, requestID, body))
	}
	return err
}

// onNewUser waits for Redis, so that messages sent right behind it find the socket joined.
func (k *socket) onNewUser(request message, requestID string) error {
	s := k.server
	who, err := s.parseJoin(request, k.address)
	if err != nil {
		return err
	}
	player := s.Writer.SocketConnection(who.player, k.refuseClicks)
	greeting, err := s.join(context.Background(), player, who)
	if err := k.reply("Welcome", requestID, greeting, err); err != nil {
		return err
	}

	isFirstJoin := k.player == nil
	k.closePlayer()
	k.player = player
	k.activeAt.Store(tick())
	k.viewer.Identify(greeting.PlayerID)
	if isFirstJoin && s.Access.CheckAnonymous(true) != nil {
		return k.viewer.Watch(leaderboard.LiveBoard, "")
	}
	return nil
}

// checkOwnNickname lets a message name the socket's own player, and no other.
func (k *socket) checkOwnNickname(request message) error {
	if k.player == nil {
		return errNotJoined
	}
	named, err := request.text("nickname")
	if named != "" && !presence.SameNickname(named, k.player.Player().Nickname) {
		return refusal.New(refusal.Forbidden, "a socket acts only for the player that it joined as")
	}
	return err
}

func (k *socket) onClick(request message, requestID string) error {
	if err := k.checkOwnNickname(request); err != nil {
		return err
	}
	k.activeAt.Store(k.heardAt.Load())
	return k.player.Click(requestID)
}

func (k *socket) refreshPresence(requestID string) error {
	if k.player == nil {
		return errNotJoined
	}
	k.activeAt.Store(k.heardAt.Load())
	return k.player.Heartbeat(requestID)
}

func (k *socket) onInactive(request message) error {
	if err := k.checkOwnNickname(request); err != nil {
		return err
	}
	k.activeAt.Store(0)
	k.player.Leave()
	return nil
}

func (k *socket) checkReader(live bool) error {
	if k.player != nil {
		return nil
	}
	return k.server.Access.CheckAnonymous(live)
}

func (k *socket) boardToRead(request message) (string, error) {
	board, err := request.requiredText("board")
	if err := cmp.Or(err, k.checkReader(false)); err != nil {
		return "", err
	}
	if err := leaderboard.CheckName(board); err != nil {
		return "", refusal.New(refusal.NotFound, "there is no such board: %v", err)
	}
	return board, nil
}

func (k *socket) onSubscribe(request message, requestID string) error {
	board, err := k.boardToRead(request)
	if err != nil {
		return err
	}
	return k.viewer.Watch(board, requestID)
}

func (k *socket) onSubscribeOnline(requestID string) error {
	if err := k.checkReader(false); err != nil {
		return err
	}
	k.viewer.WatchOnline(requestID)
	return nil
}

func (k *socket) onGetBest(request message, requestID string) error {
	board, err := k.boardToRead(request)
	if err != nil {
		return err
	}
	var own []string
	if k.player != nil {
		own = append(own, k.player.Player().ID)
	}
	query := leaderboard.Query{Board: board}
	results, err := k.server.Game.ReadAll(context.Background(), query.Page(0, 1), query.Players(own...))
	if err != nil {
		return err
	}

	best := struct {
		Board string           `json:"board"`
		Score int64            `json:"score"`
		Top   *leaderboard.Row `json:"top"`
	}{Board: board}
	if top := results[0].Ranks; len(top) > 0 {
		best.Top = &top[0]
	}
	if mine := results[1].Ranks; len(mine) > 0 {
		best.Score = mine[0].Score
	}
	return k.reply("Best", requestID, best, k.checkReader(results[0].Live))
}

func (k *socket) onGameStart(requestID string) error {
	if err := k.refreshPresence(""); err != nil {
		return err
	}
	run, err := k.player.StartRun(k.server.Rules)
	return k.reply("GameStarted", requestID, run, err)
}

func (k *socket) onGameEnd(request message, requestID string) error {
	if err := k.refreshPresence(""); err != nil {
		return err
	}
	run, runErr := request.requiredText("run")
	claim, claimErr := runner.ParseClaim([]byte(request))
	if err := cmp.Or(runErr, claimErr); err != nil {
		return refusal.New(refusal.ScoreRejected, "%v", err)
	}
	result, err := k.player.EndRun(context.Background(), run, claim)
	return k.reply("GameResult", requestID, result, err)
}
