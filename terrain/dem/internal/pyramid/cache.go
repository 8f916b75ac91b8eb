package pyramid

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/diorama3d/diorama/internal/infile"
	"github.com/gofrs/flock"
)

// Cache is a folder of pyramids, which any number of processes may share. It may hold other things too.
type Cache struct {
	Folder string
	// Bytes is the most that its pyramids may take, but for those in use.
	Bytes int64
}

// FolderName returns that of the pyramid of the file at an absolute path.
func FolderName(kind Kind, path string) string {
	identity := sha256.Sum256(fmt.Appendf(nil, "%d %s", kind, path))
	return fmt.Sprintf("%.40s-%x", filepath.Base(path), identity[:8])
}

var (
	folderEnding = regexp.MustCompile(`-[0-9a-f]{16}$`)
	// dataName also matches the temporary index that a killed build leaves.
	dataName = regexp.MustCompile(`^(` + tilesName + `|` + indexName + `|\.` + indexName + `\d+)$`)
)

// stored is a pyramid in a cache, whole or not.
type stored struct {
	folder string
	// data are the names of its files, but for the locks.
	data  []string
	bytes int64
	used  time.Time
}

// inspect reports false for a folder that is not a pyramid's.
func inspect(folder string) (s stored, ok bool) {
	const folderBytes = 4096 // so that empty ones do not gather
	s = stored{folder: folder, bytes: folderBytes}
	entries, _ := os.ReadDir(folder) // What cannot be listed is left alone.
	for _, entry := range entries {
		info, err := entry.Info()
		switch name := entry.Name(); {
		case err != nil || !info.Mode().IsRegular():
			continue
		case name == lockName:
			ok = info.Size() == 0
		case name == indexName && !isIndex(filepath.Join(folder, name)):
			return s, false
		case dataName.MatchString(name):
			s.data, s.bytes = append(s.data, name), s.bytes+info.Size()
		case name != readersName:
			continue
		}
		if info.ModTime().After(s.used) {
			s.used = info.ModTime()
		}
	}
	return s, ok
}

// isIndex holds for one of any version.
func isIndex(path string) bool {
	head, err := infile.Head(path, int64(len(indexMagic)))
	return err == nil && string(head) == indexMagic
}

// list returns the pyramids, the least recently used first, and by how many bytes they pass the bound.
func (c Cache) list() (all []stored, excess int64) {
	entries, _ := os.ReadDir(c.Folder) // What cannot be listed is left alone.
	for _, entry := range entries {
		if !entry.IsDir() || !folderEnding.MatchString(entry.Name()) {
			continue
		}
		if s, ok := inspect(filepath.Join(c.Folder, entry.Name())); ok {
			all, excess = append(all, s), excess+s.bytes
		}
	}
	slices.SortFunc(all, func(a, b stored) int { return cmp.Or(a.used.Compare(b.used), strings.Compare(a.folder, b.folder)) })
	return all, excess - c.Bytes
}

// trim evicts pyramids until the rest fit. It spares those that are in use, or were within the
// grace period if that is not zero.
func (c Cache) trim(ctx context.Context, grace time.Duration) (err error) {
	if all, excess := c.list(); excess <= 0 || len(all) < 2 {
		return nil
	}
	// Two that evicted at once would each make all the room. One that is stuck is not waited for.
	const patience = 10 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	turn := newLock(c.Folder, ".diorama-eviction")
	if _, err := turn.TryLockContext(ctx, lockRetry); err != nil {
		return err
	}
	defer turn.Close() //nolint:errcheck // The lock file holds no data.
	all, excess := c.list()
	for _, s := range all {
		if excess <= 0 || grace > 0 && time.Since(s.used) < grace {
			break
		}
		gone, failure := s.evict()
		if err = cmp.Or(err, failure); gone {
			excess -= s.bytes
		}
	}
	return err
}

// evict removes the pyramid's own files, unless it is in use, and its folder if that leaves it empty.
func (s stored) evict() (gone bool, err error) {
	lock, readers := newLock(s.folder, lockName), newLock(s.folder, readersName)
	defer lock.Close()    //nolint:errcheck // The lock file holds no data.
	defer readers.Close() //nolint:errcheck // Likewise.
	if free, err := lock.TryLock(); !free {
		return false, err
	}
	if free, err := readers.TryLock(); !free {
		return false, err
	}
	if err := readers.Close(); err != nil {
		return false, err
	}
	for _, name := range append(s.data, readersName) {
		if err := os.Remove(filepath.Join(s.folder, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return false, err
		}
	}
	// The lock goes while it is held, so that nobody gets it in between. Windows cannot remove
	// an open file, and for the same reason is safe with the other order.
	if os.Remove(lock.Path()) != nil && lock.Close() == nil {
		_ = os.Remove(lock.Path())
	}
	_ = os.Remove(s.folder) // It stays if it holds anything else.
	return true, nil
}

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
