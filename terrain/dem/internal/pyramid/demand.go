package pyramid

import (
	"context"
	"fmt"
	"image"
	"slices"
	"sync"

	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	// maxChunkPixels limits what is decoded for the sake of one pixel.
	maxChunkPixels = 1 << 22
	// keptPixels are those of the file's blocks that stay decoded, and keptTiles those made of them.
	keptPixels, keptTiles = 1 << 24, 256
	// mostTopPixels limits the level that is made on opening.
	mostTopPixels = 1 << 18
	// widestStep is the most that a layer may shrink the one before: a factor of 4, and its rounding.
	widestStep = 4.2
)

// onDemand makes each tile when it is read, from the source or one of its overviews.
type onDemand struct {
	*Pyramid
	// layers are the source and then its overviews.
	layers []*raster.Source
	chunks *lru.Cache[chunkKey, func() (*patch, error)]
	made   *lru.Cache[key, []raster.Pixel]
}

// chunkKey names a block of a layer.
type chunkKey struct {
	layer  *raster.Source
	bounds image.Rectangle
}

// OnDemand returns a pyramid that goes on reading the source, and needs little of it at first.
// Its totals and ranges are estimates. It is nil unless the source has overviews in tiles,
// down to one of at most memoryPixels.
func OnDemand(ctx context.Context, source *raster.Source, kind Kind, memoryPixels int64) (*Pyramid, error) {
	layers := fitLayers(source, memoryPixels)
	if layers == nil {
		return nil, nil
	}
	p := &Pyramid{grid: source.Grid, kind: kind}
	d := &onDemand{Pyramid: p, layers: layers}
	largest := slices.MaxFunc(layers, func(a, b *raster.Source) int { return area(a.Block) - area(b.Block) })
	// Only a size under 1 fails.
	d.chunks, _ = lru.New[chunkKey, func() (*patch, error)](max(keptPixels/area(largest.Block), 16))
	d.made, _ = lru.New[key, []raster.Pixel](keptTiles)
	p.tiles = d
	if err := d.checkOverviews(ctx); err != nil {
		return nil, err
	}
	for int64(area(p.bounds(p.upperLevel).Size())) > max(min(mostTopPixels, memoryPixels/16), 1) {
		p.upperLevel++
	}
	top := &raster.Source{Block: tileSize, Concurrent: true, Read: func(ctx context.Context, window image.Rectangle, into []raster.Pixel) error {
		return d.resample(ctx, p.upperLevel, &patch{window, into})
	}}
	top.Grid.Width, top.Grid.Height = p.grid.Level(p.upperLevel)
	var err error
	if p.upper, err = InMemory(ctx, top, kind); err != nil {
		return nil, err
	}
	t, all := p.upper.Totals(), int64(p.grid.Width)*int64(p.grid.Height)
	if kind == Heights {
		count := int64(float64(all) * float64(t.Count) / float64(t.Count+t.Voids))
		p.facts.Totals = Totals{Min: t.Min, Max: t.Max, Sum: t.Sum / float64(t.Count) * float64(count), Count: count, Voids: all - count}
	}
	return p, nil
}

func area(size image.Point) int { return size.X * size.Y }

func sizeOf(s *raster.Source) image.Point { return image.Pt(s.Grid.Width, s.Grid.Height) }

// fitLayers returns the source and its overviews, up to the first gap in their sizes or the first that is not in tiles.
func fitLayers(source *raster.Source, memoryPixels int64) []*raster.Source {
	inTiles := func(s *raster.Source) bool { return s.Concurrent && s.Block.Y > 1 && area(s.Block) <= maxChunkPixels }
	if source.Overviews == nil || !inTiles(source) {
		return nil
	}
	layers, last := []*raster.Source{source}, source
	for _, next := range source.Overviews() {
		if !inTiles(next) || float64(last.Grid.Width) > widestStep*float64(next.Grid.Width) {
			break
		}
		layers, last = append(layers, next), next
	}
	if int64(last.Grid.Width)*int64(last.Grid.Height) > memoryPixels {
		return nil
	}
	return layers
}

// read fills a patch from a layer's blocks. Goroutines that need the same block share its decoding.
func (d *onDemand) read(ctx context.Context, layer *raster.Source, into *patch) error {
	// The blocks of a layer that is turned over are counted from its last row.
	var shift image.Point
	if layer.Turned {
		shift.Y = layer.Block.Y - layer.Grid.Height%layer.Block.Y
	}
	for _, bounds := range raster.Blocks(into.Add(shift), layer.Block) {
		if err := ctx.Err(); err != nil {
			return err
		}
		k := chunkKey{layer, bounds.Sub(shift).Intersect(image.Rectangle{Max: sizeOf(layer)})}
		decode, ok := d.chunks.Get(k)
		if !ok {
			decode = sync.OnceValues(func() (*patch, error) {
				chunk := &patch{}
				chunk.cover(k.bounds)
				return chunk, layer.Read(context.WithoutCancel(ctx), k.bounds, chunk.pixels)
			})
			if earlier, raced, _ := d.chunks.PeekOrAdd(k, decode); raced {
				decode = earlier
			}
		}
		chunk, err := decode()
		if err != nil {
			if d.chunks.Remove(k); layer != d.layers[0] {
				err = fmt.Errorf("the overview of %d × %d pixels: %w", layer.Grid.Width, layer.Grid.Height, err)
			}
			return err
		}
		into.paste(chunk)
	}
	return nil
}

func (d *onDemand) has(key) bool { return true }

func (d *onDemand) load(ctx context.Context, k key, _ *scratch) (_ []raster.Pixel, err error) {
	if k.Stage == filled {
		k.Stage = final
	}
	if pixels, ok := d.made.Get(k); ok {
		return pixels, nil
	}
	b, level := &builder{Pyramid: d.Pyramid, ctx: ctx}, int(k.Level)
	window := image.Rectangle{Max: tileSize}.Add(image.Pt(int(k.X), int(k.Y)).Mul(tileSide)).Intersect(d.bounds(level))
	switch {
	case level >= d.upperLevel:
		b.Pyramid = d.upper
		err = b.load(&b.tile, final, level-d.upperLevel, window)
	case k.Stage == measured || d.kind == Colors:
		b.tile.cover(window)
		err = d.resample(ctx, level, &b.tile)
	default:
		if err = b.load(&b.tile, measured, level, window); err == nil && slices.Contains(b.tile.pixels, raster.Void) {
			err = b.relax(level, window)
		}
	}
	if err == nil {
		d.made.Add(k, b.tile.pixels)
	}
	return b.tile.pixels, err
}

func (d *onDemand) close() error {
	d.chunks.Purge()
	d.made.Purge()
	return nil
}
