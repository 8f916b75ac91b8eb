package transparency

import (
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/plan"
)

// mostLoose is the most vertices of lines or points that are worth drawing for each layer.
const mostLoose = 1 << 16

// traits are what a mesh and a material say of an object's layers.
type traits struct {
	// peels says that it can be drawn layer by layer, and layers is how many it has at most.
	peels  bool
	layers int
	// knotted says that it may be out of order by itself. Sprites are in order among themselves, or too thin to matter.
	knotted, sprite bool
	// glass reads what is behind it, so being sorted is not enough. Biased says that it has a depth bias of its own.
	ground, glass, biased bool
	// passes is zero unless its overlap can be worked out. Culled says that they all drop back faces.
	passes int
	culled bool
}

func (t *tangle) traitsOf(v *views.RenderView, item *culling.Item) traits {
	d := v.Drawable(item)
	m := d.Material
	if m.Shading == asset.ShadowOnly {
		return traits{ground: true}
	}
	if t.assets.HasEffects(m) || t.assets.Mentions(m, "frag_depth") || d.Mesh.Topology != asset.Triangles && max(int(d.Mesh.Vertices.Count), len(d.Mesh.Pages)*resources.PageSize) > mostLoose {
		return traits{}
	}
	own := traits{peels: true, culled: true, glass: m.Traits.Glass && v.Behind != nil}
	for _, s := range m.Passes(v.Step, shader.ForMeshes) {
		if !views.TestsDepth(&s) || s.DepthWrite == asset.On && !own.glass {
			return traits{}
		}
		own.layers, own.culled = own.layers+1, own.culled && s.Cull == asset.CullBack
		own.knotted, own.biased = own.knotted || s.Cull == asset.CullNone && !m.DoubleSided, own.biased || s.DepthBias != 0
	}
	flat, rigid := isFlat(d.Mesh), item.Kind.Pose() == 0 && !t.assets.MovesVertices(m)
	// Caps add layers, and are drawn after both sides of the surface.
	cut := item.Kind&culling.Cut != 0
	switch convex := flat && rigid || t.assets.Convex(d.Mesh, m, item.Kind.Pose() != 0); {
	case d.Mesh.Topology != asset.Triangles:
		own.layers, own.sprite, own.knotted = plan.MaxBlendLayers, true, false
	case !convex || cut && d.Mesh.Room != nil:
		if rigid && !cut && m.Billboard == 0 && len(d.Mesh.Geometry.Positions) > 0 {
			own.passes = own.layers
		}
		own.layers, own.knotted = own.layers*int(d.Mesh.Vertices.Count/3), true
	case flat:
		own.sprite, own.knotted = m.Billboard != 0, false
	case own.knotted || m.DoubleSided:
		own.layers, own.knotted = 2*own.layers, own.knotted || cut
	}
	return own
}

func isFlat(m *resources.Mesh) bool {
	half := m.Bounds.Half
	return float64(min(half[0], half[1], half[2])) <= views.Flatness*m.Bounds.Radius
}
