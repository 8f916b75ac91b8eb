package lights

import (
	"image"
	"math"
	"slices"

	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/spatial"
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

// clusters cut what a camera sees into cells, and list the lamps that reach each.
type clusters struct {
	camera camera.Camera
	// shadows names the maps that the lamps have.
	shadows string
	// cells counts the columns and the rows.
	cells image.Point
	// grid's offsets count from the start of words, until the table is uploaded.
	grid grid
	// words hold the lamps and their shadow maps, where each cell's list starts, and the lists.
	words []uint32

	near []nearLamp
	runs []cellRun
}

// grid finds the cell of a point. Its slice is log2 of its depth along ahead plus shift, times scale, plus bias.
type grid struct {
	ahead mgl32.Vec3
	shift float32
	// cells counts the columns, the rows and the slices.
	cells       mgl32.Vec3
	scale, bias float32
	// lamps is where the view's part of the table starts, in vectors, and starts where its cells' starts are, in words.
	lamps, starts uint32
	_             uint32
}

// nearLamp is a lamp's sphere along the camera's right, up and front.
type nearLamp struct {
	center mgl64.Vec3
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

func (c *clusters) aim(v *views.RenderView) {
	count := func(pixels int) int { return min(1+pixels/cellPixels, mostCells) }
	c.camera, c.shadows, c.cells = v.Camera, v.Step.Shadows, image.Pt(count(v.Viewport.Dx()), count(v.Viewport.Dy()))
}

func (c *clusters) fill(l *Lights) {
	c.addLamps(l)
	c.slice()
	for c.findRuns() > mostEntries && c.cells != image.Pt(1, 1) {
		c.cells = c.cells.Add(image.Pt(1, 1)).Div(2)
	}
	c.addLists()
}

func (c *clusters) addLamps(all *Lights) {
	frustum := c.camera.Frustum()
	c.words, c.near = c.words[:0], c.near[:0]
	for i := range all.Lamps {
		l := &all.Lamps[i]
		if !l.Reaches(&frustum) {
			continue
		}
		local, first := c.camera.ToLocal(l.center), len(c.words)
		c.near = append(c.near, nearLamp{mgl64.Vec3{local[0], local[1], -local[2]}, l.radius, uint32(first / resources.VectorWords)})
		c.words = append(c.words, arrays.Words(&l.record)...)
		firstMap, count := len(c.words)/resources.VectorWords, 0
		if all.LampMaps != nil && l.Shadows {
			c.words, count = all.LampMaps(c.words, c.shadows, i)
		}
		record := &arrays.Cast[lampRecord](c.words[first:])[0]
		if record.fromEye = affine.Narrow(l.Position.Sub(c.camera.Position)); count == 1 {
			record.maps = float32(firstMap)
		} else if count > 1 {
			record.maps = -float32(firstMap)
		}
	}
}

// slice spreads all the slices but the last over the lamps' depths, each a constant
// times as far as the one before. The first also holds all that is nearer.
func (c *clusters) slice() {
	const mostRatio = 1000
	nearest, farthest := math.Inf(1), math.Inf(-1)
	for _, l := range c.near {
		nearest, farthest = min(nearest, l.center[2]-l.radius), max(farthest, l.center[2]+l.radius)
	}
	c.grid = grid{ahead: affine.Narrow(c.camera.Back.Mul(-1))}
	shift := 0.0
	if nearest = max(nearest, c.camera.Near); c.camera.Orthographic {
		shift = farthest - 2*nearest
	} else {
		nearest = max(nearest, farthest/mostRatio)
	}
	if span := math.Log2((farthest + shift) / (nearest + shift)); nearest < farthest && span > 1e-3 {
		scale := (depthSlices - 1.01) / span
		c.grid.shift, c.grid.scale, c.grid.bias = float32(shift), float32(scale), float32(-scale*math.Log2(nearest+shift))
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
		depth := l.center[2]
		for s := range depthSlices {
			from, to := max(starts[s], depth-l.radius, c.camera.Near), min(ends[s], depth+l.radius)
			if from > to {
				continue
			}
			gap := max(from-depth, depth-to, 0)
			if r := c.cellsOf(l.center, math.Sqrt(max(l.radius*l.radius-gap*gap, 0)), from, to); !r.Empty() {
				c.runs, entries = append(c.runs, cellRun{r, s, l.at}), entries+r.Dx()*r.Dy()
			}
		}
	}
	return entries
}

func (c *clusters) depthOf(slice float64) float64 {
	switch u := &c.grid; {
	case slice < 0:
		return math.Inf(-1)
	case slice > depthSlices || u.scale == 0:
		return math.Inf(1)
	default:
		return math.Exp2((slice-float64(u.bias))/float64(u.scale)) - float64(u.shift)
	}
}

// cellsOf returns the cells, counted from the bottom left, of a box between two depths.
func (c *clusters) cellsOf(center mgl64.Vec3, radius, from, to float64) image.Rectangle {
	view := &c.camera
	if view.Orthographic {
		from, to = 1, 1
	}
	span := func(at, shift, half float64, cells int) (lo, hi int) {
		cell := func(x float64) float64 { return ((x-shift)/half + 1) / 2 * float64(cells) }
		low, high := cell(min((at-radius)/from, (at-radius)/to)), cell(max((at+radius)/from, (at+radius)/to))
		return int(mgl64.Clamp(low, 0, float64(cells))), int(mgl64.Clamp(high+1, 0, float64(cells)))
	}
	var r image.Rectangle
	r.Min.X, r.Max.X = span(center[0], view.ShiftX, view.HalfWidth, c.cells.X)
	r.Min.Y, r.Max.Y = span(center[1], view.ShiftY, view.HalfHeight, c.cells.Y)
	return r
}

// addLists is a counting sort, which keeps each list in the order of the lamps.
func (c *clusters) addLists() {
	first, cells := len(c.words), c.cells.X*c.cells.Y*depthSlices
	c.grid.starts, c.grid.cells = uint32(first), mgl32.Vec3{float32(c.cells.X), float32(c.cells.Y), depthSlices}
	c.words = arrays.Resized(c.words, first+cells+1)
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
	c.words = arrays.Resized(c.words, (first+int(end)+resources.VectorWords-1)&^(resources.VectorWords-1))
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

// faintest is the lux at which a lamp with no range ends.
const faintest = 1e-3

// Lamp is a point or spot light in the world.
type Lamp struct {
	Position, Back mgl64.Vec3
	// Outer is the cone's angle, and π for a point light.
	Range, Outer float64
	Shadows      bool
	// Bulb is the radius of what glows.
	Bulb float64

	// record lacks what depends on the camera.
	record lampRecord
	// center and radius are of a sphere that holds all that it lights.
	center mgl64.Vec3
	radius float64
}

// lampRecord is a lamp in the frame's table.
type lampRecord struct {
	fromEye mgl32.Vec3
	// fade is 1 over the square of its range.
	fade    float32
	candela mgl32.Vec3
	// maps is where its shadow maps are in the table, or 0. It is negative if there are six.
	maps float32
	// The dot product of cone with the direction to the lamp, plus spill, goes from 0 at the cone's
	// edge to 1 in its core.
	cone  mgl32.Vec3
	spill float32
}

func (l *Lights) gatherLamps() {
	l.Lamps, l.anyLamps, l.anySpots, l.LampsCast, l.LampsSoften = l.Lamps[:0], false, false, false, false
	for e, p := range l.points.Shown(l.tree) {
		l.addLamp(e, components.SpotLight{Color: p.Color, Candela: p.Candela, Range: p.Range, Shadows: p.Shadows, Radius: p.Radius, Outer: math.Pi})
	}
	for e, s := range l.spots.Shown(l.tree) {
		if s.Inner >= 0 && s.Inner <= s.Outer && s.Outer > 0 && s.Outer <= math.Pi/2+1e-6 {
			l.addLamp(e, *s)
			l.anySpots = true
		} else {
			l.report.Problem(e, "the light %s needs 0 ≤ Inner ≤ Outer ≤ π/2 radians, not %g and %g", l.tree.Describe(e), s.Inner, s.Outer)
		}
	}
}

func (l *Lights) addLamp(e ecs.Entity, light components.SpotLight) {
	if !(light.Radius >= 0 && light.Radius < spatial.MaxRadius) {
		l.report.Problem(e, "the light %s needs a finite Radius of 0 or more, not %g", l.tree.Describe(e), light.Radius)
		return
	}
	world := l.tree.World(e)
	lamp := Lamp{Position: world.Column(3), Range: light.Range, Outer: light.Outer, Shadows: light.Shadows, Bulb: light.Radius}
	r := &lamp.record
	r.candela, r.spill = shader.RGB(light.Color).Mul(light.Candela), 1
	if lamp.Range == 0 || math.IsInf(lamp.Range, 1) {
		lamp.Range = math.Sqrt(float64(max(r.candela[0], r.candela[1], r.candela[2], 0)) / faintest)
	}
	r.fade, lamp.center, lamp.radius = float32(1/(lamp.Range*lamp.Range)), lamp.Position, lamp.Range
	if lamp.Outer < math.Pi {
		lamp.setCone(world.Column(2).Normalize(), light.Inner)
	}
	if !shader.Finite(r.candela.Add(r.cone)) || !(lamp.Range >= 0 && lamp.Range < spatial.MaxRadius) {
		l.report.Problem(e, "the light %s has no direction, a negative Range, or a strength that is not finite", l.tree.Describe(e))
		return
	}
	l.LampsSoften = l.LampsSoften || lamp.Shadows && lamp.Bulb > 0
	if l.anyLamps, l.LampsCast = true, l.LampsCast || lamp.Shadows; lamp.Range > 0 {
		l.Lamps = append(l.Lamps, lamp)
	}
}

// setCone confines the lamp to a cone, which fades as glTF's does.
func (l *Lamp) setCone(back mgl64.Vec3, inner float64) {
	sin, cos := math.Sincos(l.Outer)
	steepness := 1 / max(math.Cos(inner)-cos, min(1e-3, (1-cos)/4), 1e-6)
	l.Back, l.record.cone, l.record.spill = back, affine.Narrow(back.Mul(steepness)), float32(-cos*steepness)
	ahead := l.Range * cos
	if l.radius = l.Range * sin; l.Outer < math.Pi/4 {
		ahead = l.Range / (2 * cos)
		l.radius = ahead
	}
	l.center = l.Position.Sub(back.Mul(ahead))
}

// Reaches reports whether the lamp may light anything in a frustum.
func (l *Lamp) Reaches(f *spatial.Frustum) bool {
	sphere, _ := spatial.Enclose(l.center[0], l.center[1], l.center[2], l.radius)
	return f.Touches(&sphere)
}
