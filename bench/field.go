//go:build unix

package main

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

const width, height = 640, 360

// field is what all the workloads share: n cubes on a square grid, and a light.
type field struct {
	scene      *frontend.Scene
	n, side    int
	drawables  [8]components.Drawable
	offsets    [64]mgl64.Vec3
	cubes      *ecs.Map2[components.Transform, components.Drawable]
	transforms *ecs.Map[components.Transform]
	// entities holds cube i at i.
	entities []ecs.Entity
}

func newField(n int) *field {
	scene := frontend.NewScene()
	f := &field{
		scene: scene, n: n, side: max(10, int(math.Ceil(math.Sqrt(float64(n))))),
		cubes:      ecs.NewMap2[components.Transform, components.Drawable](scene.World()),
		transforms: ecs.NewMap[components.Transform](scene.World()),
	}
	cube := asset.Box(1, 1, 1)
	for m := range f.drawables {
		channel := func(bit int) float32 { return 0.3 + 0.7*float32(m>>bit&1) }
		material := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Lambert, Color: asset.RGB(channel(0), channel(1), channel(2))})
		f.drawables[m] = components.Drawable{Mesh: cube, Material: material}
	}
	for k := range f.offsets {
		sin, cos := math.Sincos(float64(k) * math.Pi / 32)
		f.offsets[k] = mgl64.Vec3{0.4 * cos, 0.4 * sin, 0}
	}
	scene.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{-2, -6, -3}, Lux: 0.8 * math.Pi})
	scene.Spawn(components.AmbientLight{Sky: asset.RGB(0.2, 0.2, 0.2)})
	return f
}

// plant spawns every cube at home.
func (f *field) plant() {
	f.cubes.SpawnBatch(f.n, func(rows ecs.Rows2[components.Transform, components.Drawable]) {
		f.fill(rows.A.Write(), rows.B.Write())
		f.entities = slices.Clone(rows.Entities)
	})
}

func (f *field) fill(places []components.Transform, drawables []components.Drawable) {
	for i := range places {
		places[i].Position, drawables[i] = f.home(i), f.drawables[i%8]
	}
}

func (f *field) grid(column, row float64) mgl64.Vec3 {
	edge := float64(f.side - 1)
	return mgl64.Vec3{2*column - edge, 0, 2*row - edge}
}

func (f *field) home(i int) mgl64.Vec3 { return f.grid(float64(i%f.side), float64(i/f.side)) }

func (f *field) moved(i, frame int) mgl64.Vec3 { return f.home(i).Add(f.offsets[(i+frame)%64]) }

// eachPicked visits the one cube in a hundred that a frame changes.
func (f *field) eachPicked(frame int, visit func(i int)) {
	count := f.n / 100
	for j := range count {
		visit((frame*count + j) * 7919 % f.n)
	}
}

// eachFrame runs edit before each frame, which it numbers from 0.
func (f *field) eachFrame(edit func(frame int, t frontend.Tick)) {
	f.scene.AddSystem(func(t frontend.Tick) { edit(int(t.Frame-1), t) })
}

// circle is a path around the middle of the grid, in units of its side.
type circle struct{ radius, height float64 }

// watch adds cameras, each a quarter turn on from the last, that move along one
// circle and look at another. One fills the picture, and four its quarters.
func (f *field) watch(cameras int, eye, target circle) error {
	side := float64(f.side)
	var views []framegraph.Node
	for v := range cameras {
		camera := f.scene.Spawn(components.Camera{Near: 0.05 * side, Far: 5 * side}, components.Transform{})
		f.eachFrame(func(frame int, _ frontend.Tick) {
			sin, cos := math.Sincos(0.01*float64(frame) + float64(v)*math.Pi/2)
			on := func(c circle) mgl64.Vec3 { return mgl64.Vec3{c.radius * cos, c.height, c.radius * sin}.Mul(side) }
			f.transforms.Set(camera, components.LookAt(on(eye), on(target)))
		})
		view := framegraph.Camera(camera, framegraph.Forward())
		if cameras > 1 {
			view = framegraph.Viewport(framegraph.Rect{X: float64(v%2) / 2, Y: float64(v/2) / 2, Width: 0.5, Height: 0.5}, view)
		}
		views = append(views, view)
	}
	return f.scene.SetFrameGraph(framegraph.Linear(framegraph.Clear(asset.RGB(0.1, 0.1, 0.1), views...)))
}
