package leaderboard

import (
	"embed"

	"pulseboard/internal/store"
	"pulseboard/presence"
)

//go:embed lua/*.lua
var luaFiles embed.FS

// lua joins files of the lua folder, in order. Each may use what the earlier ones define.
func lua(names ...string) string {
	var source []byte
	for _, name := range names {
		text, err := luaFiles.ReadFile("lua/" + name + ".lua")
		if err != nil {
			panic(err)
		}
		source = append(append(source, text...), '\n')
	}
	return string(source)
}

// boardsScript can read boards and rows, with every season up to date.
func boardsScript(access store.Access, parts ...string) store.Script {
	return store.NewScript(access, append([]string{lua("guard", "boards")}, parts...)...)
}

// playersScript can also change rows and presence.
func playersScript(access store.Access, parts ...string) store.Script {
	return boardsScript(access, append([]string{presence.Lua, lua("rows", "limits", "players")}, parts...)...)
}
