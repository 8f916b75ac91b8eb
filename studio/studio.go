// Package studio frames and lights a model, as the command diorama render does.
//
//   - A whole scene for a model: [NewScene].
//   - A camera that fits anything: [Frame].
//   - Its lights, for a scene of your own: [Sun], [Environment].
package studio

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl64"
)

// Options describe a studio. The zero value is for a square picture, on a transparent background.
type Options struct {
	FrameOptions
	// Background is transparent if it is zero.
	Background asset.Color
}

// NewScene returns a scene that shows a model at rest, upright, framed, lit and tone mapped,
// from a camera that the mouse can orbit. The model's own lights are left out. Nil options are
// the defaults, and a zero FOV is 35°.
func NewScene(m *model.Model, options *Options) (*frontend.Scene, error) {
	o, stand := *cmp.Or(options, &Options{}), components.At(0, 0, 0)
	if err := o.check(); err != nil {
		return nil, err
	}
	if o.FOV = cmp.Or(o.FOV, mgl64.DegToRad(35)); m.ZUp {
		stand.RotateX(-math.Pi / 2)
	}
	stand.Scale = m.Survey.Scale()
	corners := transformed(slices.Values(m.Pose(nil, 0).Outline()), stand.Matrix())
	bounds := boundsOf(corners, false)
	size := bounds.Size().Len()
	if bounds.Empty() || size == 0 {
		return nil, errors.New("the model has nothing to see, or no size")
	}

	scene := frontend.NewScene()
	scene.InstantiateWith(frontend.InstanceOptions{NoLights: true}, m, stand)
	eye, target := Frame(corners, &o.FrameOptions)
	camera := scene.Spawn(components.Camera{FOV: o.FOV}, components.LookAt(eye, target), frontend.Orbit{Target: target})
	scene.SpawnChild(camera, Sun())
	scene.SpawnChild(camera, Environment())
	lit := framegraph.Shadows(framegraph.ShadowOptions{Bounds: bounds, Cascades: 4}, framegraph.Forward())
	if err := scene.SetFrameGraph(framegraph.SmoothEdges(framegraph.Clear(o.Background, framegraph.HDR(framegraph.HDROptions{}, lit)))); err != nil {
		return nil, err
	}
	return scene, nil
}

// keyLight is the way that the sun's light travels, in the camera's space.
var keyLight = mgl64.Vec3{0.55, -0.6, -0.6}

// Sun returns the studio's key light. On a child of the camera, it comes over the left shoulder.
func Sun() components.DirectionalLight {
	return components.DirectionalLight{Direction: keyLight, Lux: 2.4, Shadows: true}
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

// softBoxes are a photographer's key, fill, rim and top lights.
var softBoxes = []softBox{
	newSoftBox(keyLight.Mul(-1), 0.3, 0.22, 2.5),
	newSoftBox(mgl64.Vec3{0.85, 0.1, 0.5}, 0.2, 0.42, 2.2),
	newSoftBox(mgl64.Vec3{0.65, 0.4, -0.7}, 0.14, 0.45, 6),
	newSoftBox(mgl64.Vec3{-0.85, 0.15, -0.5}, 0.1, 0.45, 3),
	newSoftBox(mgl64.Vec3{0.1, 1, -0.1}, 0.4, 0.15, 2),
}

// room is the light from a direction, in a grey room with soft boxes.
func room(from mgl64.Vec3) asset.Color {
	x, y, z := from[0], from[1], from[2]
	along := func(axis *mgl64.Vec3) float64 { return x*axis[0] + y*axis[1] + z*axis[2] }
	edge := func(beyond float64) float64 { return mgl64.Clamp(0.5-beyond/0.06, 0, 1) }
	light := 0.17 + 0.2*(0.5+0.5*math.Tanh(6*(y+0.25))) + 0.08*y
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
