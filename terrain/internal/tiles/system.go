package tiles

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/terrain/internal/heightfield"
	"github.com/go-gl/mathgl/mgl64"
)

// System draws a scene's terrains. The zero value is ready.
type System struct {
	grounds []*ground
}

// ground is one entity's terrain.
type ground struct {
	entity, sky ecs.Entity
	parameters  Parameters
	// broken says why it cannot be drawn at all.
	broken error
	*Description
	// floor is the radius of a ball that a planet's mesh surrounds at every level.
	floor float64
	// world is from the terrain's space to the world's, and local the reverse.
	world, local mgl64.Mat4

	cache
	roots []*tile
	// fresh became ready in this frame.
	fresh   []*tile
	viewers []viewer
	// detail is the share of Detail that the cache allows. While tight, it may not rise.
	// Casters is the share for ground that only casts shadows, which gives way first.
	detail, casters float64
	// splitForCasters says that the last choice wanted tiles for shadows alone.
	splitForCasters bool
	tight           bool

	producers       []producer
	records, quads  extension.Buffer
	quadBytes       int
	mesh, shell     extension.Mesh
	constants       asset.Params
	resources       extension.Resources
	params          []asset.Params
	instances, sent []instance
	skyline         skyline

	report, reported  Report
	failure, shortage string
}

// Run is the [extension.System].
func (s *System) Run(f extension.Frame) error {
	changes := extension.Changes[Marker](f)
	s.grounds = slices.DeleteFunc(s.grounds, func(g *ground) bool {
		gone := slices.Contains(changes.Removed, g.entity) || slices.Contains(changes.Entities, g.entity)
		if gone {
			g.close(f)
		}
		return gone
	})
	for i, e := range changes.Entities {
		g := &ground{entity: e, sky: changes.Values[i].Sky, detail: 1, casters: 1, report: Report{Entity: e}}
		if given := extension.Changes[Parameters](f); slices.Contains(given.Entities, e) {
			g.parameters = given.Values[slices.Index(given.Entities, e)]
		}
		g.broken = g.open(f)
		s.grounds = append(s.grounds, g)
	}
	for _, g := range s.grounds {
		if g.broken != nil {
			f.Problem(g.entity, fmt.Sprintf("the terrain cannot be drawn: %v", g.broken))
		} else if err := g.frame(f); err != nil {
			return err
		}
	}
	return nil
}

// open waits for the description and the roots, which the application has at hand.
func (g *ground) open(f extension.Frame) error {
	data, err := f.Fetch(Request{Entity: g.entity, Level: -1}.encode())
	if err != nil {
		return err
	}
	if g.Description, err = decodeDescription(data); err != nil {
		return err
	}
	fetch := func(_ context.Context, request []byte) ([]byte, error) { return f.Fetch(request) }
	heights := heightfield.Nothing
	for face := range g.Faces() {
		t := &tile{Region: g.Root(face)}
		if err := g.fill(f.Context(), fetch, t); err != nil {
			return err
		}
		for q := range t.quads {
			heights = heights.Union(g.DeepRange(t.patch, q))
		}
		g.roots = append(g.roots, t)
	}
	// A root's triangles are chords, under the sphere by up to this much.
	g.floor = max(0, (g.Radius+float64(max(heights.Low, g.Sea)))*math.Cos(math.Sqrt2/float64(g.Grid)))
	if err := g.allocate(f); err != nil {
		return err
	}
	for _, t := range g.roots {
		t.survey(&g.Layout, g.floor)
		g.assignSlot(t)
	}
	g.fresh, g.constants = slices.Clone(g.roots), g.uniforms()
	g.shortage = fmt.Sprintf("the terrain is drawn coarser, since its cache holds only %d tiles", len(g.slots))
	return nil
}

func (g *ground) close(f extension.Frame) {
	g.releaseAll()
	g.forget()
	handles := []extension.Handle{g.records, g.quads, g.mesh, g.shell}
	for _, p := range g.producers {
		handles = append(handles, p.texture)
	}
	for _, h := range handles {
		if h != extension.Buffer(0) && h != extension.Mesh(0) && h != extension.Texture(0) {
			f.Release(h)
		}
	}
}

func (g *ground) frame(f extension.Frame) error {
	views, placed := f.Views(g.entity), false
	g.world = f.WorldMatrix(g.entity)
	if g.local, placed = Invert(g.world); !placed {
		views = nil
	}
	if g.gather(views) {
		g.tight = false
	}
	g.retry(f)
	if f.Still() {
		g.settle(f)
	} else {
		g.advance(f)
	}
	g.produce(f)
	g.list()
	if err := g.send(f); err != nil {
		return err
	}
	if placed {
		g.draw(f)
	}
	g.reportProblems(f)
	g.count(&g.report)
	if g.report.Detail = g.detail; g.report != g.reported {
		g.reported = g.report
		f.Reply(appendFixed(nil, g.report))
	}
	return nil
}

// Invert returns the inverse of an entity's world matrix, at any scale, if it has one.
func Invert(world mgl64.Mat4) (local mgl64.Mat4, ok bool) {
	rows := world.Transpose()
	inverse := (*affine.Matrix)(rows[:]).Inverse()
	return inverse.Mat4(), inverse.Finite()
}

// advance does a window's share of the work, and waits for nothing.
func (g *ground) advance(f extension.Frame) {
	left := g.admit(f, g.TilesPerFrame)
	g.chooseUnder()
	if g.fit() || left {
		f.Redraw()
	}
	g.prefetch()
	g.forget()
	g.start(f)
}

// settle loads until every view has all that it wants and the cache allows.
func (g *ground) settle(f extension.Frame) {
	// In a full cache, a tile can change the viewer's height and so evict itself for ever.
	const mostRounds = 2000
	for round := 0; ; round++ {
		g.chooseUnder()
		if g.forget(); round == mostRounds || !g.fit() && !g.await(f) {
			return
		}
	}
}
