package doctor

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"syscall"

	"github.com/dustin/go-humanize"
	"github.com/redis/go-redis/v9"

	"pulseboard/internal/store"
	"pulseboard/notify"
)

const (
	oldestMajorVersion = 7
	memoryWarningShare = 0.8
	wantedOpenFiles    = 8192
)

const (
	connection check = "connection"
	version    check = "version"
)

// Inspect runs the checks that only read. It is cheap enough to call every few seconds.
func Inspect(ctx context.Context, client *redis.Client) []Finding {
	info := client.InfoMap(ctx)
	if err := info.Err(); err != nil {
		return []Finding{withoutInfo(err), checkFileLimit()}
	}
	// Managed services refuse CONFIG. The map is then empty, and each check says what it could not see.
	config := redis.NewMapStringStringCmd(ctx, "config", "get", "notify-keyspace-events", "appendfsync", "save")
	_ = client.Process(ctx, config)
	return []Finding{
		checkVersion(info),
		checkFlags(config.Val()),
		checkEviction(info),
		checkPersistence(info, config.Val()),
		checkMemory(info),
		checkFileLimit(),
	}
}

func withoutInfo(err error) Finding {
	if redis.IsPermissionError(err) {
		return connection.warning("Redis refuses INFO, so its version, eviction, persistence and memory are unknown.",
			"Add +info to the ACL user.")
	}
	return connection.serious(fmt.Sprintf("Redis cannot be used: %v.", err),
		"Check that Redis is running, and the address and password in --redis-url.")
}

func checkVersion(info *redis.InfoCmd) Finding {
	if valkey := info.Item("Server", "valkey_version"); valkey != "" {
		return version.ok("Valkey " + valkey + ".")
	}
	found := info.Item("Server", "redis_version")
	majorText, _, _ := strings.Cut(found, ".")
	if major, _ := strconv.Atoi(majorText); major < oldestMajorVersion {
		return version.serious("Redis "+found+" is too old to run Pulseboard's scripts.", "Use Redis 7.0 or later, or Valkey.")
	}
	return version.ok("Redis " + found + ".")
}

func checkFlags(config map[string]string) Finding {
	const flags check = "notification flags"
	set, known := config["notify-keyspace-events"]
	switch {
	case !known:
		return flags.ok("Redis refuses CONFIG, so only delivery shows whether they are on.")
	case notify.WithExpiryFlags(set) == set:
		return flags.ok(fmt.Sprintf("Expired keys are announced (%s).", set))
	}
	return flags.warning("Redis does not announce expired keys, so the sweep removes silent players a little late.",
		"Set `notify-keyspace-events "+notify.WithExpiryFlags(set)+"` in Redis's configuration.")
}

func checkEviction(info *redis.InfoCmd) Finding {
	const eviction check = "eviction"
	const fix = "Set `maxmemory-policy noeviction` in Redis's configuration."
	policy := info.Item("Memory", "maxmemory_policy")
	switch {
	case strings.HasPrefix(policy, "allkeys"):
		return eviction.serious("Redis can lose scores: under "+policy+" it deletes any key when memory is full.", fix)
	case strings.HasPrefix(policy, "volatile"):
		return eviction.warning("Under "+policy+" a full Redis takes players offline early, and may count a repeated request twice.", fix)
	}
	return eviction.ok("Redis deletes nothing when memory is full.")
}

func checkPersistence(info *redis.InfoCmd, config map[string]string) Finding {
	const persistence check = "persistence"
	const fix = "Run `redis-cli config set appendonly yes`, then set `appendonly yes` and `appendfsync always` in Redis's configuration."
	for _, status := range []string{"aof_last_write_status", "aof_last_bgrewrite_status", "rdb_last_bgsave_status"} {
		if info.Item("Persistence", status) == "err" {
			return persistence.serious("Redis failed to write its data to disk ("+status+").",
				"Check the free space and permissions of Redis's folder, and that there is memory for a fork.")
		}
	}
	if info.Item("Persistence", "aof_enabled") == "1" {
		if sync := config["appendfsync"]; sync != "" && sync != "always" {
			return persistence.warning("With `appendfsync "+sync+"` a power cut can lose the last seconds of scores.",
				"Set `appendfsync always` in Redis's configuration.")
		}
		return persistence.ok("Every write is logged to disk.")
	}
	switch snapshots, known := config["save"]; {
	case !known:
		return persistence.warning("Redis can lose scores: it keeps no log of writes, and does not say whether it takes snapshots.",
			"Turn on append-only (AOF) persistence, in the provider's settings if Redis is managed.")
	case snapshots == "":
		return persistence.serious("Redis can lose scores: persistence is off, so a restart empties it.", fix)
	}
	return persistence.warning("Redis can lose scores: a crash drops everything since its last snapshot.", fix)
}

func checkMemory(info *redis.InfoCmd) Finding {
	const memory check = "memory"
	const fix = "Give Redis more memory (`maxmemory`), or keep fewer seasons and delete boards that you no longer need."
	bytes := func(name string) uint64 {
		n, _ := strconv.ParseUint(info.Item("Memory", name), 10, 64)
		return n
	}
	used, limit, machine := bytes("used_memory"), bytes("maxmemory"), bytes("total_system_memory")
	if limit == 0 || machine > 0 && limit >= machine {
		return memory.warning("Redis uses "+humanize.IBytes(used)+" and may grow until the system kills it.",
			"Set `maxmemory` to about half of the machine's memory.")
	}
	detail := fmt.Sprintf("Redis uses %s of %s.", humanize.IBytes(used), humanize.IBytes(limit))
	switch share := float64(used) / float64(limit); {
	case share > store.NearlyFullShare:
		return memory.serious(detail+" New guests are refused, and scores will be next.", fix)
	case share > memoryWarningShare:
		return memory.warning(detail, fix)
	}
	return memory.ok(detail)
}

func checkFileLimit() Finding {
	const fileLimit check = "file limit"
	var limit syscall.Rlimit
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) // fails only for an unknown resource
	detail := fmt.Sprintf("This process may open %d files, and each connected player takes one.", limit.Cur)
	if limit.Cur < wantedOpenFiles {
		return fileLimit.warning(detail, "Raise the hard limit: `LimitNOFILE=` under systemd, `--ulimit nofile=` in Docker, `ulimit -n` in a shell.")
	}
	return fileLimit.ok(detail)
}
