package doctor

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"pulseboard/internal/store"
	"pulseboard/notify"
)

// ScriptCommands are all the commands that Pulseboard's Lua calls. A test keeps the list exact.
var ScriptCommands = strings.Fields(`
	del exists get hdel hexists hget hincrby hlen hmget hscan hset hsetnx hvals pexpire rename sadd scard set
	sismember smembers spublish srem time unlink xadd xdel xlen xrange xtrim zadd zcard zcount zmscore zrange zrank
	zrem zrevrange zrevrank zscore`)

// clientCommands are the ones that it cannot do without outside Lua.
var clientCommands = []string{"eval", "evalsha", "ssubscribe", "subscribe"}

var (
	//go:embed rights.lua
	rightsLua    string
	rightsScript = store.NewScript(store.Reads, rightsLua)
)

// LeastACL is the rules for an ACL user that can run the game with this key prefix, and nothing else.
func LeastACL(prefix string) string {
	commands := slices.Concat(clientCommands, []string{"info", "select"}, ScriptCommands)
	return fmt.Sprintf("~%[1]s* &%[1]s* &__keyevent@*__:expired +%s", prefix, strings.Join(commands, " +"))
}

func checkRights(ctx context.Context, db *store.Store, primary *redis.Client) Finding {
	const rights check = "ACL rights"
	args := []any{notify.ExpiredChannel(primary)}
	for _, command := range slices.Concat(clientCommands, ScriptCommands) {
		args = append(args, command)
	}
	fix := "Grant them: ACL SETUSER <user> " + LeastACL(db.Key(""))
	refused, err := db.Run(ctx, rightsScript, args...)
	switch {
	case err != nil:
		return rights.serious(fmt.Sprintf("This user cannot run a script on the game's keys: %v.", err), fix)
	case len(refused) > 0:
		return rights.serious("This user lacks the command, key or channel rights for: "+strings.Join(refused.Texts(), ", ")+".", fix)
	}
	return rights.ok("This user may use every command, key and channel that the game needs.")
}
