package studio

import (
	"cmp"
	"math"
	"sync"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/go-gl/mathgl/mgl64"
)

// keyLight is the way that the sun's light travels, in the camera's space. The further to the side it
// comes from, the smaller a model must be for its shadow to fit a square picture.
var keyLight = mgl64.Vec3{0.35, -0.68, -0.62}

// Sun returns the studio's key light. On a child of the camera, it comes over the left shoulder.
func Sun() components.DirectionalLight {
	return components.DirectionalLight{Direction: keyLight, Lux: 2, Shadows: true, Angle: 0.3}
}

// Environment returns the studio's soft boxes, for a child of the camera too.
func Environment() components.Environment { return components.Environment{Panorama: panorama()} }

// panorama is made once, so that a device blurs it once.
var panorama = sync.OnceValue(func() *asset.Panorama { return asset.NewPanorama(512, room) })

// softBox is a glowing rectangle. Its half sides are slopes from its direction.
type softBox struct {
	direction, right, up mgl64.Vec3
	width, height, light float64
}

func newSoftBox(toward mgl64.Vec3, width, height, light float64) softBox {
	direction := toward.Normalize()
	right := mgl64.Vec3{0, 1, 0}.Cross(direction).Normalize()
	return softBox{direction, right, direction.Cross(right), width, height, light}
}

// softBoxes are a photographer's key, fill, rim, top and side lights.
var softBoxes = []softBox{
	newSoftBox(keyLight.Mul(-1), 0.3, 0.22, 4),
	newSoftBox(mgl64.Vec3{0.85, 0.1, 0.5}, 0.2, 0.42, 3.5),
	newSoftBox(mgl64.Vec3{0.65, 0.4, -0.7}, 0.14, 0.45, 6),
	newSoftBox(mgl64.Vec3{-0.85, 0.15, -0.5}, 0.1, 0.45, 3),
	newSoftBox(mgl64.Vec3{0.1, 1, -0.1}, 0.4, 0.15, 3),
	newSoftBox(mgl64.Vec3{-0.8, 0.15, 0.6}, 0.12, 0.3, 3),
}

// room is the light from a direction, in a grey room with soft boxes.
func room(from mgl64.Vec3) asset.Color {
	x, y, z := from[0], from[1], from[2]
	along := func(axis *mgl64.Vec3) float64 { return x*axis[0] + y*axis[1] + z*axis[2] }
	edge := func(beyond float64) float64 { return mgl64.Clamp(0.5-beyond/0.06, 0, 1) }
	// Dark walls between a pale floor and a pale ceiling give metal something to show.
	light := 0.28 + 0.32*(0.5-0.5*math.Tanh(12*(y+0.45))) + 0.3*max(y, 0)
	// No box reaches further from its direction than this cosine.
	const widest = 0.8
	for i := range softBoxes {
		if box := &softBoxes[i]; along(&box.direction) > widest {
			ahead := along(&box.direction)
			light += box.light * edge(math.Abs(along(&box.right))/ahead-box.width) * edge(math.Abs(along(&box.up))/ahead-box.height)
		}
	}
	return asset.RGB(float32(0.97*light), float32(light), float32(1.05*light))
}

// sky has pale haze below its horizon, where a camera that looks down on a model sees little else.
var sky = sync.OnceValue(func() *asset.Panorama { return asset.Sky(asset.SkyOptions{Ground: asset.RGB(0.46, 0.54, 0.62)}) })

// sun returns the key light, and whether it shines. Unless the options aim it, it is in the camera's space.
func (p *Plan) sun() (sun components.DirectionalLight, shines bool) {
	const daylight = 0.0093 // The real sun's angle.
	o := &p.options
	switch sun = Sun(); p.kind {
	case Land, Region:
		sun = components.DirectionalLight{Direction: mgl64.Vec3{0.8, -0.6, -0.1}, Lux: 4.5, Shadows: true, Angle: daylight}
	case Globe:
		sun = components.DirectionalLight{Direction: mgl64.Vec3{0.45, -0.25, -0.85}, Lux: 4.5}
	}
	sun.Direction, sun.Lux, sun.Shadows = cmp.Or(o.Sun, sun.Direction), *cmp.Or(o.Lux, &sun.Lux), sun.Shadows && !o.Plain
	if o.Plain || o.NoSoftShadows {
		sun.Angle = 0
	}
	return sun, o.Sun != mgl64.Vec3{} || o.Lux != nil || !o.OwnLights && o.Panorama == nil
}

// surroundings returns the light from all around, or nil for none.
func (p *Plan) surroundings() *asset.Panorama {
	switch o := &p.options; {
	case o.Panorama != nil:
		return o.Panorama
	case o.Sky && o.Plain:
		return components.Environment{}.WithDefaults().Panorama
	case o.Sky:
		return sky()
	case o.Plain || o.OwnLights || p.kind >= Region:
		return nil
	}
	return panorama()
}

// light adds the sun and the surroundings. Those that no option places go with the camera.
func (p *Plan) light(s *Studio) {
	holder := func(placed bool) ecs.Entity {
		if placed {
			return s.top
		}
		return s.Camera
	}
	if sun, shines := p.sun(); shines {
		// Spawning would take 0 lux for the default.
		e := s.Scene.SpawnChild(holder(p.options.Sun != mgl64.Vec3{}), sun)
		ecs.Mut[components.DirectionalLight](s.Scene.World(), e).Lux = sun.Lux
	}
	if p.around != nil {
		s.Scene.SpawnChild(holder(p.options.Sky || p.options.Panorama != nil), components.Environment{Panorama: p.around})
	}
}
