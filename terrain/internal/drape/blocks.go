package drape

import (
	"context"
	"fmt"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"
	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	blockShift = 7
	blockSide  = 1 << blockShift
	// keptBlocks take 16 MiB for each raster.
	keptBlocks = 256
)

// Reader fills into with a window of a raster's level, by rows.
type Reader[T any] func(ctx context.Context, level int, window image.Rectangle, into []T) error

type blockKey struct{ level, x, y int }

// raster reads a source in blocks, and keeps the latest. Any goroutine may use it.
type raster[T any] struct {
	placement
	read Reader[T]
	kept *lru.Cache[blockKey, *block[T]]
}

type block[T any] struct {
	window image.Rectangle
	pixels []T
}

func newRaster[T any](p placement, read Reader[T]) raster[T] {
	kept, _ := lru.New[blockKey, *block[T]](keptBlocks) // Only a size under 1 fails.
	return raster[T]{p, read, kept}
}

// cursor looks up the pixels of one level, for one goroutine. After an error they are zero.
type cursor[T any] struct {
	*raster[T]
	ctx   context.Context
	level int
	size  image.Point
	// recent saves most look-ups in the shared cache. Neighbouring blocks have different places.
	recent [4][4]*block[T]
	err    error
}

func (r *raster[T]) cursor(ctx context.Context, gridLevel int) *cursor[T] {
	c := &cursor[T]{raster: r, ctx: ctx, level: r.levelFor(gridLevel)}
	c.size.X, c.size.Y = r.grid.Level(c.level)
	return c
}

// around returns the four pixels around a place in level 0, and their weights.
func (c *cursor[T]) around(at mgl64.Vec2) (pixels [4]T, weights [4]float64) {
	x, y := math.Ldexp(at.X(), -c.level)-0.5, math.Ldexp(at.Y(), -c.level)-0.5
	left, top := math.Floor(x), math.Floor(y)
	u, v := x-left, y-top
	for i := range pixels {
		pixels[i] = c.at(int(left)+i&1, int(top)+i>>1)
	}
	return pixels, [4]float64{(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v}
}

func (c *cursor[T]) at(x, y int) (pixel T) {
	if c.wraps {
		x = (x%c.size.X + c.size.X) % c.size.X
	}
	p := image.Pt(min(max(x, 0), c.size.X-1), min(max(y, 0), c.size.Y-1))
	b := &c.recent[p.Y>>blockShift&3][p.X>>blockShift&3]
	if *b == nil || !p.In((*b).window) {
		if *b = c.block(blockKey{c.level, p.X >> blockShift, p.Y >> blockShift}); *b == nil {
			return pixel
		}
	}
	return (*b).pixels[p.Y%blockSide*(*b).window.Dx()+p.X%blockSide]
}

func (c *cursor[T]) block(key blockKey) *block[T] {
	if c.err != nil {
		return nil
	}
	if b, ok := c.kept.Get(key); ok {
		return b
	}
	if c.err = c.ctx.Err(); c.err != nil {
		return nil
	}
	corner := image.Pt(key.x, key.y).Mul(blockSide)
	b := &block[T]{window: image.Rect(0, 0, blockSide, blockSide).Add(corner).Intersect(image.Rectangle{Max: c.size})}
	b.pixels = make([]T, b.window.Dx()*b.window.Dy())
	if err := c.read(c.ctx, key.level, b.window, b.pixels); err != nil {
		c.err = fmt.Errorf("reading pixels %v of level %d: %w", b.window, key.level, err)
		return nil
	}
	c.kept.Add(key, b)
	return b
}
