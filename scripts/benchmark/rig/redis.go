package rig

import (
	"bytes"
	"encoding/csv"
	"net"
	"os/exec"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"pulseboard/benchmark/load"
	"pulseboard/benchmark/trial"
)

// Redis is a redis-server on the shipped redis.conf, which is read from the working directory.
type Redis struct {
	*Process
	Client  *redis.Client
	Address string
	// launcher goes before its command and those of its servers.
	launcher []string
}

// StartRedis starts an empty Redis. Settings override the shipped ones.
func StartRedis(t *trial.T, settings ...string) *Redis { return startRedis(t, nil, settings) }

// StartRedisOnOneCore starts a Redis that shares a single core with the servers started on it.
func StartRedisOnOneCore(t *trial.T) *Redis {
	return startRedis(t, []string{"taskset", "--cpu-list", "0"}, nil)
}

func startRedis(t *trial.T, launcher, settings []string) *Redis {
	r := &Redis{Address: freeAddress(t), launcher: launcher}
	command := []string{"redis-server", "redis.conf", "--bind", "127.0.0.1", "--port", r.port(), "--dir", t.Dir(), "--loglevel", "warning"}
	r.Process = newProcess(t, slices.Concat(launcher, command, settings))
	r.Client = redis.NewClient(&redis.Options{Addr: r.Address, ReadTimeout: trial.Patience})
	t.Cleanup(func() { _ = r.Client.Close() })
	r.Start()
	return r
}

// Start starts the process and waits until its data is loaded.
func (r *Redis) Start() {
	r.start(func() bool { return accepts(r.t, r.Address) && r.Client.Ping(r.t).Err() == nil })
}

// URL is how a server is told to reach it.
func (r *Redis) URL() string { return "redis://" + r.Address }

func (r *Redis) port() string {
	_, port, _ := net.SplitHostPort(r.Address)
	return port
}

// UsedMemory is the size of its data and buffers, in bytes.
func (r *Redis) UsedMemory() int { return r.info("Memory", "used_memory") }

func (r *Redis) info(section, field string) int {
	info := r.Client.InfoMap(r.t, section)
	r.t.Check(info.Err())
	value, err := strconv.Atoi(info.Item(section, field))
	r.t.Check(err)
	return value
}

// Settle waits until Redis has finished any work in the background.
func (r *Redis) Settle() {
	const window = 300 * time.Millisecond
	r.t.Until("Redis is idle", func() bool {
		before := r.CPU()
		r.t.Sleep(window)
		return r.CPU()-before < window/10 && r.info("Persistence", "aof_rewrite_in_progress") == 0
	})
}

// LongestStall is the longest wait for a PING, from the start of work until Redis is idle again.
func (r *Redis) LongestStall(work func()) (longest time.Duration) {
	r.Settle()
	settled := make(chan struct{})
	r.t.Together(func() {
		defer close(settled)
		work()
		r.Settle()
	}, func() {
		for {
			start := time.Now()
			r.t.Check(r.Client.Ping(r.t).Err())
			longest = max(longest, time.Since(start))
			select {
			case <-settled:
				return
			case <-time.After(time.Millisecond):
			}
		}
	})
	return longest
}

// Benchmark runs one command through redis-benchmark, unpipelined, and returns its requests a second.
// __rand_int__ in the command stands for a number below keyspace.
func (r *Redis) Benchmark(requests, keyspace int, command ...string) float64 {
	flags := []string{
		"-h", "127.0.0.1", "-p", r.port(), "--csv",
		"-c", strconv.Itoa(load.Connections), "-n", strconv.Itoa(requests), "-r", strconv.Itoa(keyspace),
	}
	output, err := exec.CommandContext(r.t, "redis-benchmark", append(flags, command...)...).Output()
	r.t.Check(err)
	lines, err := csv.NewReader(bytes.NewReader(output)).ReadAll()
	r.t.Require(err == nil && len(lines) == 2, "redis-benchmark printed %q", output)
	perSecond, err := strconv.ParseFloat(lines[1][1], 64)
	r.t.Check(err)
	return perSecond
}
