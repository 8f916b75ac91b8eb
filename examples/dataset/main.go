// Dataset saves colour, depth and entity pictures of some parts on a table, as a calibrated camera
// sees them from all around. Each pose's names, intrinsics and extrinsics are in a JSON file.
//
//	dataset FOLDER
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/sensor"
	"github.com/go-gl/mathgl/mgl64"
)

var lens = components.Intrinsics{Width: 640, Height: 480, FX: 572.4, FY: 573.6, CX: 325.3, CY: 242}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: dataset FOLDER")
	}
	if err := shoot(context.Background(), os.Args[1], 24); err != nil {
		log.Fatal(err)
	}
}

func build(scene *frontend.Scene) (camera ecs.Entity) {
	add := func(name string, mesh *asset.Mesh, color asset.Color, others ...any) {
		paint := asset.NewMaterial(asset.MaterialOptions{Color: color, Roughness: 0.4})
		scene.Spawn(append(others, components.Name(name), components.Drawable{Mesh: mesh, Material: paint})...)
	}
	add("table", asset.Cylinder(0.5, 0.04, 96), asset.SRGB(200, 175, 140), components.At(0, -0.02, 0))
	add("carton", asset.Box(0.16, 0.22, 0.08), asset.SRGB(215, 70, 50), components.At(0, 0.11, 0))
	add("can", asset.Cylinder(0.05, 0.14, 48), asset.SRGB(50, 120, 210), components.At(0.2, 0.07, 0.1))
	add("ring", asset.Torus(0.07, 0.025, 48), asset.SRGB(240, 190, 50), components.At(-0.2, 0.025, 0.15))
	add("ball", asset.Sphere(0.04, 32), asset.SRGB(80, 170, 90),
		components.Instances{Positions: []mgl64.Vec3{{0, 0.04, 0.25}, {-0.22, 0.04, -0.15}, {0.15, 0.04, -0.22}}})
	scene.Spawn(components.DirectionalLight{Shadows: true})
	scene.Spawn(components.AmbientLight{})
	return scene.Spawn(components.Camera{}.WithIntrinsics(lens))
}

func shoot(ctx context.Context, folder string, poses int) (err error) {
	scene := frontend.NewScene()
	camera, s := build(scene), sensor.Sensor{NoNormals: true}
	engine, err := diorama.NewEngine(scene, &diorama.Options{Width: lens.Width, Height: lens.Height})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, engine.Close()) }()
	err = os.MkdirAll(folder, 0o777)
	for i := 0; i < poses && err == nil; i++ {
		x, z := math.Sincos(2 * math.Pi * float64(i) / float64(poses))
		ecs.Set(scene.World(), camera, components.LookAt(mgl64.Vec3{0.8 * x, 0.4 + 0.15*float64(i%3), 0.8 * z}, mgl64.Vec3{0, 0.03, 0}))
		var p *sensor.Pictures
		if p, err = s.Take(ctx, engine); err == nil {
			name := filepath.Join(folder, fmt.Sprintf("%04d", i))
			err = p.Save(ctx, sensor.Files{Color: name + "-color.png", Depth: name + "-depth.tif", Entities: name + "-entities.png"})
		}
	}
	return err
}
