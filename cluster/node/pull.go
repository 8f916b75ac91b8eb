package node

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/diorama3d/diorama/cluster/internal/link"
	"github.com/diorama3d/diorama/internal/interrupt"
	"github.com/diorama3d/diorama/internal/parallel"
	"github.com/diorama3d/diorama/internal/wire"
)

const (
	// width is how many blobs are pulled at once, and how many ranges of each.
	width = 4
	// tries is how often a request is made before giving up, when it or its reply is lost or corrupt.
	tries = 3
)

func ask[Reply, Request any](ctx context.Context, s *session, kind link.Kind, request Request) (reply Reply, err error) {
	for range tries {
		reply, _, err = link.Ask[Reply](ctx, s.requests, s.subjects.Ask(s.token), s.stamp(kind, 0), request)
		if ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, link.ErrCorrupt) {
			break
		}
	}
	return reply, err
}

// resolve returns what the master makes for a request, however long that takes. The cache may be nil.
func resolve[Request any](ctx context.Context, s *session, kind link.Kind, request Request, c *cache) ([]byte, error) {
	for {
		switch answer, err := ask[link.Answer](ctx, s, kind, request); {
		case err != nil:
			return nil, err
		case answer.Later:
		case len(answer.Data) == answer.Ref.Size:
			return answer.Data, nil
		default:
			return s.load(ctx, answer.Ref, c)
		}
	}
}

// fetch stands in for an extension's Serve.
func (s *session) fetch(ctx context.Context, extension string, request []byte) ([]byte, error) {
	if len(request) > link.LargestRequest {
		return nil, fmt.Errorf("a request has %d bytes, and a wall takes up to %d", len(request), link.LargestRequest)
	}
	return resolve(ctx, s, link.FetchKind, link.Fetch{Extension: extension, Request: request}, s.cache)
}

func (s *session) gather(refs []wire.Ref) ([][]byte, error) {
	blobs := make([][]byte, len(refs))
	return blobs, parallel.For(s.ctx, len(refs), width, func(ctx context.Context, i int) (err error) {
		blobs[i], err = s.load(ctx, refs[i], s.cache)
		return err
	})
}

func (s *session) load(ctx context.Context, ref wire.Ref, c *cache) ([]byte, error) {
	if data := c.get(ref); data != nil {
		return data, nil
	}
	data, err := s.pull(ctx, ref)
	if err == nil {
		defer interrupt.Hold(ctx)()
		c.put(ref, data)
	}
	return data, err
}

func (s *session) pull(ctx context.Context, ref wire.Ref) ([]byte, error) {
	if ref.Size < 1 || ref.Size > wire.MaxBytes {
		return nil, fmt.Errorf("an asset of %d bytes is not from 1 to %d", ref.Size, wire.MaxBytes)
	}
	// Its memory is taken as its ranges arrive.
	ranges := make([][]byte, (ref.Size+link.RangeBytes-1)/link.RangeBytes)
	err := parallel.For(ctx, len(ranges), width, func(ctx context.Context, i int) (err error) {
		ranges[i], err = ask[[]byte](ctx, s, link.RangeKind, link.Range{Hash: ref.Hash, Offset: i * link.RangeBytes})
		return err
	})
	if err != nil {
		return nil, err
	}
	if data := bytes.Join(ranges, nil); wire.NewBlob(data).Ref == ref {
		return data, nil
	}
	return nil, fmt.Errorf("the asset %v arrived corrupt", ref.Hash)
}

const usualCacheBytes = 4 << 30

// ownFile matches an asset's file, and its drafts. The cache removes no other.
var ownFile = regexp.MustCompile(`^[0-9a-f]{64}(\.draft[0-9]+)?$`)

// cache is a folder of assets, named by hash, which drops those least lately used. Each is
// checked when it is read, so nothing depends on its surviving. A nil cache holds nothing.
// It is goroutine-safe.
type cache struct {
	folder string
	limit  int64
	log    *slog.Logger

	mu sync.Mutex
	// bytes is a guess, since other nodes may share the folder.
	bytes  int64
	warned bool
}

func openCache(folder string, limit int64, log *slog.Logger) *cache {
	if limit < 0 {
		return nil
	}
	var err error
	if folder == "" {
		folder, err = os.UserCacheDir()
		folder = filepath.Join(folder, "diorama", "assets")
	}
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err != nil {
		log.Warn("assets will not be cached", "error", err)
		return nil
	}
	c := &cache{folder: folder, limit: cmp.Or(limit, usualCacheBytes), log: log}
	c.trim(c.limit)
	return c
}

// get returns nil unless it has the asset whole.
func (c *cache) get(ref wire.Ref) []byte {
	if c == nil {
		return nil
	}
	path := filepath.Join(c.folder, ref.Hash.String())
	data, err := os.ReadFile(path)
	if err != nil || wire.NewBlob(data).Ref != ref {
		return nil
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // At worst it is dropped too soon.
	return data
}

func (c *cache) put(ref wire.Ref, data []byte) {
	if c == nil || int64(len(data)) > c.limit/2 {
		return
	}
	// It is not synced, as other atomic writes are: a frame waits for this.
	draft, err := os.CreateTemp(c.folder, ref.Hash.String()+".draft")
	if err == nil {
		_, err = draft.Write(data)
		if err = errors.Join(err, draft.Close()); err == nil {
			err = os.Rename(draft.Name(), filepath.Join(c.folder, ref.Hash.String()))
		}
		if err != nil {
			_ = os.Remove(draft.Name()) // A later trim would.
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil && !c.warned {
		c.warned = true
		c.log.Warn("an asset could not be cached", "error", err)
	}
	if c.bytes += int64(len(data)); c.bytes > c.limit {
		c.trim(c.limit / 4 * 3)
	}
}

// trim keeps the newest files that fit in some bytes.
func (c *cache) trim(room int64) {
	entries, _ := os.ReadDir(c.folder) // What it cannot list, it leaves.
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && ownFile.MatchString(entry.Name()) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	c.bytes = 0
	for _, file := range files {
		if c.bytes+file.Size() <= room || os.Remove(filepath.Join(c.folder, file.Name())) != nil {
			c.bytes += file.Size()
		}
	}
}
