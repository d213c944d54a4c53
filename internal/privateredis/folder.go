package privateredis

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

const (
	socketName = "redis.sock"
	// maxSocketPath is macOS's limit. Linux allows four bytes more.
	maxSocketPath = 103
)

// folder is an open data folder.
type folder struct {
	path   string
	handle *os.File // carries the lock, so there is no lock file to go stale
	socket string   // a path to Redis's socket that is short enough to dial
	// shortcut is the temporary folder that socket leads through, when path is too long.
	shortcut string
	// owner is who Redis must run as, when root works on another user's folder.
	owner *syscall.Credential
}

// CreateFolder makes a data folder that only its owner can read, unless there is one.
func CreateFolder(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("create the data folder (choose another with --data-dir): %w", err)
	}
	return nil
}

func openFolder(dir string) (*folder, error) {
	path, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("find the data folder: %w", err)
	}
	handle, err := os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return nil, fmt.Errorf("there is no data folder at %q: start the server once, or give the --data-dir or --redis-url that it uses", path)
	case errors.Is(err, os.ErrPermission):
		return nil, fmt.Errorf("the data folder %q belongs to another user: run this command with sudo", path)
	case err != nil:
		return nil, fmt.Errorf("open the data folder: %w", err)
	}
	f := &folder{path: path, handle: handle, socket: filepath.Join(path, socketName)}
	if err := errors.Join(f.findOwner(), f.shortenSocket()); err != nil {
		return nil, errors.Join(fmt.Errorf("open the data folder: %w", err), f.close())
	}
	return f, nil
}

// findOwner keeps a command run with sudo from leaving files that the service could not write.
func (f *folder) findOwner() error {
	var stat syscall.Stat_t
	if err := syscall.Fstat(int(f.handle.Fd()), &stat); err != nil {
		return err
	}
	if os.Geteuid() == 0 && stat.Uid != 0 {
		f.owner = &syscall.Credential{Uid: stat.Uid, Gid: stat.Gid}
	}
	return nil
}

// shortenSocket reaches a deep folder through a link. Redis needs none: it binds a relative path.
func (f *folder) shortenSocket() (err error) {
	if len(f.socket) <= maxSocketPath {
		return nil
	}
	// Not TMPDIR, which may be long itself.
	if f.shortcut, err = os.MkdirTemp("/tmp", "pulseboard-"); err != nil {
		return err
	}
	link := filepath.Join(f.shortcut, "data")
	f.socket = filepath.Join(link, socketName)
	return os.Symlink(f.path, link)
}

// tryLock reports whether the folder is now ours. The kernel releases it when its holders are gone.
func (f *folder) tryLock() (bool, error) {
	err := syscall.Flock(int(f.handle.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if err != nil && !errors.Is(err, syscall.EWOULDBLOCK) {
		return false, fmt.Errorf("lock the data folder %q: %w", f.path, err)
	}
	return err == nil, nil
}

func (f *folder) close() error {
	return errors.Join(f.handle.Close(), os.RemoveAll(f.shortcut))
}
