package privateredis

import (
	"fmt"
	"os/exec"
	"runtime"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

func findBinary() (string, error) {
	for _, name := range []string{"redis-server", "valkey-server"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	install := "`sudo apt install redis-server` (Fedora: `sudo dnf install valkey`)"
	if runtime.GOOS == "darwin" {
		install = "`brew install redis`"
	}
	return "", fmt.Errorf("neither redis-server nor valkey-server is on PATH: install one with %s, or give --redis-url", install)
}

// privateConf adds what makes a Redis private to the shipped settings. Later lines win.
// It names no folder, so no folder's name needs quoting.
func privateConf(conf []byte) string {
	text := fmt.Sprintf("%s\nport 0\nunixsocket %s\nunixsocketperm 600\ndir ./\nloglevel warning\n", conf, socketName)
	// The limit of the container or service, where there is one, or else the machine's memory.
	if memory, err := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)(); err == nil {
		text += fmt.Sprintf("maxmemory %d\n", memory/2)
	}
	return text
}
