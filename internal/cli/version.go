package cli

import (
	"fmt"
	"runtime"
)

// Version names the build.
type Version struct{}

// Run is the command.
func (Version) Run(p *Process) error {
	_, err := fmt.Fprintf(p.Stdout, "pulseboard %s (%s, %s/%s)\n", p.Build, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}
