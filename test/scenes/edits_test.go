package scenes_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"log/slog"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl32"
)

func TestAnEditUploadsItsOwnRangeAndBoundsFollow(t *testing.T) {
	// All but the last square are far out of view.
	var g asset.Geometry
	for i := range uint32(5000) {
		for _, p := range stage.Square().Positions {
			g.Positions = append(g.Positions, p.Add(mgl32.Vec3{100, 0, 0}))
		}
		g.Indices = append(g.Indices, 4*i, 4*i+1, 4*i+2, 4*i, 4*i+2, 4*i+3)
	}
	mesh := testkit.Must(asset.NewMesh(g))
	scene, _ := stage.New(t)
	e := scene.Spawn(components.Drawable{Mesh: mesh, Material: stage.Unlit(stage.Red)})
	engine := stage.NewEngine(t, scene, diorama.Options{})
	check := func(want image.Rectangle, mostBytes int) {
		t.Helper()
		stage.ExpectExtent(t, stage.Image(t, engine), stage.Red, want)
		if s := engine.Stats(); s.UploadedBytes > mostBytes || (s.Drawn == 0) != want.Empty() {
			t.Errorf("%d bytes were uploaded, and %d entities drawn", s.UploadedBytes, s.Drawn)
		}
	}
	check(image.Rectangle{}, 1<<20)
	testkit.OK(t, mesh.Edit(400, asset.Geometry{Positions: stage.Square().Positions}))
	check(image.Rect(32, 24, 40, 32), stage.FrameOverhead)
	for range 40 { // The first rays try every triangle, and the rest use a hierarchy.
		if hit, _ := scene.Pick(39, 31); hit.Entity != e || hit.Triangle != 200 {
			t.Fatalf("picked %+v", hit)
		}
	}
	// The first append makes room for as much again.
	for i, mostBytes := range []int{1 << 20, stage.FrameOverhead} {
		vertices, _ := mesh.Len()
		testkit.OK(t, mesh.Append(asset.Geometry{Positions: []mgl32.Vec3{{0, -0.5 * float32(i+1), 0}, {0.25, -0.5 * float32(i+1), 0}}, Indices: []uint32{400, uint32(vertices), uint32(vertices + 1)}}))
		check(image.Rect(32, 24, 40, 48+16*i), mostBytes)
	}
	testkit.OK(t, mesh.Truncate(400, 600))
	check(image.Rectangle{}, stage.FrameOverhead)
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
		testkit.OK(t, mesh.Append(g))
	case roll < 6:
		count = min(count, vertices)
		testkit.OK(t, mesh.Edit(random.IntN(vertices-count+1), some(count)))
	case roll == 6 && c.indexed:
		testkit.OK(t, mesh.EditIndices(indices-6, corners(6, 6)))
	default:
		kept := max(vertices-count, 0)
		testkit.OK(t, mesh.EditIndices(0, corners(min(kept, indices), kept)))
		testkit.OK(t, mesh.Truncate(kept, min(kept, indices)))
	}
}

func TestAMeshEditedAtRandomDrawsAsItWouldAfresh(t *testing.T) {
	for name, c := range map[string]meshKind{
		"triangles": {asset.Triangles, false, 10, 0}, "indexed": {asset.Triangles, true, 10, 0}, "thick lines": {asset.Lines, true, 10, 3},
		"indexed points": {asset.Points, true, 10, 2}, "cloud": {asset.Points, false, 3000, 0},
	} {
		t.Run(name, func(t *testing.T) {
			random, mesh := rand.New(rand.NewPCG(5, 5)), &asset.Mesh{}
			newScene := func() *frontend.Scene {
				scene, _ := stage.New(t)
				scene.Spawn(components.Drawable{Mesh: mesh, Material: asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, DoubleSided: true, Thickness: c.thickness})})
				stage.SetGraph(t, scene, fg.PointBudget(2000, fg.Forward()))
				return scene
			}
			engine := stage.NewEngine(t, newScene(), diorama.Options{})
			for frame := range 40 {
				for range random.IntN(4) {
					c.edit(t, mesh, random)
				}
				if got, want := stage.Image(t, engine), stage.Render(t, newScene()); !bytes.Equal(got.Pix, want.Pix) {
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
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(2, asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, ColorMap: asset.Map{Texture: texture}})))
	engine := stage.NewEngine(t, scene, diorama.Options{})
	stage.ExpectPixel(t, stage.Image(t, engine), 8, 40, stage.Blue)
	for _, part := range []image.Rectangle{image.Rect(16, 128, 48, 192), image.Rect(200, 0, 208, 8), {}, img.Rect} {
		paint(part, color.NRGBA{R: 255, A: 255})
		texture.SetImage(img)
		got, area := stage.Image(t, engine), 4*part.Dx()*part.Dy()
		stage.ExpectPixel(t, got, 8, 40, stage.Red)
		if uploaded := engine.Stats().UploadedBytes; uploaded < area || uploaded > area+stage.FrameOverhead || (got.NRGBAAt(30, 30).R == 255) != (part == img.Rect) {
			t.Errorf("painting %v uploaded %d bytes, and left the middle %v", part, uploaded, got.NRGBAAt(30, 30))
		}
	}
}

func TestATextureBeyondTheGPUsLimitIsScaledDown(t *testing.T) {
	img := image.NewNRGBA(image.Rect(0, 0, 40_000, 2))
	texture := &asset.Texture{}
	scene, _ := stage.New(t)
	scene.Spawn(stage.Card(2, asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, ColorMap: asset.Map{Texture: texture}})))
	var log bytes.Buffer
	engine := stage.NewEngine(t, scene, diorama.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))})
	for _, width := range []int{20_000, 40_000} {
		draw.Draw(img, image.Rect(0, 0, width, 2), image.NewUniform(color.NRGBA{G: 255, A: 255}), image.Point{}, draw.Src)
		texture.SetImage(img)
		got := stage.Image(t, engine)
		stage.ExpectPixel(t, got, 16, 32, stage.Green)
		stage.ExpectPixel(t, got, 48, 32, asset.RGB(0, float32(width/40_000), 0))
	}
	if strings.Count(log.String(), "40000×2 was scaled down") != 1 {
		t.Errorf("the log is %q", &log)
	}
}
