// Package pyramid keeps a raster and its halvings as tiles: in memory, on disk, or made on demand from its overviews.
package pyramid

import (
	"context"
	"fmt"
	"image"
	"math/bits"
	"slices"
	"sync"

	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
	"github.com/diorama3d/diorama/terrain/geo"
)

// Kind says what the pixels are.
type Kind uint8

// Heights have their voids filled. Colors stay transparent.
const (
	Heights Kind = iota
	Colors
)

const tileSide = 128

// stage is one of the forms that a tile takes. Only a tile over voids has the later
// ones. Each is made from earlier tiles alone and never changed, so that a build can
// go on from any point.
type stage uint8

const (
	// measured tiles hold the mean of the pixels that have data.
	measured stage = iota
	// filled tiles guide the filling of the level below.
	filled
	// final tiles are the filled level 0 and its halvings.
	final
)

type key struct {
	Stage stage
	Level uint8
	X, Y  int32
}

func keyOf(s stage, level int, tile image.Point) key {
	return key{s, uint8(level), int32(tile.X), int32(tile.Y)}
}

// store may be read by any goroutine.
type store interface {
	has(key) bool
	// load returns a tile that the store has, which may lie in the scratch.
	load(context.Context, key, *scratch) ([]raster.Pixel, error)
	close() error
}

// keeper is a store that is being built.
type keeper interface {
	// prepare gives a tile its pixels in the form that save takes. Any goroutine may call it.
	prepare(*madeTile, []raster.Pixel)
	save(*madeTile) error
}

type scratch struct {
	pixels [tileSide * tileSide]raster.Pixel
	packed [maxPackedBytes]byte
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Pyramid is safe for concurrent use.
type Pyramid struct {
	grid  geo.Grid
	kind  Kind
	tiles store
	facts facts
	// spans has the facts' leaves and then their halvings.
	spans [][]span
	// upper has the levels from upperLevel on, if the rest are made on demand.
	upper      *Pyramid
	upperLevel int
}

// facts are what a build learns of heights.
type facts struct {
	Totals Totals
	// Holed has the measured tiles that hold a void.
	Holed map[key]bool
	// Leaves bound squares of the filled level 0, row by row.
	Leaves []span
}

// Close releases the file, if there is one.
func (p *Pyramid) Close() error { return p.tiles.close() }

// top is the level that has one pixel.
func (p *Pyramid) top() int { return bits.Len(uint(max(p.grid.Width, p.grid.Height) - 1)) }

func (p *Pyramid) bounds(level int) image.Rectangle {
	width, height := p.grid.Level(level)
	return image.Rect(0, 0, width, height)
}

var tileSize = image.Pt(tileSide, tileSide)

// Read fills into with a window of a level, passing each run of pixels through convert.
func Read[T any](ctx context.Context, p *Pyramid, level int, window image.Rectangle, into []T, convert func([]T, []raster.Pixel)) error {
	switch {
	case level < 0:
		return fmt.Errorf("there is no level %d", level)
	case window.Empty():
		return nil
	case !window.In(p.bounds(level)):
		return fmt.Errorf("the window %v is not inside level %d, which is %v", window, level, p.bounds(level))
	case len(into) < window.Dx()*window.Dy():
		return fmt.Errorf("the window %v does not fit in %d pixels", window, len(into))
	}
	return gather(ctx, p, final, min(level, p.top()), window, into, convert)
}

func gather[T any](ctx context.Context, p *Pyramid, s stage, level int, window image.Rectangle, into []T, convert func([]T, []raster.Pixel)) error {
	room := scratches.Get().(*scratch)
	defer scratches.Put(room)
	for tile, whole := range raster.Blocks(window, tileSize) {
		if err := ctx.Err(); err != nil {
			return err
		}
		k := keyOf(s, level, tile)
		if !p.tiles.has(k) {
			k.Stage = measured
		}
		pixels, err := p.tiles.load(ctx, k, room)
		if err != nil {
			return err
		}
		whole = whole.Intersect(p.bounds(level))
		if len(pixels) != whole.Dx()*whole.Dy() {
			return fmt.Errorf("tile %v of the pyramid's level %d has the wrong size", tile, level)
		}
		part := whole.Intersect(window)
		for y := part.Min.Y; y < part.Max.Y; y++ {
			convert(raster.Row(into, window, part, y), raster.Row(pixels, whole, part, y))
		}
	}
	return nil
}

// InMemory builds a source's pyramid, and writes nothing.
func InMemory(ctx context.Context, source *raster.Source, kind Kind) (*Pyramid, error) {
	m := &memory{tiles: map[key][]raster.Pixel{}}
	p := &Pyramid{grid: source.Grid, kind: kind, tiles: m}
	if err := p.build(ctx, source, m, func(int64, int64) error { return nil }); err != nil {
		return nil, err
	}
	p.halveSpans()
	return p, nil
}

type memory struct {
	mu    sync.RWMutex
	tiles map[key][]raster.Pixel
}

func (m *memory) tile(k key) []raster.Pixel {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.tiles[k]
}

func (m *memory) has(k key) bool { return m.tile(k) != nil }

func (m *memory) load(_ context.Context, k key, _ *scratch) ([]raster.Pixel, error) {
	return m.tile(k), nil
}

func (m *memory) prepare(t *madeTile, pixels []raster.Pixel) { t.pixels = slices.Clone(pixels) }

func (m *memory) save(t *madeTile) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.tiles[t.key] = t.pixels
	return nil
}

func (m *memory) close() error { return nil }
