package store

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

const (
	dialTimeout  = 2 * time.Second
	replyTimeout = 3 * time.Second
	poolSize     = 16
	slotMapLife  = time.Second
)

// The parser's own errors quote the URL, password and all, so they are never passed on.
var errBadURL = errors.New("--redis-url is not valid: use redis://[USER:PASSWORD@]HOST:PORT[/DB], rediss://…, " +
	"unix:///PATH, redis+sentinel://HOST:PORT,HOST:PORT/MASTER[/DB] or redis+cluster://HOST:PORT,HOST:PORT, " +
	"and percent-encode special characters in the password")

// net/url takes one host, so a list is cut out first: scheme, layout, credentials, hosts, the rest.
var severalHosts = regexp.MustCompile(`^(rediss?)\+(sentinel|cluster)://(.*@)?([^/?]+)(.*)$`)

func newClient(address string) (redis.UniversalClient, error) {
	parts := severalHosts.FindStringSubmatch(address)
	if parts == nil {
		return newSingleClient(address)
	}
	hosts := strings.Split(parts[4], ",")
	first, err := url.Parse(parts[1] + "://" + parts[3] + hosts[0] + parts[5])
	if err != nil {
		return nil, errBadURL
	}
	path, query := strings.Trim(first.Path, "/"), first.Query()
	first.Path, first.RawQuery = "", ""
	node, err := redis.ParseURL(first.String())
	if err != nil {
		return nil, errBadURL
	}

	options := baseOptions()
	options.Addrs, options.Username, options.Password = hosts, node.Username, node.Password
	if node.TLSConfig != nil {
		options.TLSConfig = node.TLSConfig
		options.TLSConfig.ServerName = "" // each node is checked against its own name
	}
	if parts[2] == "cluster" {
		return newClusterClient(options.Cluster()), nil
	}

	master, db, hasDB := strings.Cut(path, "/")
	if hasDB {
		options.DB, err = strconv.Atoi(db)
	}
	if master == "" || err != nil {
		return nil, errBadURL
	}
	options.MasterName = master
	options.SentinelUsername, options.SentinelPassword = query.Get("sentinel_username"), query.Get("sentinel_password")
	return redis.NewFailoverClient(options.Failover()), nil
}

func newClusterClient(options *redis.ClusterOptions) *redis.ClusterClient {
	// The two counts multiply, and on a frozen node each attempt lasts a whole timeout.
	options.MaxRedirects, options.MaxRetries = 1, -1
	// A frozen node sends no redirect, so only a fresh slot map shows that it has been replaced.
	options.ClusterStateReloadInterval = slotMapLife
	return redis.NewClusterClient(options)
}

func newSingleClient(address string) (*redis.Client, error) {
	node, err := redis.ParseURL(address)
	if err != nil {
		return nil, errBadURL
	}
	options := baseOptions().Simple()
	options.Network, options.Addr, options.DB = node.Network, node.Addr, node.DB
	options.Username, options.Password, options.TLSConfig = node.Username, node.Password, node.TLSConfig
	return redis.NewClient(options), nil
}

// baseOptions keeps the library's own retries short: callers know what is safe to send again, and for how long.
func baseOptions() *redis.UniversalOptions {
	return &redis.UniversalOptions{
		Protocol:                 2,
		PoolSize:                 poolSize,
		MaxRetries:               1,
		DialerRetries:            1,
		DialTimeout:              dialTimeout,
		ReadTimeout:              replyTimeout,
		WriteTimeout:             replyTimeout,
		ContextTimeoutEnabled:    true,
		DisableIdentity:          true,
		MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
	}
}

func primaryOf(ctx context.Context, client redis.UniversalClient, key string) (*redis.Client, error) {
	cluster, ok := client.(*redis.ClusterClient)
	if !ok {
		return client.(*redis.Client), nil
	}
	owner, err := cluster.MasterForKey(ctx, key)
	if err != nil {
		return nil, fmt.Errorf("find the cluster node that owns the game: %w", err)
	}
	return owner, nil
}
