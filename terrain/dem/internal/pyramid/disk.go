package pyramid

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"
)

// Home says where a pyramid is kept.
type Home struct {
	Cache Cache
	// Name is from [FolderName].
	Name string
	// Stamp changes whenever the source's pixels may have.
	Stamp string
	// Progress, if not nil, is called while building.
	Progress func(done, total int64)
	// Checkpoint is the most pixels whose work a crash may lose.
	Checkpoint int64
}

// disk appends tiles to one file, and from time to time replaces an index of those
// that have reached the disk. Indexed bytes never change, so readers need no lock.
type disk struct {
	index
	// mu guards the entries, which builders read while tiles are saved.
	mu     sync.RWMutex
	folder string
	file   *os.File
	// readers keeps the pyramid from being evicted, until it is closed or its process ends.
	readers *flock.Flock
	// unsaved counts the pixels since the last checkpoint.
	unsaved int64
}

// OnDisk opens a source's pyramid, after building whatever it lacks, and keeps the cache within
// its bound. If another process is building it, OnDisk waits for that one.
func OnDisk(ctx context.Context, source *raster.Source, kind Kind, home Home) (*Pyramid, error) {
	folder := filepath.Join(home.Cache.Folder, home.Name)
	lock, err := lockFolder(ctx, folder)
	if err != nil {
		return nil, err
	}
	defer lock.Close() //nolint:errcheck // The lock file holds no data.

	d := &disk{folder: folder, readers: newLock(folder, readersName)}
	p := &Pyramid{grid: source.Grid, kind: kind, tiles: d}
	if err := d.open(fmt.Sprintf("%d %dx%d %s", kind, p.grid.Width, p.grid.Height, home.Stamp), p.leafCount()); err != nil {
		return nil, fmt.Errorf("opening its pyramid: %w", err)
	}
	// A failure is passed over, since a cache that cannot be written to can still be read, and cannot be evicted from.
	_, _ = d.readers.TryRLock()
	d.touch()
	// An opening that adds nothing spares what was used lately. Otherwise files that are opened
	// together, and do not fit together, would evict each other on every run.
	grace := 24 * time.Hour
	if p.facts = d.Facts; !d.Complete {
		grace, err = 0, d.finish(ctx, p, source, home)
	}
	if failure := home.Cache.trim(ctx, grace); failure != nil && ctx.Err() == nil {
		source.Warn("old pyramids could not be removed from %s: %v", home.Cache.Folder, failure)
	}
	if err != nil {
		return nil, errors.Join(err, d.close())
	}
	p.halveSpans()
	return p, nil
}

func (d *disk) indexPath() string { return filepath.Join(d.folder, indexName) }

// open takes up what the folder holds if that is sound and has the stamp, and otherwise starts anew.
func (d *disk) open(stamp string, leaves int) error {
	data, err := os.ReadFile(d.indexPath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	tiles := filepath.Join(d.folder, tilesName)
	info, err := os.Stat(tiles)
	var ok bool
	if d.index, ok = decodeIndex(data); !ok || d.Stamp != stamp || len(d.Facts.Leaves) != leaves || err != nil || info.Size() < d.Length {
		// Unlike truncating, removing leaves the old tiles to whoever still reads them.
		if err := errors.Join(os.RemoveAll(d.indexPath()), os.RemoveAll(tiles)); err != nil {
			return err
		}
		d.index = index{Stamp: stamp}
	}
	if d.Entries == nil {
		d.Entries = map[key]entry{}
	}
	mode := os.O_RDWR | os.O_CREATE
	if d.Complete {
		mode = os.O_RDONLY
	}
	d.file, err = os.OpenFile(tiles, mode, 0o666)
	return err
}

func (d *disk) finish(ctx context.Context, p *Pyramid, source *raster.Source, home Home) error {
	const reports = 1000
	reported := int64(-1)
	err := p.build(ctx, source, d, func(done, total int64) error {
		if share := done * reports / total; home.Progress != nil && share != reported {
			reported = share
			home.Progress(done, total)
		}
		if d.unsaved < home.Checkpoint {
			return nil
		}
		_ = home.Cache.trim(ctx, 0) // The one after the build reports what fails.
		return d.checkpoint(p.facts)
	})
	if d.Complete = err == nil; d.Complete || errors.Is(err, ctx.Err()) {
		return errors.Join(err, d.checkpoint(p.facts))
	}
	return err
}

func (d *disk) checkpoint(f facts) error {
	d.Facts, d.unsaved = f, 0
	synced := make(chan error, 1)
	go func() { synced <- d.file.Sync() }()
	data, err := d.encode()
	if err = errors.Join(err, <-synced); err == nil {
		err = maybe.WriteFile(d.indexPath(), data, 0o666)
	}
	if err != nil {
		return fmt.Errorf("writing its pyramid: %w", err)
	}
	return nil
}

func (d *disk) entry(k key) (entry, bool) {
	d.mu.RLock()
	defer d.mu.RUnlock()
	e, ok := d.Entries[k]
	return e, ok
}

func (d *disk) has(k key) bool {
	_, ok := d.entry(k)
	return ok
}

func (d *disk) prepare(t *madeTile, pixels []raster.Pixel) {
	t.packed = pack(pixels, arrays.Resized(t.packed, maxPackedBytes))
	t.sum = checksum(t.packed)
}

func (d *disk) save(t *madeTile) error {
	if _, err := d.file.WriteAt(t.packed, d.Length); err != nil {
		return fmt.Errorf("writing its pyramid: %w", err)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.Entries[t.key] = entry{d.Length, uint32(len(t.packed)), t.sum}
	d.Length += int64(len(t.packed))
	d.unsaved += int64(area(t.bounds.Size()))
	return nil
}

func (d *disk) load(_ context.Context, k key, room *scratch) ([]raster.Pixel, error) {
	e, _ := d.entry(k)
	packed := room.packed[:min(e.Size, maxPackedBytes-4)]
	_, err := d.file.ReadAt(packed, e.Offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("reading its pyramid: %w", err)
	}
	if err == nil && checksum(packed) == e.Sum {
		if pixels := unpack(room, len(packed)); pixels != nil {
			return pixels, nil
		}
	}
	damaged := fmt.Errorf("its pyramid in %s is damaged, and will be rebuilt when the file is next opened", d.folder)
	return nil, errors.Join(damaged, os.RemoveAll(d.indexPath()))
}

// touch notes the time of the pyramid's last use, if it can.
func (d *disk) touch() { _ = os.Chtimes(d.readers.Path(), time.Time{}, time.Now()) }

func (d *disk) close() error {
	d.touch()
	return errors.Join(d.file.Close(), d.readers.Close())
}
