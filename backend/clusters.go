package backend

import (
	"image"
	"math"
	"slices"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/shader"
	"github.com/diorama3d/diorama/jobs"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// A cell is about cellPixels a side, unless that makes more than mostCells across.
	cellPixels, mostCells = 24, 96
	depthSlices           = 16
	// mostEntries is the length of all the lists at which cells are made larger.
	mostEntries = 1 << 21
)

// clusters cut what an eye sees into cells, and list the lamps that reach each.
type clusters struct {
	eye     eye
	shadows *shadowMaps
	// cells counts the columns and the rows.
	cells image.Point
	// uniform's places count from the start of words.
	uniform shader.Clusters
	// words hold the lamps and their shadow maps, where each cell's list starts, and the lists.
	words []uint32

	near []nearLamp
	runs []cellRun
	job  func(*jobs.Context) error
}

// nearLamp is a lamp's sphere along the eye's right, up and front.
type nearLamp struct {
	middle mgl64.Vec3
	radius float64
	// at is its place in the words, in vectors.
	at uint32
}

// cellRun is the cells of one slice that a lamp reaches.
type cellRun struct {
	image.Rectangle
	slice int
	at    uint32
}

// clustersFor returns nil if the framing has no eye, or the scene no lamps.
func (b *Backend) clustersFor(f *framing) *clusters {
	if !f.seen || !b.lights.scene.Lamps || f.viewport.Empty() {
		return nil
	}
	if i := slices.IndexFunc(b.clusters, func(c *clusters) bool { return c.eye == f.eye && c.shadows == f.shadows }); i >= 0 {
		return b.clusters[i]
	}
	c := next(&b.clusters, b.newClusters)
	count := func(pixels int) int { return min(1+pixels/cellPixels, mostCells) }
	c.eye, c.shadows, c.cells = f.eye, f.shadows, image.Pt(count(f.viewport.Dx()), count(f.viewport.Dy()))
	return c
}

func (b *Backend) newClusters() *clusters {
	c := &clusters{}
	c.job = func(*jobs.Context) error {
		c.addLamps(b.lights.lamps)
		c.slice()
		for c.findRuns() > mostEntries && c.cells != image.Pt(1, 1) {
			c.cells = c.cells.Add(image.Pt(1, 1)).Div(2)
		}
		c.addLists()
		return nil
	}
	return c
}

func (c *clusters) addLamps(lamps []lamp) {
	e, frustum := &c.eye, c.eye.frustum()
	c.words, c.near = c.words[:0], c.near[:0]
	for i := range lamps {
		l := &lamps[i]
		if !l.reaches(&frustum) {
			continue
		}
		offset, at := l.middle.Sub(e.position), len(c.words)/vectorWords
		c.near = append(c.near, nearLamp{mgl64.Vec3{offset.Dot(e.right), offset.Dot(e.up), -offset.Dot(e.back)}, l.radius, uint32(at)})
		record, maps := l.Lamp, c.shadows.ofLamp(i)
		if record.FromEye = affine.Narrow(l.position.Sub(e.position)); len(maps) > 0 {
			if record.Map = float32(at + len(wordsAt(&record))/vectorWords); len(maps) > 1 {
				record.Map = -record.Map
			}
		}
		c.words = append(c.words, wordsAt(&record)...)
		for n := range maps {
			c.words = append(c.words, wordsAt(&maps[n].record)...)
		}
	}
}

// slice spreads all the slices but the last over the lamps' depths, each a constant
// times as far as the one before. The first also holds all that is nearer.
func (c *clusters) slice() {
	const mostRatio = 1000
	nearest, farthest := math.Inf(1), math.Inf(-1)
	for _, l := range c.near {
		nearest, farthest = min(nearest, l.middle[2]-l.radius), max(farthest, l.middle[2]+l.radius)
	}
	c.uniform = shader.Clusters{Ahead: affine.Narrow(c.eye.back.Mul(-1))}
	shift := 0.0
	if nearest = max(nearest, c.eye.near); c.eye.orthographic {
		shift = farthest - 2*nearest
	} else {
		nearest = max(nearest, farthest/mostRatio)
	}
	if span := math.Log2((farthest + shift) / (nearest + shift)); nearest < farthest && span > 1e-3 {
		scale := (depthSlices - 1.01) / span
		c.uniform.Shift, c.uniform.Scale, c.uniform.Bias = float32(shift), float32(scale), float32(-scale*math.Log2(nearest+shift))
	}
}

// findRuns returns the number of cells reached, summed over the lamps.
func (c *clusters) findRuns() (entries int) {
	// Slices overlap by this share, since shaders find theirs with less precision.
	const overlap = 0.004
	var starts, ends [depthSlices]float64
	for s := range starts {
		starts[s], ends[s] = c.depthOf(float64(s)-overlap), c.depthOf(float64(s+1)+overlap)
	}
	c.runs = c.runs[:0]
	for _, l := range c.near {
		depth := l.middle[2]
		for s := range depthSlices {
			from, to := max(starts[s], depth-l.radius, c.eye.near), min(ends[s], depth+l.radius)
			if from > to {
				continue
			}
			gap := max(from-depth, depth-to, 0)
			if r := c.cellsOf(l.middle, math.Sqrt(max(l.radius*l.radius-gap*gap, 0)), from, to); !r.Empty() {
				c.runs, entries = append(c.runs, cellRun{r, s, l.at}), entries+r.Dx()*r.Dy()
			}
		}
	}
	return entries
}

func (c *clusters) depthOf(slice float64) float64 {
	switch u := &c.uniform; {
	case slice < 0:
		return math.Inf(-1)
	case slice > depthSlices || u.Scale == 0:
		return math.Inf(1)
	default:
		return math.Exp2((slice-float64(u.Bias))/float64(u.Scale)) - float64(u.Shift)
	}
}

// cellsOf returns the cells, counted from the bottom left, of a box between two depths.
func (c *clusters) cellsOf(middle mgl64.Vec3, radius, from, to float64) image.Rectangle {
	e := &c.eye
	if e.orthographic {
		from, to = 1, 1
	}
	span := func(at, shift, half float64, cells int) (lo, hi int) {
		cell := func(x float64) float64 { return ((x-shift)/half + 1) / 2 * float64(cells) }
		low, high := cell(min((at-radius)/from, (at-radius)/to)), cell(max((at+radius)/from, (at+radius)/to))
		return int(mgl64.Clamp(low, 0, float64(cells))), int(mgl64.Clamp(high+1, 0, float64(cells)))
	}
	var r image.Rectangle
	r.Min.X, r.Max.X = span(middle[0], e.shiftX, e.halfWidth, c.cells.X)
	r.Min.Y, r.Max.Y = span(middle[1], e.shiftY, e.halfHeight, c.cells.Y)
	return r
}

// addLists is a counting sort, which keeps each list in the order of the lamps.
func (c *clusters) addLists() {
	first, cells := len(c.words), c.cells.X*c.cells.Y*depthSlices
	c.uniform.Starts, c.uniform.Cells = uint32(first), mgl32.Vec3{float32(c.cells.X), float32(c.cells.Y), depthSlices}
	c.words = resized(c.words, first+cells+1)
	clear(c.words[first:])
	row := func(run *cellRun, y int) []uint32 {
		return c.words[first+c.cells.X*(y+c.cells.Y*run.slice):][run.Min.X:run.Max.X]
	}
	for i := range c.runs {
		for run, y := &c.runs[i], c.runs[i].Min.Y; y < run.Max.Y; y++ {
			for x, counts := 0, row(run, y); x < len(counts); x++ {
				counts[x]++
			}
		}
	}
	end := uint32(cells + 1)
	for i, count := range c.words[first:] {
		end += count
		c.words[first+i] = end
	}
	c.words = resized(c.words, (first+int(end)+vectorWords-1)&^(vectorWords-1))
	clear(c.words[first+int(end):])
	for i := range slices.Backward(c.runs) {
		for run, y := &c.runs[i], c.runs[i].Min.Y; y < run.Max.Y; y++ {
			for x, starts := 0, row(run, y); x < len(starts); x++ {
				starts[x]--
				c.words[first+int(starts[x])] = run.at
			}
		}
	}
}
