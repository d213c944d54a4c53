package store

import (
	"context"
	_ "embed"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"
)

var (
	//go:embed prelude.lua
	preludeLua string
	//go:embed changes.lua
	changesLua string
	//go:embed events.lua
	eventsLua string
)

// Access is what a script declares to Redis, which refuses it up front rather than halfway through.
type Access string

const (
	// Reads never writes.
	Reads Access = "#!lua flags=no-writes\n"
	// Grows stores new data, and is refused when Redis is out of memory.
	Grows Access = "#!lua\n"
	// Tidies frees or replaces data, and runs even then.
	Tidies Access = "#!lua flags=allow-oom\n"
)

// Script is Lua that runs inside a game.
type Script struct{ compiled *redis.Script }

// NewScript joins the parts behind the prelude. A script that writes also gets `changes` and `events`.
func NewScript(access Access, parts ...string) Script {
	source := []string{string(access) + preludeLua}
	if access != Reads {
		source = append(source, changesLua, eventsLua)
	}
	return Script{redis.NewScript(strings.Join(append(source, parts...), "\n"))}
}

// Run runs a script. It may run twice if a reply is lost, so every script must be safe to repeat.
func (s *Store) Run(ctx context.Context, script Script, args ...any) (Reply, error) {
	all := append(make([]any, 0, len(args)+1), args...)
	value, err := script.compiled.Run(ctx, s.client, s.keys, append(all, s.webhooks)...).Result()
	list, _ := value.([]any)
	return list, err
}

// HasCode reports whether Redis, or a script, refused with this error code.
func HasCode(err error, code string) bool { return err != nil && redis.HasErrorPrefix(err, code+" ") }

// FailedMidway reports whether a script started and then broke. Redis does not roll back, so it must not be sent again.
func FailedMidway(err error) bool { return err != nil && strings.Contains(err.Error(), "user_script") }

// Reply is the list that a script returned. Missing entries read as zero values, as nil does in Lua.
type Reply []any

func (r Reply) at(i int) any {
	if i < len(r) {
		return r[i]
	}
	return nil
}

// Text returns entry i as a string.
func (r Reply) Text(i int) string {
	text, _ := r.at(i).(string)
	return text
}

// Int returns entry i, which Redis may have sent as a number or as its digits.
func (r Reply) Int(i int) int64 {
	if number, ok := r.at(i).(int64); ok {
		return number
	}
	number, _ := strconv.ParseInt(r.Text(i), 10, 64)
	return number
}

// Time returns entry i, given in milliseconds.
func (r Reply) Time(i int) Time { return Time(r.Int(i)) }

// List returns entry i as a nested reply.
func (r Reply) List(i int) Reply {
	list, _ := r.at(i).([]any)
	return list
}

// Fields reads the reply as names and values in turn.
func (r Reply) Fields() map[string]string {
	fields := make(map[string]string, len(r)/2)
	for i := 0; i < len(r); i += 2 {
		fields[r.Text(i)] = r.Text(i + 1)
	}
	return fields
}

// Texts reads the reply as a list of strings.
func (r Reply) Texts() []string {
	texts := make([]string, len(r))
	for i := range r {
		texts[i] = r.Text(i)
	}
	return texts
}
