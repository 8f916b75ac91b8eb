package pyramid

import (
	"context"
	"image"
	"runtime"
	"sync"

	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/terrain/dem/internal/raster"
)

// pass is a job done for each window of a size in a level. It reads no tile that it makes.
type pass struct {
	// weight is its rough cost a pixel.
	level, weight int
	size          image.Point
	do            func(b *builder, level int, window image.Rectangle) error
	// inOrder says that one window must be finished before the next is begun.
	inOrder bool
}

// build makes the tiles that the store lacks. It calls advanced after each step, when
// the store and the facts agree, as they also do if it is cancelled.
func (p *Pyramid) build(ctx context.Context, source *raster.Source, into keeper, advanced func(done, total int64) error) error {
	if p.facts.Leaves == nil {
		p.facts.Leaves = make([]span, p.leafCount())
	}
	if p.facts.Holed == nil {
		p.facts.Holed = map[key]bool{}
	}
	passes := p.plan(source)
	cost := func(job pass, r image.Rectangle) int64 { return int64(job.weight) * int64(r.Dx()) * int64(r.Dy()) }
	var done, total int64
	for _, job := range passes {
		total += cost(job, p.bounds(job.level))
	}
	builders := make([]builder, 2*runtime.GOMAXPROCS(0))
	for i := range builders {
		builders[i] = builder{Pyramid: p, ctx: ctx, source: source, into: into}
	}
	for _, job := range passes {
		err := p.run(job, builders, func(window image.Rectangle) error {
			done += cost(job, window)
			return advanced(done, total)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Pyramid) plan(source *raster.Source) []pass {
	// A window of two tiles a side is halved as it is taken, which saves reading it back.
	side := tileSide
	if source.Block.X <= busyPixels/32/tileSide {
		side *= 2
	}
	wholeTiles := source.Block.Add(image.Pt(side-1, side-1)).Div(side).Mul(side)
	passes := []pass{{0, 32, wholeTiles, (*builder).take, !source.Concurrent}}
	for level := 1; level <= p.top(); level++ {
		passes = append(passes, pass{level, 8, tileSize, (*builder).halveMeasured, false})
	}
	if p.kind == Heights {
		for level := p.top(); level >= 0; level-- {
			passes = append(passes, pass{level, 1, tileSize, (*builder).fill, false})
		}
		for level := 1; level <= p.top(); level++ {
			passes = append(passes, pass{level, 1, tileSize, (*builder).halveFinal, false})
		}
	}
	return passes
}

// busyPixels is the most that several windows may have while they are worked on at once.
const busyPixels = 1 << 24

// run has the builders take windows in turn, and saves their tiles in that order. So a
// pyramid is the same on any number of cores.
func (p *Pyramid) run(job pass, builders []builder, saved func(image.Rectangle) error) error {
	bounds := p.bounds(job.level)
	builders = builders[:min(max(busyPixels/job.size.X/job.size.Y, 1), len(builders))]
	if job.inOrder {
		builders = builders[:1]
	}
	defer func() {
		for i := range builders {
			builders[i].busy.Wait()
		}
	}()
	finish := func(b *builder) error {
		if b.busy.Wait(); b.window.Empty() {
			return nil
		}
		window := b.window
		b.window = image.Rectangle{}
		if err := b.commit(); err != nil {
			return err
		}
		return saved(window)
	}
	turn := 0
	for _, window := range raster.Blocks(bounds, job.size) {
		b := &builders[turn%len(builders)]
		if err := finish(b); err != nil {
			return err
		}
		b.window, b.made, turn = window.Intersect(bounds), b.made[:0], turn+1
		b.busy.Go(func() { b.err = job.do(b, job.level, b.window) })
	}
	for i := range builders {
		if err := finish(&builders[(turn+i)%len(builders)]); err != nil {
			return err
		}
	}
	return nil
}

// builder makes the tiles of one window at a time.
type builder struct {
	*Pyramid
	ctx    context.Context
	source *raster.Source
	into   keeper
	// tile is the one being made, from the other two.
	tile, input, coarse patch
	// voids are those of input, on the two colours of a chessboard.
	voids [2][]image.Point

	window image.Rectangle
	busy   sync.WaitGroup
	made   []madeTile
	err    error
}

// madeTile waits for its turn to be saved.
type madeTile struct {
	key    key
	bounds image.Rectangle
	// pixels are for a store in memory, and packed and sum for one on disk.
	pixels []raster.Pixel
	packed []byte
	sum    uint32
	// The rest are for heights. Only level 0 has leaves, and only if there is no void.
	totals Totals
	leaves []span
}

// keep sets the tile that was made aside, with its facts.
func (b *builder) keep(s stage, level int) {
	k := keyAt(s, level, b.tile.Min)
	if b.tiles.has(k) {
		return
	}
	b.made = arrays.Resized(b.made, len(b.made)+1)
	t := &b.made[len(b.made)-1]
	t.key, t.bounds, t.leaves = k, b.tile.Rectangle, t.leaves[:0]
	if b.into.prepare(t, b.tile.pixels); b.kind == Heights {
		b.measure(t, &b.tile)
	}
}

// commit saves the tiles that were set aside, and adds them to the facts.
func (b *builder) commit() error {
	if b.err == nil {
		b.err = b.ctx.Err()
	}
	for i := 0; i < len(b.made) && b.err == nil; i++ {
		t := &b.made[i]
		if b.err = b.into.save(t); t.totals.Voids > 0 {
			b.facts.Holed[t.key] = true
		}
		if t.key.Level == 0 && t.key.Stage == measured {
			b.facts.Totals.add(t.totals)
		}
		b.setLeaves(t)
	}
	return b.err
}

func keyAt(s stage, level int, pixel image.Point) key { return keyOf(s, level, pixel.Div(tileSide)) }

func (b *builder) load(into *patch, s stage, level int, window image.Rectangle) error {
	into.cover(window.Intersect(b.bounds(level)))
	return gather(b.ctx, b.Pyramid, s, level, into.Rectangle, into.pixels, func(to, from []raster.Pixel) { copy(to, from) })
}

// take copies a window of the source into tiles, and halves it for as long as that gives whole ones.
func (b *builder) take(_ int, window image.Rectangle) error {
	missing := false
	for tile := range raster.Blocks(window, tileSize) {
		missing = missing || !b.tiles.has(keyOf(measured, 0, tile))
	}
	if !missing {
		return nil
	}
	fine, coarse := &b.input, &b.coarse
	fine.cover(window)
	if err := b.source.Read(b.ctx, window, fine.pixels); err != nil {
		return err
	}
	for level := 0; ; level++ {
		for _, tile := range raster.Blocks(fine.Rectangle, tileSize) {
			b.tile.cut(fine, tile.Intersect(fine.Rectangle))
			b.keep(measured, level)
		}
		half := covering(fine.Rectangle, 2*tileSide)
		if level == b.top() || scaled(half, 2*tileSide).Intersect(b.bounds(level)) != fine.Rectangle {
			return nil
		}
		coarse.halve(fine, b.kind)
		fine, coarse = coarse, fine
	}
}

func (b *builder) halveMeasured(level int, window image.Rectangle) error {
	return b.halve(measured, level, window)
}

// halveFinal makes a tile over voids the mean of what they were filled with.
func (b *builder) halveFinal(level int, window image.Rectangle) error {
	for child := range raster.Blocks(scaled(window, 2), tileSize) {
		if b.tiles.has(keyOf(final, level-1, child)) {
			return b.halve(final, level, window)
		}
	}
	return nil
}

func (b *builder) halve(s stage, level int, window image.Rectangle) error {
	if b.tiles.has(keyAt(s, level, window.Min)) {
		return nil
	}
	if err := b.load(&b.input, s, level-1, scaled(window, 2)); err != nil {
		return err
	}
	b.tile.halve(&b.input, b.kind)
	b.keep(s, level)
	return nil
}
