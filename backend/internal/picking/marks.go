package picking

import (
	"math"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/bvh"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl64"
)

// mark is a line or a point near the pointer.
type mark struct {
	shown
	// offset is from the pointer to its middle, and gap how far its rim is, in pixels.
	offset         mgl64.Vec2
	gap, thickness float64
	// ahead is its distance beyond the near plane, along the camera's axis, and pixel the size of one there.
	ahead, pixel float64
	// hidden is valid once tested is true.
	hidden, tested bool
}

// marks is the search for lines and points.
type marks struct {
	// thickest is zero if the scene had none in that frame.
	thickest float64
	frame    uint64

	// camera sees only the square around the pointer, in which each metre at a depth of one is scale pixels.
	camera camera.Camera
	scale  mgl64.Vec2
	lens   bvh.Lens
	grid   grid
	found  []mark
	// choosing says that rays are looking for what hides them.
	choosing bool

	culler              spatial.Culler
	entities, instances []uint32
}

// thickness returns how wide a drawable's lines or points are, or zero if it has none.
func thickness(d *rendertree.Drawable) float64 {
	const most = 1 << 14
	switch {
	case d.Users() == 0 || !d.Bounds.Solid || d.Mesh.Topology == asset.Triangles:
		return 0
	case d.Material.Thickness > 1:
		return min(float64(d.Material.Thickness), most)
	}
	return 1
}

// markNear returns the line or point that a pick takes, if any.
func (p *Picker) markNear(window string, x, y float64) (shown, bool) {
	m, tree := &p.marks, p.scene.Tree
	if !(p.rules.Radius > 0) {
		return shown{}, false
	}
	if frame := p.scene.Assets.FrameNumber; frame != m.frame {
		m.frame, m.thickest = frame, 0
		for i := range tree.Drawables {
			m.thickest = max(m.thickest, thickness(&tree.Drawables[i]))
		}
	}
	if m.found = m.found[:0]; m.thickest == 0 {
		return shown{}, false
	}
	for v := range p.viewsAt(window, x, y) {
		if v.Step.Action == plan.ClearAll {
			m.found = m.found[:0]
		} else if v.Step.Action.Draws() && !v.Idle {
			p.gather(v, x, y)
		}
	}
	return p.choose(window, mgl64.Vec2{x, y})
}

// gather adds a view's marks near a point.
func (p *Picker) gather(v *views.RenderView, x, y float64) {
	m, tree, c, whole := &p.marks, p.scene.Tree, p.scene.Cameras.At(v, x, y), p.pixelsOf(v)
	p.start(p.rayThrough(&c, v, x, y), v)
	// A thickness is in the pixels of the view's target.
	zoom := float64(whole.Dy()) / float64(v.FullViewport.Dy())
	reach := p.rules.Radius + zoom*m.thickest/2
	m.scale = mgl64.Vec2{float64(whole.Dx()) / (2 * c.HalfWidth), -float64(whole.Dy()) / (2 * c.HalfHeight)}
	c.ShiftX += (x - float64(whole.Min.X+whole.Max.X)/2) / m.scale[0]
	c.ShiftY += (y - float64(whole.Min.Y+whole.Max.Y)/2) / m.scale[1]
	c.HalfWidth, c.HalfHeight = reach/m.scale[0], -reach/m.scale[1]
	m.camera = c
	frustum := c.Frustum()
	m.entities = m.culler.Cull(&tree.Index, frustum, tree.Pool, m.entities[:0])
	for _, i := range m.entities {
		d := tree.Drawable(i)
		if thickness(d) == 0 || !p.wants(i) {
			continue
		}
		if _, visible := stateIn(v, d.Material); !visible {
			continue
		}
		m.grid.reset(zoom*thickness(d)/2, p.rules.Radius)
		if in := tree.Instances(i); in == nil {
			p.searchObject(rendertree.EntityObject(i))
		} else {
			m.instances = m.culler.Cull(&in.Index, frustum, tree.Pool, m.instances[:0])
			for _, n := range m.instances {
				p.searchObject(rendertree.Object{Entity: i, Instance: n})
			}
		}
		for spot := range m.grid.all() {
			m.found = append(m.found, p.markOf(i, spot))
		}
	}
}

func (p *Picker) searchObject(o rendertree.Object) {
	m, c, t := &p.marks, &p.marks.camera, p.aim(o)
	if t.collider.Boxed || t.collider.Topology == asset.Triangles {
		return
	}
	// The ray starts on the near plane, under the pointer, so these are measured from there.
	z, w := t.world.Along(c.Back.Mul(-1), p.ray.Origin), mgl64.Vec4{3: 1}
	x, y := t.world.Along(c.Right, p.ray.Origin), t.world.Along(c.Up, p.ray.Origin)
	if !c.Orthographic {
		x, y, w = x.Sub(z.Mul(c.ShiftX)), y.Sub(z.Mul(c.ShiftY)), z.Add(mgl64.Vec4{3: c.Near})
	}
	m.lens = bvh.Lens{X: x.Mul(m.scale[0]), Y: y.Mul(m.scale[1]), Z: z, W: w, Far: c.Far - c.Near, Radius: m.grid.reach}
	t.collider.Search(&m.lens, (*finder)(p))
}

// finder puts the target's spots in the grid.
type finder Picker

// Wants is part of [bvh.Finder].
func (f *finder) Wants(low, high mgl64.Vec2, depth float64) bool {
	return f.marks.grid.wants(low, high, depth)
}

// Take is part of [bvh.Finder].
func (f *finder) Take(at bvh.Spot) {
	p, t := (*Picker)(f), &f.target
	s := spot{Spot: at, instance: t.number}
	if !p.marks.grid.improves(&s) {
		return
	}
	var local mgl64.Vec3
	weights := mgl64.Vec3{1 - at.Share, at.Share}
	for corner, weight := range weights[:t.collider.Corners()] {
		for axis, value := range t.collider.Positions[t.collider.Vertex(at.Index, corner)] {
			local[axis] += weight * float64(value)
		}
	}
	s.point[0], s.point[1], s.point[2] = t.world.Apply(local.Elem())
	if !p.cutsOut(at.Index, weights) && p.keeps(s.point) {
		p.marks.grid.add(&s)
	}
}

func (p *Picker) markOf(entity uint32, s *spot) mark {
	c, tree := &p.marks.camera, p.scene.Tree
	m := mark{offset: mgl64.Vec2{s.X, s.Y}, thickness: 2 * p.marks.grid.half, ahead: s.Depth, pixel: -1 / p.marks.scale[1]}
	hit := arbiter.Hit{
		Entity: tree.Entity(entity), Instance: s.instance, Triangle: -1, Topology: tree.Drawable(entity).Mesh.Topology, Index: s.Index,
		Point: s.point, Normal: c.Back, Distance: s.Depth,
	}
	if toEye := c.Position.Sub(s.point); !c.Orthographic {
		hit.Normal, hit.Distance, m.pixel = toEye.Normalize(), toEye.Len()*s.Depth/(s.Depth+c.Near), m.pixel*(s.Depth+c.Near)
	}
	m.shown, m.gap = shown{hit, p.view, c.DepthAt(s.Depth)}, math.Max(m.offset.Len()-m.thickness/2, 0)
	return m
}
