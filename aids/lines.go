package aids

import (
	"cmp"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Lines is strips of unlit lines, in one mesh whose vertices are the points.
type Lines struct {
	// Points are joined in order. One that is not finite ends a strip, and the next starts another.
	Points []mgl64.Vec3
	// Closed joins the last point of each strip to its first.
	Closed bool
	// Thickness is in pixels, up to 1,024. Zero means 2.
	Thickness float32
	// Dash and Gap are lengths along a strip, in the units of its points. A zero Dash means none,
	// and a zero Gap one as long as the Dash.
	Dash, Gap float32

	// Color is that of them all, or multiplies the points' Colors or the colours of their Scalars.
	// Zero means white. A ColorScale with no range takes that of the Scalars.
	Color      asset.Color
	Colors     []asset.Color
	Scalars    []float32
	ColorScale asset.ColorScale
}

func (l Lines) build(_ *ecs.World, d *drawing) error {
	const thickest = 1024
	p := paint{l.Color, l.Colors, l.Scalars, l.ColorScale}
	if err := cmp.Or(p.check(len(l.Points)), checkSize("Thickness", float64(l.Thickness), thickest),
		checkSize("Dash", float64(l.Dash), largest), checkSize("Gap", float64(l.Gap), largest)); err != nil {
		return err
	}
	o := p.material("lines", asset.Unlit, l.usable)
	if o.Thickness = cmp.Or(l.Thickness, 2); l.Dash > 0 || o.AlphaMode == asset.Blend {
		o.Strips = &asset.Strips{Dash: l.Dash, Gap: l.Gap}
	}
	_, origin := measure(l.Points)
	return d.shapeAt(origin, l.geometry(origin), o)
}

func (l *Lines) usable(point int) bool { return finite(&l.Points[point]) }

func (l *Lines) geometry(origin mgl64.Vec3) asset.Geometry {
	count := len(l.Points)
	g := asset.Geometry{Topology: asset.Lines, Positions: make([]mgl32.Vec3, count), Colors: l.Colors, Scalars: l.Scalars, Indices: make([]uint32, 0, 2*count)}
	filled := 0
	for first, end := range strips(count, l.usable) {
		// A break keeps its number, and lies on a point beside it so as not to widen the bounds.
		for ; filled < end; filled++ {
			g.Positions[filled] = narrow(l.Points[max(filled, first)].Sub(origin))
		}
		for point := uint32(first); point+1 < uint32(end); point++ {
			g.Indices = append(g.Indices, point, point+1)
		}
		if l.Closed && end-first > 2 {
			g.Indices = append(g.Indices, uint32(end-1), uint32(first))
		}
	}
	if len(g.Indices) == 0 {
		return asset.Geometry{Topology: asset.Lines}
	}
	for ; filled < count; filled++ {
		g.Positions[filled] = g.Positions[filled-1]
	}
	return g
}
