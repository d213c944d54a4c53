package e2e

import (
	"net/http"
	"strings"
	"testing"

	goredis "github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// requireRemovalByNotification fails unless an expiry alone takes a player off this server's board.
func (st *stage) requireRemovalByNotification(s *server) {
	st.t.Helper()
	// One that falls into a gap between two subscriptions is lost for good, so it may take another.
	s.awaitStatus("notifications.arriving", "true")
	id := s.joinOverHTTP("canary").Get("playerId").Str
	eventuallyEqual(st.t, "", func() string {
		st.do("EVAL", `if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 1 then redis.call('SET', KEYS[2], '') end return 1`,
			2, defaultPrefix+"sessions", defaultPrefix+"ttl:"+id, id)
		st.expire(id)
		return s.loginTimeOf(id)
	})
}

func (st *stage) notificationFlags() string {
	return st.db.ConfigGet(st.t.Context(), flagsSetting).Val()[flagsSetting]
}

func TestNotificationsComeBackAfterTheyAreTurnedOff(t *testing.T) {
	t.Parallel()
	for name, turnOff := range map[string]func(*stage){
		"by a restart":  func(st *stage) { st.redis.Restart("--"+flagsSetting, "") },
		"by CONFIG SET": func(st *stage) { st.do("CONFIG", "SET", flagsSetting, "") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			st := newStage(t)
			s := st.serve()
			mia := s.join("mia")
			mia.awaitRanks("live", "mia:0")
			turnOff(st)
			st.lapseIn(0, mia.ID)
			mia.awaitRanks("live")

			eventuallyEqual(t, "xE", st.notificationFlags)
			st.requireRemovalByNotification(s)
			assert.Contains(t, s.logs.String(), "turned on expiry notifications")
		})
	}
}

func TestWithoutNotificationsTheServerWarnsOnceAndSweeps(t *testing.T) {
	t.Parallel()
	for name, setup := range map[string]struct{ redisArgs, flags []string }{
		"CONFIG is refused": {redisArgs: []string{"--rename-command", "CONFIG", ""}},
		"no-redis-config":   {flags: []string{"--no-redis-config"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			st := newStage(t, append(setup.redisArgs, "--"+flagsSetting, "")...)
			s := st.serve(setup.flags...)
			assert.Equal(t, http.StatusOK, s.patiently("/readyz").Status)
			st.proxy.Cut()
			s.awaitLog("lost the subscription")
			s.awaitStored()

			mia := s.join("mia")
			mia.awaitRanks("live", "mia:0")
			st.lapseIn(0, mia.ID)
			mia.awaitRanks("live")
			s.awaitStatus("[removals.notification,removals.sweep,notifications.arriving,notifications.fix]",
				`[0,1,false,"notify-keyspace-events Ex"]`)
			assert.Equal(t, 1, strings.Count(s.logs.String(), "sends no expiry notifications"), s.logs.String())
			assert.Contains(t, s.logs.String(), `set="notify-keyspace-events Ex"`)
		})
	}
}

func TestOtherNotificationFlagsAreKeptOnDB3WithAPassword(t *testing.T) {
	t.Parallel()
	st := newStage(t, "--requirepass", "sesame", "--"+flagsSetting, "Kl")
	s := startServer(t, "redis://:sesame@"+st.redis.Addr+"/3", neverLapses)
	assert.ElementsMatch(t, []rune("KlEx"), []rune(st.notificationFlags()))
	assert.Empty(t, st.contents("*"), "db 0 is not used")

	st.db = goredis.NewClient(&goredis.Options{Addr: st.redis.Addr, Password: "sesame", DB: 3, ReadTimeout: patience})
	defer st.db.Close()
	st.requireRemovalByNotification(s)
}

func TestALostSubscriberLeavesNoGhostAndPushesResume(t *testing.T) {
	t.Parallel()
	for name, lose := range map[string]func(*stage){
		"killed": func(st *stage) { require.Positive(st.t, st.do("CLIENT", "KILL", "TYPE", "pubsub")) },
		"silent": func(st *stage) { require.Positive(st.t, st.proxy.Blackhole("\r\nssubscribe\r\n")) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			st := newStage(t)
			s := st.serve()
			mia, zed := s.join("mia"), s.join("zed")
			zed.send("SubscribeOnline")
			zed.awaitOnline("zed", "mia")

			lose(st)
			st.lapseIn(0, mia.ID)
			zed.click(1)
			zed.awaitRanks("live", "zed:1")
			zed.awaitOnline("zed")
			s.awaitLog("lost the subscription")
			st.requireRemovalByNotification(s)
			zed.click(1)
			zed.awaitRanks("live", "zed:2")
		})
	}
}
