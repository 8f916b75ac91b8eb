package tiles

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/terrain/internal/heightfield"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// instance is surface.wgsl's TerrainQuad.
type instance struct {
	anchor mgl32.Vec3
	bits   uint32
	foot   mgl32.Vec2
	above  float32
	_      uint32
}

// gridMesh returns a quad's cells, in a ring of skirt. A position is a vertex's column and
// row, and its uv is the way out of the quad if it hangs from the edge.
func gridMesh(grid int) asset.Geometry {
	var m asset.Geometry
	side := uint32(grid + 3)
	for row := -1; row <= grid+1; row++ {
		for column := -1; column <= grid+1; column++ {
			x, y := min(max(column, 0), grid), min(max(row, 0), grid)
			if i := uint32(len(m.Positions)); column <= grid && row <= grid {
				m.Indices = append(m.Indices, i, i+side, i+side+1, i, i+side+1, i+1)
			}
			m.Positions = append(m.Positions, mgl32.Vec3{float32(x), float32(y), 0})
			m.UVs[0] = append(m.UVs[0], mgl32.Vec2{float32(column - x), float32(row - y)})
		}
	}
	return m
}

// list fills the instances with each view's leaves, nearest first.
func (g *ground) list() {
	g.instances, g.report.Level = g.instances[:0], 0
	for i := range g.viewers {
		v := &g.viewers[i]
		for j := range v.views {
			view := &v.views[j]
			view.first = len(g.instances)
			var behind *skyline
			if g.standsClear(v, view) {
				behind = &g.skyline
				behind.reset(v.origin)
			}
			for face := range g.roots {
				g.listFour(v, 4*((v.foot.Face+face)%len(g.roots)), 1<<j, behind)
			}
			view.count = len(g.instances) - view.first
		}
	}
	g.report.Quads = int32(len(g.instances))
}

func (g *ground) listFour(v *viewer, first int, view uint64, behind *skyline) {
	t := v.nodes[first].tile
	axes, side := heightfield.AxesOf(t.Face), t.side()
	from := v.cube.Sub(t.quads[0].first).Mul(1 / side)
	x, y, nearest := from.Dot(axes.Across), from.Dot(axes.Down), 0
	if x > 1 {
		nearest |= 1
	}
	if y > 1 {
		nearest |= 2
	}
	eye := v.origin
	if v.lowered > 0 {
		eye = eye.Add(g.Up(eye).Mul(v.lowered))
	}
	for step := range 4 {
		switch q, n := nearest^step, &v.nodes[first+(nearest^step)]; {
		case n.seen&view == 0:
		case n.children != 0:
			g.listFour(v, int(n.children), view, behind)
		case behind == nil || !behind.hides(&n.quad().drawn):
			g.report.Level = max(g.report.Level, int32(t.Level))
			g.instances = append(g.instances, instance{
				anchor: affine.Narrow(t.anchor.Sub(eye)),
				bits:   uint32(t.slot) | uint32(q)<<16 | uint32(n.forced)<<18,
				foot:   mgl32.Vec2{float32(x - float64(q&1)), float32(y - float64(q>>1))},
				above:  float32(max(v.above/side, math.Abs(from.Dot(axes.Out))*v.weight.Y())),
			})
		}
	}
}

// send writes the instances, if they have changed.
func (g *ground) send(f extension.Frame) error {
	data := arrays.Cast[byte](g.instances)
	if len(data) > g.quadBytes {
		grown, err := f.NewBuffer(2 * len(data))
		if err != nil {
			return err
		}
		if g.quads != 0 {
			f.Release(g.quads)
		}
		g.quads, g.quadBytes, g.resources["terrain_quads"] = grown, 2*len(data), grown
	}
	if len(data) > 0 && !slices.Equal(g.instances, g.sent) {
		f.WriteBuffer(g.quads, 0, data)
		g.sent = append(g.sent[:0], g.instances...)
	}
	return nil
}

// setParam leaves alone a value that stays, since boxing one allocates.
func setParam[T interface {
	asset.Vec3 | asset.Vec4 | asset.Mat4
	asset.Param
}](params asset.Params, name string, value T) {
	if old, ok := params[name].(T); !ok || old != value {
		params[name] = value
	}
}

// paramsFor returns the parameters of the frame's nth draw, with what both the ground and the sky need.
func (g *ground) paramsFor(n int, eye mgl64.Vec3) asset.Params {
	if n == len(g.params) {
		g.params = append(g.params, asset.Params{})
	}
	var axes asset.Mat4
	for i, value := range g.local.Mat3().Mat4() {
		axes[i] = float32(value)
	}
	setParam(g.params[n], "terrain_axes", axes)
	setParam(g.params[n], "terrain_eye", asset.Vec3(affine.Narrow(eye)))
	return g.params[n]
}

func (g *ground) draw(f extension.Frame) {
	n := 0
	for i := range g.viewers {
		v := &g.viewers[i]
		for j := range v.views {
			// Only a planet's colours depend on where the eye is, and changed parameters are bound afresh.
			view, eye := &v.views[j], v.origin
			if !g.Planet() || view.Shadow {
				eye = mgl64.Vec3{}
			}
			params := g.paramsFor(n, eye)
			setParam(params, "terrain_split", asset.Vec4{float32(v.weight.X()), float32(v.weight.Z()), float32(v.split)})
			f.Draw(extension.Draw{
				View: view.View, Mesh: g.mesh, First: view.first, Instances: view.count, Origin: v.origin,
				Params: params, Resources: g.resources,
			})
			n++
		}
	}
	if g.sky == 0 {
		return
	}
	for _, view := range f.Views(g.sky) {
		params := g.paramsFor(n, mgl64.TransformCoordinate(view.Viewer.Position, g.local))
		setParam(params, "terrain_split", asset.Vec4{})
		f.Draw(extension.Draw{View: view, Mesh: g.shell, Instances: 1, Params: params})
		n++
	}
}
