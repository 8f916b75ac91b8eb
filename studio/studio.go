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
	corners, bounds := transformed(m.Corners(), stand.Matrix()), asset.EmptyBounds()
	for corner := range finite(corners) {
		bounds.Extend(corner)
	}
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
	if err := scene.SetFrameGraph(framegraph.Antialias(framegraph.Clear(o.Background, framegraph.HDR(framegraph.HDROptions{}, lit)))); err != nil {
		return nil, err
	}
	return scene, nil
}
