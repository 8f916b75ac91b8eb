package pyramid

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// The files in a pyramid's folder.
const (
	indexName, tilesName = "index", "tiles"
	// lockName is locked by whoever opens, builds or evicts the pyramid.
	lockName = "lock"
	// readersName has a shared lock from each that has the pyramid open, and the time of its last use.
	readersName = "readers"
)

const lockRetry = 20 * time.Millisecond

func newLock(folder, name string) *flock.Flock {
	return flock.New(filepath.Join(folder, name), flock.SetPermissions(0o666))
}

// lockFolder makes a pyramid's folder if need be, and waits for its lock. It starts again
// if the folder is evicted meanwhile.
func lockFolder(ctx context.Context, folder string) (lock *flock.Flock, err error) {
	const attempts = 100
	for range attempts {
		if lock, err = tryFolder(ctx, folder); !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrExist) {
			break
		}
	}
	return lock, err
}

func tryFolder(ctx context.Context, folder string) (*flock.Flock, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, fmt.Errorf("making a folder for its pyramid: %w", err)
	}
	lock := newLock(folder, lockName)
	_, err := lock.TryLockContext(ctx, lockRetry)
	if err == nil && !isCurrent(lock) {
		err = errors.Join(fs.ErrNotExist, lock.Close())
	}
	if err != nil {
		return nil, fmt.Errorf("locking its pyramid: %w", err)
	}
	return lock, nil
}

// isCurrent reports whether the file that was locked is still the one at its path.
func isCurrent(lock *flock.Flock) bool {
	held, heldErr := lock.Stat()
	named, err := os.Stat(lock.Path())
	return heldErr == nil && err == nil && os.SameFile(held, named)
}
