package diorama_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl32"
)

// overhead is more than a frame uploads for its views and a few entities.
const overhead = 4096

func ok(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func TestAnEditUploadsItsOwnRangeAndBoundsFollow(t *testing.T) {
	// All but the last square are far out of view.
	var g asset.Geometry
	for i := range uint32(5000) {
		for _, p := range square().Positions {
			g.Positions = append(g.Positions, p.Add(mgl32.Vec3{100, 0, 0}))
		}
		g.Indices = append(g.Indices, 4*i, 4*i+1, 4*i+2, 4*i, 4*i+2, 4*i+3)
	}
	mesh := must(asset.NewMesh(g))
	scene, _ := newStage(t)
	e := scene.Spawn(components.Drawable{Mesh: mesh, Material: unlit(red)})
	engine := newEngine(t, scene, diorama.Options{})
	check := func(want image.Rectangle, mostBytes int) {
		t.Helper()
		expectExtent(t, imageOf(t, engine), red, want)
		if s := engine.Stats(); s.UploadedBytes > mostBytes || (s.Drawn == 0) != want.Empty() {
			t.Errorf("%d bytes were uploaded, and %d entities drawn", s.UploadedBytes, s.Drawn)
		}
	}
	check(image.Rectangle{}, 1<<20)
	ok(t, mesh.Edit(400, asset.Geometry{Positions: square().Positions}))
	check(image.Rect(32, 24, 40, 32), overhead)
	for range 40 { // The first rays try every triangle, and the rest use a hierarchy.
		if hit, _ := scene.Pick(39, 31); hit.Entity != e || hit.Triangle != 200 {
			t.Fatalf("picked %+v", hit)
		}
	}
	// The first append makes room for as much again.
	for i, mostBytes := range []int{1 << 20, overhead} {
		vertices, _ := mesh.Len()
		ok(t, mesh.Append(asset.Geometry{Positions: []mgl32.Vec3{{0, -0.5 * float32(i+1), 0}, {0.25, -0.5 * float32(i+1), 0}}, Indices: []uint32{400, uint32(vertices), uint32(vertices + 1)}}))
		check(image.Rect(32, 24, 40, 48+16*i), mostBytes)
	}
	ok(t, mesh.Truncate(400, 600))
	check(image.Rectangle{}, overhead)
}

// meshKind is a mesh to edit at random, by up to most times six vertices.
type meshKind struct {
	topology  asset.Topology
	indexed   bool
	most      int
	thickness float32
}

func (c meshKind) edit(t *testing.T, mesh *asset.Mesh, random *rand.Rand) {
	some := func(count int) asset.Geometry {
		g := asset.Geometry{Topology: c.topology}
		for range count {
			g.Positions = append(g.Positions, mgl32.Vec3{2*random.Float32() - 1, 2*random.Float32() - 1, random.Float32()})
			g.Colors = append(g.Colors, asset.RGB(random.Float32(), random.Float32(), 1))
		}
		return g
	}
	corners := func(count, vertices int) (indices []uint32) {
		for i := 0; i < count && c.indexed; i++ {
			indices = append(indices, random.Uint32N(uint32(vertices)))
		}
		return indices
	}
	vertices, indices := mesh.Len()
	switch roll, count := random.IntN(8), 6*(1+random.IntN(c.most)); {
	case roll < 4 || vertices == 0:
		g := some(count)
		g.Indices = corners(count, vertices+count)
		ok(t, mesh.Append(g))
	case roll < 6:
		count = min(count, vertices)
		ok(t, mesh.Edit(random.IntN(vertices-count+1), some(count)))
	case roll == 6 && c.indexed:
		ok(t, mesh.EditIndices(indices-6, corners(6, 6)))
	default:
		kept := max(vertices-count, 0)
		ok(t, mesh.EditIndices(0, corners(min(kept, indices), kept)))
		ok(t, mesh.Truncate(kept, min(kept, indices)))
	}
}

func TestAMeshEditedAtRandomDrawsAsItWouldAfresh(t *testing.T) {
	for name, c := range map[string]meshKind{
		"triangles": {asset.Triangles, false, 10, 0}, "indexed": {asset.Triangles, true, 10, 0}, "thick lines": {asset.Lines, true, 10, 3},
		"indexed points": {asset.Points, true, 10, 2}, "cloud": {asset.Points, false, 3000, 0},
	} {
		t.Run(name, func(t *testing.T) {
			random, mesh := rand.New(rand.NewPCG(5, 5)), &asset.Mesh{}
			stage := func() *frontend.Scene {
				scene, _ := newStage(t)
				scene.Spawn(components.Drawable{Mesh: mesh, Material: asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, DoubleSided: true, Thickness: c.thickness})})
				setGraph(t, scene, fg.PointBudget(2000, fg.Forward()))
				return scene
			}
			engine := newEngine(t, stage(), diorama.Options{})
			for frame := range 40 {
				for range random.IntN(4) {
					c.edit(t, mesh, random)
				}
				if got, want := imageOf(t, engine), render(t, stage()); !bytes.Equal(got.Pix, want.Pix) {
					t.Fatalf("frame %d differs", frame)
				}
			}
			if vertices, _ := mesh.Len(); vertices < 6*c.most {
				t.Errorf("the mesh ends with only %d vertices", vertices)
			}
		})
	}
}

func TestATextureUploadsOnlyWhatChangedAndItsMipmapsFollow(t *testing.T) {
	img := image.NewNRGBA(image.Rect(0, 0, 256, 256))
	paint := func(part image.Rectangle, c color.NRGBA) {
		draw.Draw(img, part, image.NewUniform(c), image.Point{}, draw.Src)
	}
	paint(img.Rect, color.NRGBA{B: 255, A: 255})
	texture := asset.NewTexture(img)
	scene, _ := newStage(t)
	scene.Spawn(card(2, asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, ColorMap: asset.Map{Texture: texture}})))
	engine := newEngine(t, scene, diorama.Options{})
	expect(t, imageOf(t, engine), 8, 40, blue)
	for _, part := range []image.Rectangle{image.Rect(16, 128, 48, 192), image.Rect(200, 0, 208, 8), {}, img.Rect} {
		paint(part, color.NRGBA{R: 255, A: 255})
		texture.SetImage(img)
		got, area := imageOf(t, engine), 4*part.Dx()*part.Dy()
		expect(t, got, 8, 40, red)
		if uploaded := engine.Stats().UploadedBytes; uploaded < area || uploaded > area+overhead || (got.NRGBAAt(30, 30).R == 255) != (part == img.Rect) {
			t.Errorf("painting %v uploaded %d bytes, and left the middle %v", part, uploaded, got.NRGBAAt(30, 30))
		}
	}
}

func TestATextureBeyondTheGPUsLimitIsScaledDown(t *testing.T) {
	img := image.NewNRGBA(image.Rect(0, 0, 40_000, 2))
	texture := &asset.Texture{}
	scene, _ := newStage(t)
	scene.Spawn(card(2, asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, ColorMap: asset.Map{Texture: texture}})))
	var log bytes.Buffer
	engine := newEngine(t, scene, diorama.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))})
	for _, width := range []int{20_000, 40_000} {
		draw.Draw(img, image.Rect(0, 0, width, 2), image.NewUniform(color.NRGBA{G: 255, A: 255}), image.Point{}, draw.Src)
		texture.SetImage(img)
		got := imageOf(t, engine)
		expect(t, got, 16, 32, green)
		expect(t, got, 48, 32, asset.RGB(0, float32(width/40_000), 0))
	}
	if strings.Count(log.String(), "40000×2 was scaled down") != 1 {
		t.Errorf("the log is %q", &log)
	}
}

func TestAThickLineWithIndicesGrowsInPlace(t *testing.T) {
	const far = 20_000
	line := asset.Geometry{Topology: asset.Lines, Positions: slices.Repeat([]mgl32.Vec3{{-0.5, 0, 0}}, far)}
	for i := range uint32(far - 1) {
		line.Indices = append(line.Indices, i, i+1)
	}
	mesh := must(asset.NewMesh(line))
	scene, _ := newStage(t)
	scene.Spawn(components.Drawable{Mesh: mesh, Material: asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Color: red, Thickness: 4})})
	engine := newEngine(t, scene, diorama.Options{})
	for i := range uint32(5) {
		ok(t, mesh.Append(asset.Geometry{Topology: asset.Lines, Positions: []mgl32.Vec3{{0, 0, 0}}, Indices: []uint32{far + i - 1, far + i}}))
		ok(t, mesh.Edit(int(far+i), asset.Geometry{Positions: []mgl32.Vec3{{float32(i) / 8, 0, 0}}}))
		expectExtent(t, imageOf(t, engine), red, image.Rect(14, 30, 34+4*int(i), 34))
		if uploaded := engine.Stats().UploadedBytes; i > 0 && uploaded > overhead {
			t.Errorf("step %d uploaded %d bytes", i, uploaded)
		}
	}
}
