package city

import (
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

// mapHeight is the number of metres from the minimap's top to its bottom.
const mapHeight = 480

// views adds a camera that the mouse steers, and a minimap that follows it.
func (b *builder) views() error {
	scene, world := b.scene, b.scene.World()
	target := mgl64.Vec3{-20, 0, -10}
	camera := scene.Spawn(components.Camera{FOV: 0.7, Near: 0.5}, components.LookAt(mgl64.Vec3{75, 165, 190}, target), frontend.Orbit{Target: target})

	// The minimap's camera and its marker hang from one entity, over the orbit's target.
	focus := scene.Spawn(components.Transform{})
	above := scene.SpawnChild(focus, components.Camera{Orthographic: true, Height: mapHeight}, components.LookAt(mgl64.Vec3{0, 500, 0}, mgl64.Vec3{}))
	scene.SpawnChild(focus, b.kit.marker, components.At(0, 400, 0).Scaled(50, 1, 50), components.Tint(asset.SRGB(255, 60, 60)), mapLayer)
	scene.AddSystem(func(frontend.Tick) {
		at := ecs.Get[frontend.Orbit](world, camera).Target
		ecs.Mut[components.Transform](world, focus).Position = mgl64.Vec3{at.X(), 0, at.Z()}
	})

	sky, corner := asset.SRGB(168, 200, 232), fg.Rect{X: 0.76, Y: 0.035, Width: 0.22, Height: 0.32}
	street := fg.Camera(camera, fg.Clear(sky, fg.Viewport(corner, blockOut()), streetView(focus)))
	overhead := fg.Camera(above, fg.Clear(sky, allBut(detailLayer)))
	const across, down = 0.012, 0.015
	minimap := fg.Viewport(corner, fg.Viewport(fg.Rect{X: across, Y: down, Width: 1 - 2*across, Height: 1 - 2*down}, overhead))
	// The border comes after the filter, which would soften so thin a line.
	var border []fg.Node
	for _, side := range []fg.Rect{{Width: 1, Height: down}, {Y: 1 - down, Width: 1, Height: down}, {Width: across, Height: 1}, {X: 1 - across, Width: across, Height: 1}} {
		border = append(border, fg.Viewport(side, fg.Clear(asset.White())))
	}
	// The filter alone keeps the demo quick with no GPU.
	smoothed := fg.SecondSample(false, fg.SmoothEdges(street.Named("street"), minimap.Named("minimap")))
	return scene.SetFrameGraph(fg.Group(smoothed, fg.Viewport(corner, border...).Named("border")))
}

// streetView draws the city, with shadows around the focus.
func streetView(focus ecs.Entity) fg.Node {
	const apart = mapLayer | shadyLayer | pavementLayer | roadLayer
	// The traffic casts none, so the map is kept while the camera is still.
	casters := fg.Near(focus, 500, allBut(apart|trafficLayer))
	// Only the trees have levels of detail, and nobody knows their exact shape.
	return fg.Detail(1.5,
		fg.CastShadows("sun", fg.ShadowOptions{Cascades: 1, Distance: 600}, casters),
		only(shadyLayer),
		// The ground comes last, so that no shadow is looked up where it is covered.
		fg.ReceiveShadows("sun", allBut(apart), only(pavementLayer), only(roadLayer)))
}

// blockOut fills a viewport with the nearest depth, so that nothing is shaded behind it.
func blockOut() fg.Node {
	nearest := asset.NewShader("block", "@fragment fn fragment_main(in: Screen) -> @builtin(frag_depth) f32 { return 1.0; }")
	return fg.State(asset.State{DepthWrite: asset.On}, fg.Fullscreen(asset.NewMaterial(asset.MaterialOptions{Effect: asset.EffectOf(nearest)})))
}

func only(layers components.Layers) fg.Node {
	return fg.Layers(fg.LayerFilter{Any: layers}, fg.Opaque())
}

func allBut(layers components.Layers) fg.Node {
	return fg.Layers(fg.LayerFilter{None: layers}, fg.Opaque())
}
