package clipping_test

import (
	"context"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/diorama3d/diorama/replay"
	"github.com/diorama3d/diorama/sensor"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestTheColoursOfCaps(t *testing.T) {
	colored, valued, level, checkers := unitCube(), unitCube(), unitCube(), image.NewNRGBA(image.Rect(0, 0, 2, 1))
	colored.Colors, valued.Scalars = slices.Repeat([]asset.Color{stage.Green}, 24), slices.Repeat([]float32{0, 1}, 12)
	level.Scalars = slices.Repeat([]float32{1}, 24)
	checkers.Set(0, 0, color.White)
	checkers.Set(1, 0, color.Black)
	scale := &asset.ColorScale{Map: asset.NewColormap(0, []color.NRGBA{{R: 255, A: 255}, {G: 255, A: 255}}), Max: 1, NaN: stage.Blue}
	byValue := asset.MaterialOptions{Shading: asset.Unlit, ColorScale: scale}
	for name, c := range map[string]struct {
		components []any
		want       asset.Color
	}{
		"the material's":      {[]any{cube(1, stage.Red), front}, stage.Red},
		"tinted":              {[]any{cube(1, stage.Magenta), components.Tint(stage.Blue), front}, stage.Blue},
		"an instance's":       {[]any{cube(1, stage.Magenta), components.Instances{Positions: []mgl64.Vec3{{}}, Colors: []asset.Color{stage.Red}}, front}, stage.Red},
		"given":               {[]any{cube(1, stage.Red), components.Tint(stage.Red), painted(front, stage.Green)}, stage.Green},
		"the vertices'":       {[]any{stage.Made(meshOf(colored), asset.MaterialOptions{Shading: asset.Unlit}), front}, stage.Green},
		"a map's mean":        {[]any{stage.Made(asset.Box(1, 1, 1), asset.MaterialOptions{Shading: asset.Unlit, ColorMap: asset.Map{Texture: asset.NewTexture(checkers)}}), front}, stage.Grey(0.5)},
		"that of one value":   {[]any{stage.Made(meshOf(level), byValue), front}, stage.Green},
		"that of no value":    {[]any{stage.Made(meshOf(valued), byValue), front}, stage.Blue},
		"an instance's value": {[]any{stage.Made(asset.Box(1, 1, 1), byValue), components.Instances{Positions: []mgl64.Vec3{{}}, Scalars: []float32{1}}, front}, stage.Green},
	} {
		t.Run(name, func(t *testing.T) {
			scene, _ := stage.New(t)
			scene.Spawn(c.components...)
			stage.ExpectNear(t, stage.Render(t, scene), 20, 40, c.want, 2)
		})
	}
}

func TestACapFollowsEditsOfScalars(t *testing.T) {
	g := unitCube()
	g.Scalars = make([]float32, 24)
	scale, mesh := &asset.ColorScale{Map: asset.NewColormap(0, []color.NRGBA{{R: 255, A: 255}, {G: 255, A: 255}}), Max: 1}, meshOf(g)
	scene, _ := stage.New(t)
	scene.Spawn(stage.Made(mesh, asset.MaterialOptions{Shading: asset.Unlit, ColorScale: scale}), front)
	engine := stage.NewEngine(t, scene, diorama.Options{})
	for i := range 4 {
		stage.ExpectNear(t, stage.Image(t, engine), 20, 40, []asset.Color{stage.Red, stage.Green}[i%2], 2)
		testkit.OK(t, mesh.Edit(0, asset.Geometry{Scalars: slices.Repeat([]float32{float32(1 - i%2)}, 24)}))
	}
}

func TestWhatHasNoCapShowsItsInside(t *testing.T) {
	lidless, red := unitCube(), asset.MaterialOptions{Shading: asset.Unlit, Color: stage.Red}
	lidless.Indices = lidless.Indices[6:]
	for name, all := range map[string][]any{
		"open": {stage.Made(meshOf(lidless), red)}, "turned off": {cube(1, stage.Red), components.Clip{NoCaps: true}},
	} {
		scene, _ := stage.New(t)
		scene.SpawnChild(scene.Spawn(painted(front, stage.Blue)), all...)
		img := stage.Image(t, stage.NewEngine(t, scene, diorama.Options{}))
		if hit, _ := scene.Pick(30, 30); stage.Extent(img, stage.Red) != middle || !stage.Extent(img, stage.Blue).Empty() || math.Abs(hit.Point.Z()+0.5) > 1e-9 {
			t.Errorf("%s: its inside covers %v, and a pick gives %+v", name, stage.Extent(img, stage.Red), hit)
		}
	}
}

func TestALazyMeshIsLoadedAgainForItsCaps(t *testing.T) {
	for _, layers := range []components.Layers{0, components.DefaultLayer} {
		scene, _ := stage.New(t)
		loads, clip := 0, painted(front, stage.Blue)
		clip.Layers, clip.NoCaps = layers, true
		lazy := asset.LazyMesh("cube", func(context.Context) (asset.Geometry, error) { loads++; return unitCube(), nil })
		path := filepath.Join(t.TempDir(), "cut.rec")
		e, engine := scene.Spawn(components.Drawable{Mesh: lazy, Material: stage.Unlit(stage.Red)}, clip), stage.NewEngine(t, scene, diorama.Options{Record: path})
		stage.ExpectExtent(t, stage.Image(t, engine), stage.Red, middle)
		for range 2 {
			ecs.Mut[components.Clip](scene.World(), e).NoCaps = false
			stage.ExpectExtent(t, stage.Image(t, engine), stage.Blue, middle)
		}
		if loads != 2 {
			t.Errorf("it was loaded %d times", loads)
		}
		testkit.OK(t, engine.Close())
		r := testkit.Must(replay.Open(path, nil))
		stage.ExpectExtent(t, testkit.Must(r.Image(t.Context(), r.Len()-1, stage.Side, stage.Side)), stage.Blue, middle)
		testkit.OK(t, r.Close())
	}
}

func TestALargeMeshIsSimplifiedAwayFromItsCap(t *testing.T) {
	scene, _ := stage.New(t)
	ball := asset.Sphere(0.9, 400)
	scene.Spawn(components.Drawable{Mesh: ball, Material: stage.Unlit(stage.Red)}, painted(components.ClipPlane(mgl64.Vec3{0, 0, 0.8}, mgl64.Vec3{0, 0, 1}), stage.Blue))
	stage.SetGraph(t, scene, fg.DefaultWith(fg.DefaultOptions{Background: &stage.Black, Edges: fg.Jagged}))
	engine := stage.NewEngine(t, scene, diorama.Options{})
	img := stage.Image(t, engine)
	for n := range stage.Side * stage.Side {
		x, y := n%stage.Side, n/stage.Side
		if r := math.Hypot(float64(x)-31.5, float64(y)-31.5) / 32; r < 0.41 {
			stage.ExpectPixel(t, img, x, y, stage.Blue)
		} else if r > 0.414 && r < 0.85 {
			stage.ExpectPixel(t, img, x, y, stage.Red)
		}
	}
	if g, _ := ball.Geometry(); engine.Stats().Triangles > g.Primitives()*3/4 {
		t.Errorf("%d of %d triangles were drawn", engine.Stats().Triangles, g.Primitives())
	}
}

func TestSensorsSeeTheCap(t *testing.T) {
	scene, _ := stage.New(t)
	e := scene.Spawn(cube(1, stage.Red), components.Clip{Planes: []components.Plane{right.Planes[0], {Normal: mgl64.Vec3{0, 0.28, 0.96}}}})
	p := testkit.Must(sensor.Render(t.Context(), scene, &diorama.Options{Width: stage.Side, Height: stage.Side, Device: stage.Device(t)}))
	seen, _ := p.ObjectAt(20, 20)
	if _, cutAway := p.ObjectAt(40, 20); cutAway || seen.Entity != e || math.Abs(float64(p.DepthAt(20, 20))-10-11.5/32*0.28/0.96) > 1e-4 || p.NormalAt(20, 20).Sub(mgl32.Vec3{0, 0.28, 0.96}).Len() > 1e-3 {
		t.Errorf("it saw %v at %v, facing %v", seen, p.DepthAt(20, 20), p.NormalAt(20, 20))
	}
}

func TestEdgesGoAroundACap(t *testing.T) {
	scene, _ := stage.New(t)
	scene.Spawn(components.Drawable{Mesh: asset.Sphere(0.75, 32), Material: stage.Unlit(stage.Red)}, front, components.Edges{Color: stage.Green, Crease: 1, Thickness: 2})
	img := stage.Render(t, scene)
	stage.ExpectExtent(t, img, stage.Green, image.Rect(7, 7, 57, 57))
	stage.ExpectExtent(t, img.SubImage(middle.Inset(1)).(*image.NRGBA), stage.Green, image.Rectangle{})
}

func TestEdgesGoBetweenTheCapsOfCells(t *testing.T) {
	var cells asset.Geometry
	for i, c := range []asset.Color{stage.Red, stage.Blue} {
		for p := range new(unitCube()).Corners() {
			cells.Positions, cells.Colors = append(cells.Positions, mgl32.Vec3{p[0], (p[1] + float32(i) - 0.5) / 2, p[2]}), append(cells.Colors, c)
		}
	}
	scene, _ := stage.New(t)
	scene.Spawn(stage.Made(meshOf(cells), asset.MaterialOptions{Shading: asset.Unlit}), front, components.Edges{Color: stage.Green, Crease: 1, Thickness: 2})
	img := stage.Render(t, scene)
	for y, want := range map[int]asset.Color{24: stage.Blue, 31: stage.Green, 32: stage.Green, 40: stage.Red} {
		stage.ExpectPixel(t, img, 28, y, want)
	}
}

func TestAnOutlineGoesAroundWhatIsLeft(t *testing.T) {
	outline, clip := components.Outline{Color: stage.Green}, components.Clip{Planes: slices.Concat(front.Planes, right.Planes)}
	scene, _ := stage.New(t)
	scene.Spawn(cube(1, stage.Red), clip, outline)
	smaller, _ := stage.New(t)
	smaller.Spawn(components.Drawable{Mesh: asset.Box(0.5, 1, 0.5), Material: stage.Unlit(stage.Red)}, components.At(-0.25, 0, -0.25), outline)
	stage.SetGraph(t, scene, stage.Unmapped())
	stage.SetGraph(t, smaller, stage.Unmapped())
	got := stage.Render(t, scene)
	if stage.ExpectSame(t, "a cut cube and a smaller one", got, stage.Render(t, smaller), 1); stage.Extent(got, stage.Green).Empty() {
		t.Error("there is no outline")
	}
}

func TestSiblingsMakeOneSolidWhileTheyStayTogether(t *testing.T) {
	scene, camera := stage.New(t)
	root, g := scene.Spawn(painted(front, stage.Blue)), unitCube()
	var sides []ecs.Entity
	for corners := range slices.Chunk(slices.Collect(g.Corners()), 6) {
		sides = append(sides, scene.SpawnChild(root, components.Drawable{Mesh: meshOf(asset.Geometry{Positions: corners}), Material: stage.Unlit(stage.Red)}))
	}
	world, engine := scene.World(), stage.NewEngine(t, scene, diorama.Options{})
	last := ecs.Get[components.Drawable](world, sides[5]).Mesh
	lid, _ := last.Geometry()
	for i, step := range []struct {
		edit func()
		want image.Rectangle
	}{
		{func() {}, middle},
		{func() { scene.SetHidden(sides[3], true) }, image.Rectangle{}},
		{func() { scene.SetHidden(sides[3], false) }, middle},
		{func() { ecs.Set(world, sides[5], components.At(0, 0, -1)) }, image.Rectangle{}},
		{func() { ecs.Set(world, sides[5], components.At(0, 0, 0)) }, middle},
		{func() { testkit.OK(t, last.SetGeometry(asset.Geometry{})) }, image.Rectangle{}},
		{func() { testkit.OK(t, last.SetGeometry(lid)) }, middle},
		{func() { ecs.Mut[components.Clip](world, root).NoCaps = true }, image.Rectangle{}},
		{func() { ecs.Set(world, root, painted(front, stage.Blue)) }, middle},
		{func() { ecs.Set(world, root, components.Instances{Positions: []mgl64.Vec3{{0.25}}}) }, middle.Add(image.Pt(8, 0))},
		// No side is in view.
		{func() { ecs.Set(world, camera, components.Camera{Orthographic: true, Height: 0.01}) }, image.Rect(0, 0, 64, 64)},
		{func() { scene.Destroy(sides[2]) }, image.Rectangle{}},
	} {
		step.edit()
		if got := stage.Extent(stage.Image(t, engine), stage.Blue); got != step.want {
			t.Errorf("after edit %d the cap covers %v, want %v", i, got, step.want)
		}
	}
}

func TestAMeshKeepsItsOwnCapsWhereItsSiblingIsElsewhere(t *testing.T) {
	scene, _ := stage.New(t)
	root, own := scene.Spawn(painted(front, stage.Blue)), slices.Collect(new(unitCube()).Corners())
	var around []mgl32.Vec3
	for _, p := range own {
		around = append(around, p.Mul(1.5))
	}
	scene.SpawnChild(root, components.Drawable{Mesh: meshOf(asset.Geometry{Positions: slices.Concat(own, around[6:])}), Material: stage.Unlit(stage.Red)})
	side, engine := scene.SpawnChild(root, components.Drawable{Mesh: meshOf(asset.Geometry{Positions: around[:6]})}), stage.NewEngine(t, scene, diorama.Options{})
	stage.ExpectExtent(t, stage.Image(t, engine), stage.Blue, middle.Inset(-8))
	ecs.Set(scene.World(), side, components.Instances{Positions: []mgl64.Vec3{{9}}})
	stage.ExpectExtent(t, stage.Image(t, engine), stage.Blue, middle)
}

func TestCapsFollowPosesAndEdits(t *testing.T) {
	g := unitCube()
	g.Joints, g.Weights = make([][4]uint16, 24), slices.Repeat([]mgl32.Vec4{{1}}, 24)
	g.Targets = []asset.MorphTarget{{Positions: slices.Repeat([]mgl32.Vec3{{0, 0.25, 0}}, 24)}}
	scene, _ := stage.New(t)
	root, joint, mesh := scene.Spawn(painted(front, stage.Blue)), scene.Spawn(components.At(0.25, 0, 0)), meshOf(g)
	scene.SpawnChild(root, components.Drawable{Mesh: mesh, Material: stage.Unlit(stage.Red)}, components.Morph{Weights: []float32{1}},
		components.Skin{Joints: []ecs.Entity{joint}, InverseBinds: stage.Identities(1)})
	engine := stage.NewEngine(t, scene, diorama.Options{})
	stage.ExpectExtent(t, stage.Image(t, engine), stage.Blue, middle.Add(image.Pt(8, -8)))
	ecs.Set(scene.World(), joint, components.Transform{Rotation: mgl64.QuatIdent(), Scale: mgl64.Vec3{-0.5, 1, 1}})
	stage.ExpectExtent(t, stage.Image(t, engine), stage.Blue, image.Rect(24, 8, 40, 40))
	testkit.OK(t, mesh.SetGeometry(unitCube()))
	stage.ExpectExtent(t, stage.Image(t, engine), stage.Blue, middle)
	wider, _ := asset.Box(1.5, 1, 1).Geometry()
	testkit.OK(t, mesh.Edit(0, asset.Geometry{Positions: wider.Positions}))
	stage.ExpectExtent(t, stage.Image(t, engine), stage.Blue, image.Rect(8, 16, 56, 48))
}

func TestACapOfSkinnedSiblingsIsDrawnFarFromItsOwner(t *testing.T) {
	scene, camera := stage.New(t)
	root, joints := scene.Spawn(painted(front, stage.Blue)), []ecs.Entity{scene.Spawn(), scene.Spawn()}
	// A box's left end, which is the larger, and its right, whose far face has a joint of its own.
	var ends [2]asset.Geometry
	for i, width := range []float32{2, 0.5} {
		g, _ := asset.Box(width, 1, 1).Geometry()
		side, end := float32(2*i-1), &ends[i]
		for corners := range slices.Chunk(slices.Collect(g.Corners()), 3) {
			if (corners[0][0]+corners[1][0]+corners[2][0])*side == -1.5*width {
				continue
			}
			for _, p := range corners {
				p[0] += side * width / 2
				end.Positions, end.Weights = append(end.Positions, p), append(end.Weights, mgl32.Vec4{1})
				end.Joints = append(end.Joints, [4]uint16{uint16(max(2*p[0], 0))})
			}
		}
		scene.SpawnChild(root, components.Drawable{Mesh: meshOf(*end), Material: stage.Unlit(stage.Red)}, components.Skin{Joints: joints, InverseBinds: stage.Identities(2)})
	}
	engine := stage.NewEngine(t, scene, diorama.Options{})
	stage.ExpectExtent(t, stage.Image(t, engine), stage.Blue, image.Rect(0, 16, 48, 48))
	ecs.Set(scene.World(), joints[1], components.At(20, 0, 0))
	ecs.Set(scene.World(), camera, components.At(20, 0, 10))
	stage.ExpectExtent(t, stage.Image(t, engine), stage.Blue, image.Rect(0, 16, 48, 48))
}

func TestACameraInWhatIsCutAwaySeesTheCap(t *testing.T) {
	scene, camera := stage.New(t)
	ecs.Set(scene.World(), camera, components.Camera{})
	scene.Spawn(cube(40, stage.Red), painted(front, stage.Blue))
	stage.ExpectExtent(t, stage.Render(t, scene), stage.Blue, image.Rect(0, 0, 64, 64))
}

// heap fills a scene with solids that overlap, each in a colour of its own, and cuts them all.
func heap(scene *frontend.Scene, random *rand.Rand) map[ecs.Entity]asset.Color {
	vector := func() mgl64.Vec3 {
		return mgl64.Vec3{random.Float64() - 0.5, random.Float64() - 0.5, random.Float64() - 0.5}
	}
	var clip components.Clip
	for range 1 + random.IntN(3) {
		clip.Planes = append(clip.Planes, components.Plane{Point: vector().Mul(0.4), Normal: vector().Add(mgl64.Vec3{0, 0, 0.5})})
	}
	root, colors := scene.Spawn(clip), map[ecs.Entity]asset.Color{0: stage.Black}
	meshes := []*asset.Mesh{asset.Box(1, 1, 1), asset.Sphere(0.6, 12), asset.Torus(0.5, 0.2, 12), asset.Plane(1, 1)}
	for n := range 8 {
		c := asset.SRGB(uint8(30*n), uint8(255-20*n), 99)
		place := components.Transform{Position: vector(), Rotation: mgl64.QuatRotate(6*random.Float64(), vector().Normalize()), Scale: vector().Add(mgl64.Vec3{1, 1, 1})}
		place.Scale[0] *= float64(1 - n%3/2*2)
		colors[scene.SpawnChild(root, components.Drawable{Mesh: meshes[n%4], Material: stage.Unlit(c)}, place)] = c
	}
	return colors
}

func TestPicksAgreeWithPixels(t *testing.T) {
	wrong, caps, all := 0, 0, 0
	for seed := range uint64(12) {
		scene, camera := stage.New(t)
		if seed%2 == 0 {
			ecs.Set(scene.World(), camera, components.Camera{FOV: 0.2})
		}
		colors := heap(scene, rand.New(rand.NewPCG(seed, 1)))
		img := stage.Image(t, stage.NewEngine(t, scene, diorama.Options{}))
		for n := range stage.Side * stage.Side {
			x, y := n%stage.Side, n/stage.Side
			hit, _ := scene.Pick(float64(x)+0.5, float64(y)+0.5)
			if all++; stage.Light(img, x, y) != colors[hit.Entity] {
				wrong++
			}
			if hit.Triangle < 0 {
				caps++
			}
		}
	}
	t.Logf("%d of %d pixels differ, and %d are of caps", wrong, all, caps)
	if wrong > all/1000 || caps < all/10 {
		t.Fail()
	}
}
