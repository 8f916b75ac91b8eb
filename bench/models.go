//go:build unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/formats"
	"github.com/go-gl/mathgl/mgl64"
)

// sceneFile is a scene of real models. docs/performance.md describes its fields.
type sceneFile struct {
	Models           []string
	Instances, Boxes [][5]float64
	Eye, Target      mgl64.Vec3
	Slide            float64
	Turning          int
}

// stand is a model, with the transform that puts it on the ground at the origin, one metre across.
type stand struct {
	model *model.Model
	place components.Transform
}

func loadStand(ctx context.Context, path string) (stand, error) {
	m, err := formats.Load(ctx, path, nil)
	if err != nil {
		return stand{}, err
	}
	bounds := m.Summarize().Bounds
	scale, foot := 1/bounds.Size().Len(), bounds.Center()
	foot[1] = bounds.Min[1]
	place := components.At(foot.Mul(-scale).Elem())
	place.Scale = mgl64.Vec3{scale, scale, scale}
	return stand{m, place}, nil
}

// loadScene builds the scene of a file, with the default frame graph.
func loadScene(ctx context.Context, path string) (*frontend.Scene, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file sceneFile
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	stands := make([]stand, len(file.Models))
	for i, name := range file.Models {
		if stands[i], err = loadStand(ctx, name); err != nil {
			return nil, err
		}
	}

	scene := frontend.NewScene()
	roots := make([]ecs.Entity, len(file.Instances))
	for i, row := range file.Instances {
		if !(row[0] >= 0 && row[0] < float64(len(stands))) {
			return nil, fmt.Errorf("%s: instance %d names model %g of %d", path, i, row[0], len(stands))
		}
		s := &stands[int(row[0])]
		roots[i] = scene.Spawn(file.place(i, 0))
		scene.SetParent(scene.InstantiateWith(frontend.InstanceOptions{NoLights: true}, s.model, s.place), roots[i])
	}
	file.addSurroundings(scene)

	camera, transforms := scene.Spawn(components.Camera{FOV: mgl64.DegToRad(50)}, components.Transform{}), ecs.NewMap[components.Transform](scene.World())
	scene.AddSystem(func(t frontend.Tick) {
		frame := float64(t.Frame - 1)
		transforms.Set(camera, components.LookAt(file.Eye.Add(mgl64.Vec3{frame * file.Slide}), file.Target))
		for i := 0; file.Turning > 0 && i < len(roots); i += file.Turning {
			transforms.Set(roots[i], file.place(i, 0.1*frame))
		}
	})
	return scene, nil
}

// place returns where an instance stands, once it has turned by an angle.
func (f *sceneFile) place(instance int, turn float64) components.Transform {
	row := f.Instances[instance]
	return components.Transform{
		Position: mgl64.Vec3{row[1], 0, row[2]}, Rotation: mgl64.QuatRotate(row[3]+turn, mgl64.Vec3{0, 1, 0}), Scale: mgl64.Vec3{row[4], row[4], row[4]},
	}
}

func (f *sceneFile) addSurroundings(scene *frontend.Scene) {
	grey, cube := asset.NewMaterial(asset.MaterialOptions{Color: asset.RGB(0.4, 0.4, 0.4), Roughness: 1}), asset.Box(1, 1, 1)
	scene.Spawn(components.Drawable{Mesh: asset.Plane(2000, 2000), Material: grey})
	for _, box := range f.Boxes {
		place := components.At(box[0], box[3]/2, box[1])
		place.Scale = mgl64.Vec3(box[2:])
		scene.Spawn(components.Drawable{Mesh: cube, Material: grey}, place)
	}
	scene.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{1, -2, -1}, Lux: 2, Shadows: true})
	scene.Spawn(components.Environment{Panorama: asset.NewPanorama(256, func(mgl64.Vec3) asset.Color { return asset.RGB(0.25, 0.3, 0.4) })})
}
