package outlines

import (
	"image"
	"math"

	"github.com/diorama3d/diorama/backend/internal/targets"
	"github.com/diorama3d/diorama/backend/internal/tiles"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/go-gl/mathgl/mgl32"
)

// These are the numbers of the bindings that band.wgsl leaves to each pass.
const (
	ownImage = 4 + iota
	sceneDepth
)

// clear empties the images, wherever a later pass may read them.
func (p *painter) clear(v *views.RenderView, s *sight) {
	first := len(p.rectangles)
	for run := range s.around.Runs(s.around.All(), true) {
		p.add(s.pixels(run))
	}
	p.draw(v, s, first, s.all.Size, mgl32.Vec2{}, vector(s.all.Size))
	p.use(v, s, clearing, s.all.Images.Target, bindings{})
}

// survey finds the tiles in which the mask has a border.
func (p *painter) survey(v *views.RenderView, s *sight) {
	first, corner := len(p.rectangles), s.viewport().Min
	for run := range s.near.Runs(s.near.All(), true) {
		p.add(run.Scaled(tileSide).Add(corner))
	}
	p.draw(v, s, first, s.grid(), vector(corner), vector(corner.Add(s.grid().Mul(tileSide))))
	p.use(v, s, surveying, s.tiles.Target, bindings{frame.Layout{1: frame.FloatTexture}, [6]frame.ID{1: s.mask.Results[0]}})
}

// addTiles adds each tile that is near an object, but for some holes, and returns the place of the first.
func (p *painter) addTiles(s *sight, holes []image.Rectangle) (first int) {
	first = len(p.rectangles)
	for run := range s.near.Runs(s.near.All(), true) {
		for x := run.X0; x < run.X1; x++ {
			p.addWithout(s.pixels(tiles.Rect{X0: x, Y0: run.Y0, X1: x + 1, Y1: run.Y1}), holes)
		}
	}
	return first
}

func (p *painter) addWithout(r image.Rectangle, holes []image.Rectangle) {
	if r.Empty() {
		return
	}
	for i, hole := range holes {
		if h := hole.Intersect(r); !h.Empty() {
			p.addWithout(image.Rect(r.Min.X, r.Min.Y, r.Max.X, h.Min.Y), holes[i+1:])
			p.addWithout(image.Rect(r.Min.X, h.Min.Y, h.Min.X, h.Max.Y), holes[i+1:])
			p.addWithout(image.Rect(h.Max.X, h.Min.Y, r.Max.X, h.Max.Y), holes[i+1:])
			p.addWithout(image.Rect(r.Min.X, h.Max.Y, r.Max.X, r.Max.Y), holes[i+1:])
			return
		}
	}
	p.add(r)
}

// band returns the bindings of band.wgsl, and a pass's own image.
func (p *painter) band(s *sight, kind frame.SlotKind, own frame.ID) bindings {
	return bindings{
		frame.Layout{1: frame.FloatTexture, frame.FloatTexture, frame.UintTexture, ownImage: kind},
		[6]frame.ID{1: s.mask.Results[0], s.tiles.Results[0], p.styles, ownImage: own},
	}
}

// seed marks the pixels of the mask's border. It draws nothing until [painter.compare] is called.
func (p *painter) seed(v *views.RenderView, s *sight) {
	const slackPixels = 2
	u, c := p.draw(v, s, p.addTiles(s, nil), s.all.Size, mgl32.Vec2{}, vector(s.all.Size)), &s.views[0].Viewer
	u.reach, u.tiles = 0, 1
	if metres := slackPixels / c.PixelsPerMetre(s.views[0].ViewerHeight); c.Orthographic {
		u.slack[1] = float32(metres / (c.Far - c.Near))
	} else {
		u.slack[0] = float32(metres)
	}
}

// compare gives the seeds the depth that may hide them. In a target with none, nothing does.
func (p *painter) compare(s *sight, scene *targets.Target) {
	b := p.band(s, frame.FragmentDepthTexture, s.mask.DepthImage)
	switch b.layout[sceneDepth], b.objects[sceneDepth] = frame.FragmentDepthTexture, scene.DepthImage; {
	case scene.DepthImage == 0:
		b.objects[sceneDepth] = s.mask.DepthImage
	case scene.Samples > 1:
		b.layout[sceneDepth] = frame.FragmentMultisampledDepth
	}
	p.use(s.seeding, s, seeding, s.ways[0].Images.Target, b)
}

// flood has each pixel learn from those that are a jump away. The later jumps add up to the rest.
func (p *painter) flood(v *views.RenderView, s *sight, jump, rest int) {
	u := p.draw(v, s, 0, s.all.Size, mgl32.Vec2{}, vector(s.all.Size))
	u.jump, u.reach, u.spare = int32(jump), float32(s.reach-rest), math.Sqrt2*float32(rest)
	v.Own.Slots, v.Own.Count = s.seeding.Own.Slots, s.seeding.Own.Count
	p.use(v, s, flooding, s.ways[0].Images.Target, p.band(s, frame.FloatTexture, s.ways[s.latest^1].Results[0]))
}

// canvas is the target that a sight is inked in.
type canvas struct {
	targets.Shape
	// whole is its size and source that of the sight's target. Its images start at corner.
	whole, source, corner image.Point
}

// toSight returns the place in a sight's images of a point of the whole canvas.
func (c *canvas) toSight(s *sight, at image.Point) mgl32.Vec2 {
	x, y := float64(at.X*c.source.X)/float64(c.whole.X), float64(at.Y*c.source.Y)/float64(c.whole.Y)
	return mgl32.Vec2{float32(x), float32(y)}.Sub(vector(s.views[0].Origin))
}

func (c *canvas) hole(s *sight, viewport plan.Rect) image.Rectangle {
	r := viewport.Pixels(c.whole.X, c.whole.Y)
	from, to := c.toSight(s, r.Min), c.toSight(s, r.Max)
	round := func(x float32) int { return int(math.Round(float64(x))) }
	return image.Rect(round(from[0]), round(from[1]), round(to[0]), round(to[1]))
}

// ink draws the outlines.
func (p *painter) ink(v *views.RenderView, s *sight, c canvas) {
	if c.Size.X == 0 || c.Size.Y == 0 {
		v.Viewport = image.Rectangle{}
		return
	}
	var holes []image.Rectangle
	for _, viewport := range s.holes {
		holes = append(holes, c.hole(s, viewport))
	}
	p.draw(v, s, p.addTiles(s, holes), c.Size, c.toSight(s, c.corner), c.toSight(s, c.corner.Add(c.Size)))
	p.use(v, s, inking, c.Target, p.band(s, frame.FloatTexture, s.ways[s.latest].Results[0]))
}
