package gltf

import (
	"cmp"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl64"
)

func (w *writer) addCamera(n *model.Node, index whole) {
	if n.Camera == nil {
		return
	}
	c := *n.Camera
	if math.IsInf(c.Far, 1) {
		c.Far = 0
	}
	if c = c.WithDefaults(); c.Exposure != 0 {
		w.warn("the exposure of cameras is left out")
	}
	if c.Shift.Len() > 1e-9 || math.Abs(cmp.Or(c.PixelAspect, 1)-1) > 1e-9 {
		w.warn("glTF has only centred lenses and square pixels, so the Shift and PixelAspect of %s are left out", label("camera", n.Name))
	}
	if c.Orthographic && c.Near < 0 {
		w.warn("a camera cannot see behind itself, so %s starts at 0", label("camera", n.Name))
		c.Near = 0
	}
	j := cameraJSON{Type: "perspective"}
	switch p, o := &j.Perspective, &j.Orthographic; {
	case c.Orthographic && c.Height > 0 && c.Far > c.Near && (c.Height+c.Far)*0 == 0:
		j.Type, o.Xmag, o.Ymag, o.Znear, o.Zfar = "orthographic", c.Height/2, c.Height/2, c.Near, c.Far
	case !c.Orthographic && c.FOV > 0 && c.FOV < math.Pi && c.Near > 0 && c.Far > c.Near:
		if p.Yfov, p.Znear = c.FOV, c.Near; !math.IsInf(c.Far, 1) {
			p.Zfar = c.Far
		}
	default:
		w.warn("cameras that could see nothing are left out, such as %s", label("camera", n.Name))
		return
	}
	w.doc.Nodes[index].Camera = new(push(&w.doc.Cameras, j))
}

// addLights puts a light on a child if it does not face the node's way, or the node has one already.
func (w *writer) addLights(n *model.Node, index whole) {
	front := mgl64.Vec3{0, 0, -1}
	add := func(j lightJSON, direction mgl64.Vec3, shadows bool) {
		holder, place := index, components.At(0, 0, 0)
		if direction != front && affine.Unit(direction).Len() > 0 {
			place.Face(direction, mgl64.Vec3{0, 1, 0})
			place.Rotation = unitRotation(place.Rotation)
		}
		if place != components.At(0, 0, 0) || w.doc.Nodes[index].Extensions.Light.Light != nil {
			holder = w.child(index, place)
		}
		if w.doc.Nodes[holder].Extensions.Light.Light = new(push(&w.doc.Extensions.Lights.Lights, j)); shadows {
			w.warn(noShadows)
		}
	}
	if n.DirectionalLight != nil {
		l := n.DirectionalLight.WithDefaults()
		add(w.light("directional", l.Color, l.Lux, 0), cmp.Or(n.DirectionalLight.Direction, front), l.Shadows)
	}
	if n.PointLight != nil {
		l := n.PointLight.WithDefaults()
		add(w.light("point", l.Color, l.Candela, l.Range), front, l.Shadows)
	}
	if n.SpotLight != nil {
		l := n.SpotLight.WithDefaults()
		// The inner angle must be the smaller, even for a hard edge and in float32.
		const narrowest, hardest = 1e-6, 1 - 1e-6
		j, outer := w.light("spot", l.Color, l.Candela, l.Range), clamp(l.Outer, narrowest, math.Pi/2)
		j.Spot.InnerConeAngle, j.Spot.OuterConeAngle = clamp(l.Inner, 0, outer*hardest), &outer
		add(j, front, l.Shadows)
	}
}

const noShadows = "glTF does not say what casts shadows, so that is left to the viewer"

func (w *writer) light(kind string, c asset.Color, strength float32, reach float64) lightJSON {
	color, peak := dimmed(c)
	j := lightJSON{Type: kind, Color: unlessAll(color, 1), Intensity: new(clamp(strength*peak, 0, math.MaxFloat32))}
	if reach > 0 && reach <= math.MaxFloat32 {
		j.Range = reach
	}
	return j
}

// dimmed splits a colour into one that stays within 1, and a strength of 1 or more.
func dimmed(c asset.Color) (color []float32, strength float32) {
	color, strength = []float32{c.R, c.G, c.B}, 1
	for i := range color {
		color[i] = clamp(color[i], 0, math.MaxFloat32)
		strength = max(strength, color[i])
	}
	for i := range color {
		color[i] /= strength
	}
	return color, strength
}

// clamp gives the least for what is not a number.
func clamp[T float32 | float64](number, least, most T) T {
	if number > least {
		return min(number, most)
	}
	return least
}
