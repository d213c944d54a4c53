package soak

import (
	"bytes"
	"fmt"
	"index/suffixarray"
	"slices"
)

// readers has, for each type of key, the command that returns all of it, without the key.
var readers = map[string][]any{
	"string": {"GET"},
	"hash":   {"HGETALL"},
	"set":    {"SMEMBERS"},
	"zset":   {"ZRANGE", 0, -1},
	"list":   {"LRANGE", 0, -1},
	"stream": {"XRANGE", "-", "+"},
}

// checkLeftovers searches every key's name and contents for guests who never scored. It knows
// nothing of the server's layout. Their nicknames also find those whose Welcome was lost.
func (a *audit) checkLeftovers() {
	dump := a.dumpRedis()
	index := suffixarray.New(dump)
	absent := func(text string) {
		var keys []string
		for _, offset := range index.Lookup([]byte(text), 3) {
			keys = append(keys, keyAt(dump, offset))
		}
		a.leftovers.check(len(keys) == 0, "%s is still in %s", text, keys)
	}
	absent(lurkerName)
	scored := a.server.Scores("alltime")
	for id := range a.book.snapshot() {
		if _, hasRow := scored[id]; !hasRow {
			absent(id)
		}
	}
}

// dumpRedis has one line for each key: its name, a space, and its contents.
func (a *audit) dumpRedis() (dump []byte) {
	client := a.server.Redis.Client
	keys, err := client.Keys(a.t, "*").Result()
	a.t.Check(err)
	for _, key := range keys {
		// A key that has expired since has the type "none".
		if reader, exists := readers[client.Type(a.t, key).Val()]; exists {
			contents := client.Do(a.t, slices.Insert(slices.Clone(reader), 1, any(key))...).Val()
			dump = fmt.Appendf(dump, "%s %q\n", key, contents)
		}
	}
	return dump
}

func keyAt(dump []byte, offset int) string {
	line := dump[bytes.LastIndexByte(dump[:offset], '\n')+1:]
	key, _, _ := bytes.Cut(line, []byte(" "))
	return string(key)
}
