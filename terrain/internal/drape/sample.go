package drape

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"math"
	"sync"
	"time"

	"github.com/diorama3d/diorama/terrain/geo"
	"github.com/diorama3d/diorama/terrain/internal/heightfield"
	"github.com/go-gl/mathgl/mgl64"
	lru "github.com/hashicorp/golang-lru/v2"
)

// Highest is the most metres above or below zero that a terrain may reach, as drawn.
const Highest = 1e9

const (
	// keptCells take about 8 MiB. Scattered places would each hold a whole block without them.
	keptCells = 1 << 14
	// mostRequests wait at a time, and mostReaders of them read.
	mostRequests, mostReaders = 1024, 4
	// A read is given up after patience, and one that failed is not tried again for rest.
	patience, rest = time.Minute, time.Second
)

// Heights samples a source of elevation. Any goroutine may use it.
type Heights struct {
	raster[float32]
	bound      func(image.Rectangle) (low, high float32)
	exaggerate float64

	// cells are the small patches that height queries ask for, which load in the background.
	cells   *lru.Cache[heightfield.Region, *heightfield.Patch]
	readers chan struct{}
	// mu guards requested.
	mu        sync.Mutex
	requested map[heightfield.Region]bool
}

// Heights lays a source over the terrain. Bound holds the heights of a window of level 0.
func (a *Atlas) Heights(g geo.Grid, read Reader[float32], bound func(image.Rectangle) (low, high float32), exaggerate float64) *Heights {
	checked := func(ctx context.Context, level int, window image.Rectangle, into []float32) error {
		if err := read(ctx, level, window, into); err != nil {
			return err
		}
		for _, h := range into {
			if !(math.Abs(float64(h))*exaggerate <= Highest) {
				return fmt.Errorf("it has a height of %g m", h)
			}
		}
		return nil
	}
	h := &Heights{raster: newRaster(a.place(g), checked), bound: bound, exaggerate: exaggerate}
	h.cells, _ = lru.New[heightfield.Region, *heightfield.Patch](keptCells) // Only a size under 1 fails.
	h.readers, h.requested = make(chan struct{}, mostReaders), map[heightfield.Region]bool{}
	return h
}

// Patch samples a region. Once ctx has ended, it succeeds only from what is in memory.
// Beyond the source, a flat terrain goes on as at its edge, and a planet is at zero.
func (h *Heights) Patch(ctx context.Context, r heightfield.Region) (*heightfield.Patch, error) {
	p, c, i := heightfield.NewPatch(r), h.cursor(ctx, r.Level), 0
	for y := r.Y - heightfield.Border; y <= r.Y+r.Cells+heightfield.Border && c.err == nil; y++ {
		for x := r.X - heightfield.Border; x <= r.X+r.Cells+heightfield.Border; x, i = x+1, i+1 {
			if at, ok := h.pixel(r, x, y); ok && (!h.Planet() || h.covers(at)) {
				s, w := c.around(at)
				p.Heights[i] = float32((w[0]*float64(s[0]) + w[1]*float64(s[1]) + w[2]*float64(s[2]) + w[3]*float64(s[3])) * h.exaggerate)
			}
		}
	}
	if c.err != nil {
		return nil, fmt.Errorf("elevation: %w", c.err)
	}
	return p, nil
}

// Bound fills in a patch's Reach.
func (h *Heights) Bound(p *heightfield.Patch) {
	for q := 0; q < len(p.Reach) && p.Level < h.Sampled; q++ {
		p.Reach[q] = h.reach(p.Quadrant(q))
	}
}

func (h *Heights) reach(r heightfield.Region) heightfield.Range {
	all := heightfield.Nothing
	from, to := mgl64.Vec2{math.Inf(1), math.Inf(1)}, mgl64.Vec2{math.Inf(-1), math.Inf(-1)}
	// A flat terrain's corners bound it, and a planet's outline is curved.
	step := r.Cells + 2*heightfield.Border
	if h.Planet() {
		step = heightfield.Stride
	}
	for y := r.Y - heightfield.Border; y <= r.Y+r.Cells+heightfield.Border; y += step {
		for x := r.X - heightfield.Border; x <= r.X+r.Cells+heightfield.Border; x += step {
			at, ok := h.pixel(r, x, y)
			if h.Planet() && (!ok || !h.covers(at)) {
				all = heightfield.Range{}
			}
			if ok {
				from, to = mgl64.Vec2{min(from[0], at[0]), min(from[1], at[1])}, mgl64.Vec2{max(to[0], at[0]), max(to[1], at[1])}
			}
		}
	}
	margin, size := float64(int(2)<<h.levelFor(r.Level)), mgl64.Vec2{float64(h.grid.Width), float64(h.grid.Height)}
	if h.Planet() && !(to[0] > -margin && to[1] > -margin && from[0] < size[0]+margin && from[1] < size[1]+margin) {
		return all
	}
	var window [4]int
	for axis := range 2 {
		window[axis], window[2+axis] = int(mgl64.Clamp(from[axis]-margin, 0, size[axis]-1)), int(mgl64.Clamp(to[axis]+margin, 0, size[axis]-1))+1
	}
	if h.wraps && (window[0] == 0 || window[2] == h.grid.Width) {
		window[0], window[2] = 0, h.grid.Width
	}
	low, high := h.bound(image.Rect(window[0], window[1], window[2], window[3]))
	return all.Union(heightfield.Range{Low: float32(float64(low) * h.exaggerate), High: float32(float64(high) * h.exaggerate)})
}

// Cell is like Patch for one cell of a mesh, and keeps what it returns.
func (h *Heights) Cell(ctx context.Context, r heightfield.Region) (*heightfield.Patch, error) {
	if p, ok := h.cells.Get(r); ok {
		return p, nil
	}
	p, err := h.Patch(ctx, r)
	if err == nil {
		h.cells.Add(r, p)
	}
	return p, err
}

// Request has a cell loaded, unless too many are waiting. It returns at once.
func (h *Heights) Request(r heightfield.Region) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.requested[r] || len(h.requested) >= mostRequests {
		return
	}
	h.requested[r] = true
	go func() {
		forget := func() {
			h.mu.Lock()
			defer h.mu.Unlock()
			delete(h.requested, r)
		}
		if h.load(r) != nil {
			time.AfterFunc(rest, forget) // The frames report a source that fails.
			return
		}
		forget()
	}()
}

func (h *Heights) load(r heightfield.Region) error {
	h.readers <- struct{}{}
	defer func() { <-h.readers }()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, err := h.Cell(ctx, r)
	return err
}

// Picture samples a source of imagery. Any goroutine may use it.
type Picture struct{ raster[color.NRGBA] }

// Picture lays a source over the terrain.
func (a *Atlas) Picture(g geo.Grid, read Reader[color.NRGBA]) *Picture {
	return &Picture{newRaster(a.place(g), read)}
}

// Append adds a region's samples and its border's, by rows, as sRGB bytes multiplied by
// their alpha. Beyond the source they are clear.
func (p *Picture) Append(ctx context.Context, to []byte, r heightfield.Region) ([]byte, error) {
	c, last := p.cursor(ctx, r.Level), p.Last(r.Level)
	for y := r.Y - heightfield.Border; y <= r.Y+r.Cells+heightfield.Border && c.err == nil; y++ {
		for x := r.X - heightfield.Border; x <= r.X+r.Cells+heightfield.Border; x++ {
			column, row := x, y
			if !p.Planet() {
				// The filter must not fade a picture that ends where the ground does.
				column, row = min(max(x, 0), int(last.X())), min(max(y, 0), int(last.Y()))
			}
			var sum [4]float64
			if at, ok := p.pixel(r, column, row); ok && p.covers(at) {
				pixels, weights := c.around(at)
				for i, s := range pixels {
					w := weights[i] * float64(s.A) / 255
					sum = [4]float64{sum[0] + w*float64(s.R), sum[1] + w*float64(s.G), sum[2] + w*float64(s.B), sum[3] + w*255}
				}
			}
			to = append(to, byte(sum[0]+0.5), byte(sum[1]+0.5), byte(sum[2]+0.5), byte(sum[3]+0.5))
		}
	}
	return to, c.err
}
