package diorama

import (
	"fmt"
	"image"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/overlay"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// lap is the frames in which all of the scene but its shader is replaced.
	lap = 60
	// shaderLife is in frames. It is long because compiling is slow.
	shaderLife = 5 * lap
	// A device keeps up to mostSpares unused pipelines, and as many shader modules.
	mostSpares = 64
)

// soak replaces every part of a scene in turn, so that the scene stays the same size.
type soak struct {
	t      *testing.T
	scene  *frontend.Scene
	engine *Engine
	random *rand.Rand
	frame  int

	families [12]ecs.Entity
	meshes   [12]*asset.Mesh
	textures [12]*asset.Texture
	lights   [3]ecs.Entity
	shader   *asset.Shader
}

func newSoak(t *testing.T, device *Device) *soak {
	s := &soak{t: t, scene: frontend.NewScene(), random: rand.New(rand.NewPCG(1, 1))}
	s.scene.Spawn(components.Camera{}, components.At(0, 0, 12))
	s.scene.AddSystem(func(frontend.Tick) {
		overlay.Of(s.scene).Text(overlay.Place{}, fmt.Sprint(s.frame), overlay.Style{Size: float64(8 + s.frame%4)})
	})
	s.replaceShader()
	for i := range s.families {
		s.replaceFamily(i)
		s.replaceLight(i % len(s.lights))
	}
	var err error
	s.engine, err = NewEngine(s.scene, &Options{Width: 32, Height: 32, Device: device})
	s.check(err)
	t.Cleanup(func() { s.check(s.engine.Close()) })
	return s
}

func (s *soak) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("frame %d: %v", s.frame, err)
	}
}

func (s *soak) place() components.Transform {
	return components.At(6*s.random.Float64()-3, 6*s.random.Float64()-3, s.random.Float64())
}

func (s *soak) color() asset.Color {
	return asset.RGB(s.random.Float32(), s.random.Float32(), s.random.Float32())
}

func (s *soak) image() image.Image {
	return image.NewGray(image.Rect(0, 0, 1+s.random.IntN(16), 1+s.random.IntN(16)))
}

// replaceShader makes a source that was never seen before, in a new shader or in the old one.
func (s *soak) replaceShader() {
	source := fmt.Sprintf("var<storage> gain: array<f32>;\n@fragment fn fragment_main() -> @location(0) vec4f { return vec4f(gain[0] + %d.0); }", s.frame)
	if s.frame/shaderLife%2 == 0 {
		s.shader = asset.NewShader(fmt.Sprint("paint", s.frame), source)
	} else {
		s.shader.SetSource(source)
	}
}

// replaceFamily makes a chain of entities with a new mesh, texture and material.
func (s *soak) replaceFamily(i int) {
	if s.families[i] != 0 {
		s.scene.Destroy(s.families[i])
	}
	s.meshes[i], s.textures[i] = asset.Cone(1, 1, 3+s.random.IntN(12)), asset.NewTexture(s.image())
	options := asset.MaterialOptions{Name: fmt.Sprint(s.frame), Shading: asset.Lambert, Color: s.color(), ColorMap: asset.Map{Texture: s.textures[i]}}
	if i%4 == 0 {
		options = asset.MaterialOptions{Effect: asset.EffectOf(s.shader), Params: asset.Params{"gain": asset.NewBuffer(make([]byte, 4))}}
	}
	drawable := components.Drawable{Mesh: s.meshes[i], Material: asset.NewMaterial(options)}
	s.families[i] = s.scene.Spawn(s.place(), drawable, components.Name(fmt.Sprint("family ", s.frame)), overlay.Label{Text: fmt.Sprint(s.frame % 97)})
	last := s.families[i]
	for range s.random.IntN(6) {
		last = s.scene.SpawnChild(last, s.place(), drawable, components.Tint(s.color()))
	}
	s.scene.SpawnChild(last, s.place(), drawable, components.Instances{Positions: make([]mgl64.Vec3, 1+s.random.IntN(4))})
	s.scene.OnPointer(last, func(frontend.PointerEvent) {})
}

func (s *soak) editFamily(i int) {
	s.textures[i].SetImage(s.image())
	s.check(s.meshes[i].Edit(0, s.firstVertex(s.meshes[i])))
	if s.random.IntN(2) == 0 {
		g, _ := asset.Cone(1, 2, 3+s.random.IntN(12)).Geometry()
		s.check(s.meshes[i].SetGeometry(g))
	}
	ecs.Set(s.scene.World(), s.families[i], s.place())
	material := ecs.Get[components.Drawable](s.scene.World(), s.families[i]).Material
	options := material.Options()
	options.Color = s.color()
	material.SetOptions(options)
}

func (s *soak) firstVertex(mesh *asset.Mesh) asset.Geometry {
	g, _ := mesh.Geometry()
	return asset.Geometry{Positions: []mgl32.Vec3{g.Positions[0].Mul(0.9)}}
}

func (s *soak) replaceLight(kind int) {
	if s.lights[kind] != 0 {
		s.scene.Destroy(s.lights[kind])
	}
	s.lights[kind] = s.scene.Spawn(s.place(), []any{
		components.DirectionalLight{Color: s.color(), Shadows: true},
		components.PointLight{Color: s.color(), Candela: 30, Range: 9},
		components.SpotLight{Color: s.color(), Candela: 90, Range: 9, Outer: 1},
	}[kind])
}

// replaceGraph takes a few shapes in turn, with names and sizes that are new.
func (s *soak) replaceGraph(shape int) {
	name, side := fmt.Sprint("target ", s.frame), 8+s.random.IntN(24)
	draw, show := fg.Clear(s.color(), fg.Forward()), fg.Blit(asset.Attachment{Target: name}, fg.Rect{})
	s.check(s.scene.SetFrameGraph([]fg.Node{
		draw,
		fg.Shadows(fg.ShadowOptions{Size: 256, LampSize: 64 << (side % 2), Cascades: 1}, draw),
		fg.Group(fg.Target(fg.TargetOptions{Name: name, Width: side, Height: side, Keep: true}, draw), show),
		fg.Group(fg.Target(fg.TargetOptions{Name: name, Scale: 0.5}, fg.Capture(name, draw)), show),
	}[shape]))
	if shape == 3 {
		s.scene.Capture(name, func(_ *image.NRGBA, err error) { s.check(err) })
	}
}

func (s *soak) runLap() {
	for range lap {
		if s.frame++; s.frame%shaderLife == 1 && s.frame > 1 {
			s.replaceShader()
		}
		s.replaceFamily(s.frame % len(s.families))
		s.editFamily(s.random.IntN(len(s.families)))
		s.replaceLight(s.frame % len(s.lights))
		if s.frame%3 == 0 {
			s.replaceGraph(s.frame / 3 % 4)
		}
		if s.frame%4 == 0 {
			s.check(s.engine.Resize(16+s.random.IntN(24), 16+s.random.IntN(24)))
		}
		s.check(s.engine.Step(s.t.Context(), time.Second/60))
		if problems := s.engine.Problems(); len(problems) > 0 {
			s.check(problems[0])
		}
	}
}

// holdings is what the process keeps.
type holdings struct{ frame, heapBytes, goroutines, gpuObjects, gpuBytes int }

// mostSpares is what the shaders so far can have left on the device: two pipelines and two modules each.
func (h holdings) mostSpares() int { return 2 * min(2*((h.frame-1)/shaderLife), mostSpares) }

// measure runs a lap that is the same each time, so that two of its results can be compared closely.
func (s *soak) measure(device *Device) holdings {
	random := s.random
	s.random = rand.New(rand.NewPCG(2, 2))
	s.runLap()
	s.random = random
	_, err := s.engine.Image(s.t.Context())
	s.check(err)
	if s.engine.Stats().Drawn < len(s.families) {
		s.t.Fatalf("frame %d drew only %d entities", s.frame, s.engine.Stats().Drawn)
	}
	h := holdings{frame: s.frame, gpuObjects: device.gpu.LiveObjects(), gpuBytes: s.engine.Stats().GPUBytes, goroutines: runtime.NumGoroutine()}
	var memory runtime.MemStats
	runtime.GC()
	runtime.GC() // The second empties what the first left in sync.Pools.
	runtime.ReadMemStats(&memory)
	h.heapBytes = int(memory.HeapAlloc)
	s.t.Logf("%+v", h)
	return h
}

// openOwnDevice returns one whose objects are all the test's.
func openOwnDevice(t *testing.T) *Device {
	device, err := OpenDevice(nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := device.Close(); err != nil {
			t.Error(err)
		}
	})
	return device
}

func TestSoak(t *testing.T) {
	device := openOwnDevice(t)
	s := newSoak(t, device)
	var held []holdings
	testkit.ExpectFlatMemory(t, func() {
		for s.runLap(); s.frame+lap < *testkit.SoakFrames*(len(held)+1)/testkit.Laps; {
			s.runLap()
		}
		held = append(held, s.measure(device))
	})
	early, last := held[0], held[len(held)-1]
	spares := last.mostSpares() - early.mostSpares()
	if last.heapBytes > early.heapBytes+128<<10+spares*16<<10 {
		t.Errorf("the heap grew from %d bytes to %d", early.heapBytes, last.heapBytes)
	}
	if last.goroutines > early.goroutines {
		t.Errorf("the goroutines grew from %d to %d", early.goroutines, last.goroutines)
	}
	if last.gpuObjects > early.gpuObjects+spares || last.gpuBytes > early.gpuBytes {
		t.Errorf("the GPU's objects grew from %d, of %d bytes, to %d, of %d", early.gpuObjects, early.gpuBytes, last.gpuObjects, last.gpuBytes)
	}
}

func TestEditsOfAShaderDoNotPileUpOnTheDevice(t *testing.T) {
	device, scene := openOwnDevice(t), frontend.NewScene()
	shader, result := asset.NewShader("count", ""), asset.NewBuffer(make([]byte, 4))
	material := asset.NewMaterial(asset.MaterialOptions{Effect: asset.EffectOf(shader), Params: asset.Params{"n": result}})
	s := &soak{t: t}
	s.check(scene.SetFrameGraph(fg.Group(fg.Compute(material, 1, 1, 1), fg.CaptureBuffer("n", result))))
	e, err := NewEngine(scene, &Options{Width: 1, Height: 1, Device: device, FramesInFlight: 1})
	s.check(err)
	defer func() { s.check(e.Close()) }()
	var objects []int
	// The last sources are the first again, which the device has dropped by then.
	for s.frame = range mostSpares + 8 {
		want := byte(s.frame % (mostSpares + 4))
		shader.SetSource(fmt.Sprintf("var<storage, read_write> n: u32;\n@compute @workgroup_size(1) fn compute_main() { n = %d; }", want))
		var got []byte
		scene.CaptureBuffer("n", func(data []byte, _ error) { got = data })
		s.check(e.Step(t.Context(), 0))
		if len(got) == 0 || got[0] != want {
			t.Fatalf("the shader wrote %v, want %d", got, want)
		}
		objects = append(objects, device.gpu.LiveObjects())
	}
	if last := objects[mostSpares+2:]; slices.Max(last) != last[0] {
		t.Errorf("the objects grew with each edit: %v", last)
	}
}
