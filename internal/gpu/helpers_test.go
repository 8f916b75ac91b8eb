package gpu

import (
	"encoding/binary"
	"image"
	"math"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/testkit"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// The IDs of the objects that most test frames have.
const (
	targetID frame.ID = iota + 1
	pipelineID
	verticesID
	indicesID
	uniformsID
	groupID
	sourceID
	spareID
)

type rgba = [4]byte

var (
	black = rgba{0, 0, 0, 255}
	red   = rgba{255, 0, 0, 255}
	green = rgba{0, 255, 0, 255}
	blue  = rgba{0, 0, 255, 255}
	white = rgba{255, 255, 255, 255}
)

// openDevice opens the software device, whose Close fails the test on a leak.
func openDevice(t testing.TB) *Device {
	t.Helper()
	d, err := Open(Options{Software: true})
	testkit.OK(t, err)
	t.Cleanup(func() { testkit.OK(t, d.Close()) })
	return d
}

func openContext(t testing.TB, d *Device, window *Window) *Context {
	t.Helper()
	c, err := d.NewContext(window)
	testkit.OK(t, err)
	t.Cleanup(func() { testkit.OK(t, c.Close()) })
	return c
}

func offscreen(t testing.TB) *Context {
	t.Helper()
	return openContext(t, openDevice(t), nil)
}

func run(c *Context, f *frame.Frame) Result {
	results := make(chan Result, 1)
	c.Submit(f, func(r Result) { results <- r })
	return <-results
}

// render returns a frame's first read.
func render(t testing.TB, c *Context, f *frame.Frame) Pixels {
	t.Helper()
	result := run(c, f)
	testkit.OK(t, result.Err)
	return result.Pixels[0]
}

// expect compares every pixel with a computed one, within a tolerance per channel.
func expect(t testing.TB, p Pixels, tolerance int, want func(x, y int) rgba) {
	t.Helper()
	if len(p.Data) == 0 || len(p.Data) != p.Width*p.Height*4 {
		t.Fatalf("%d bytes for %d×%d pixels", len(p.Data), p.Width, p.Height)
	}
	for i := range p.Width * p.Height {
		x, y := i%p.Width, i/p.Width
		got, want := rgba(p.Data[4*i:]), want(x, y)
		for channel := range got {
			if diff := int(got[channel]) - int(want[channel]); max(diff, -diff) > tolerance {
				t.Fatalf("pixel (%d, %d) is %v, want %v", x, y, got, want)
			}
		}
	}
}

func all(c rgba) func(x, y int) rgba { return func(int, int) rgba { return c } }

func columns(colors ...rgba) func(x, y int) rgba { return func(x, _ int) rgba { return colors[x] } }

func texels(width, height int, at func(x, y int) rgba) []byte {
	var data []byte
	for i := range width * height {
		c := at(i%width, i/width)
		data = append(data, c[:]...)
	}
	return data
}

func bytesOf[T float32 | uint32 | uint16](values ...T) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return data
}

func toLinear(v byte) float64 {
	s := float64(v) / 255
	return choose(s <= 0.04045, s/12.92, math.Pow((s+0.055)/1.055, 2.4))
}

func toSRGB(l float64) byte {
	return byte(math.Round(255 * choose(l <= 0.0031308, l*12.92, 1.055*math.Pow(l, 1/2.4)-0.055)))
}

func addBuffer(f *frame.Frame, id frame.ID, usage frame.BufferUsage, data []byte) {
	f.Buffers = append(f.Buffers, frame.Buffer{ID: id, Usage: usage, Size: uint64(len(data))})
	f.Writes = append(f.Writes, frame.Write{Buffer: id, Data: data})
}

// canvas returns a frame that clears a target to black and reads it back.
func canvas(width, height int) *frame.Frame {
	return &frame.Frame{
		Textures: []frame.Texture{{ID: targetID, Format: frame.RGBA8, Width: width, Height: height}},
		Passes: []frame.Pass{{
			Colors: [frame.MaxColors]frame.ID{targetID}, ClearColor: true, Background: [4]float64{0, 0, 0, 1},
			Reads: []frame.Read{{Texture: targetID, Rect: image.Rect(0, 0, width, height)}},
		}},
	}
}

const flatShader = `
struct Paint { color: vec4f, depth: f32 }
@group(0) @binding(0) var<uniform> paint: Paint;
@vertex fn vertex_main(@location(0) p: vec2f) -> @builtin(position) vec4f { return vec4f(p, paint.depth, 1.0); }
@fragment fn fragment_main() -> @location(0) vec4f { return paint.color; }
`

// The paints of a flat frame, as dynamic offsets.
const (
	nearRed = 256 * iota
	farGreen
	halfBlue
)

// The shapes of a flat frame, as vertex offsets. Both wind counter-clockwise.
const (
	// wholeTarget covers every pixel.
	wholeTarget = 24 * iota
	// lowerLeft lies under the diagonal from the top left corner.
	lowerLeft
)

// flat returns a canvas with all that flatDraw needs.
func flat(width, height int, draws ...frame.Draw) *frame.Frame {
	f := canvas(width, height)
	layout := frame.Layout{frame.DynamicUniform}
	f.Pipelines = []frame.NamedPipeline{{ID: pipelineID, Pipeline: frame.Pipeline{
		Source: flatShader, State: asset.State{DepthTest: asset.LessOrEqual}, Colors: [frame.MaxColors]frame.Format{frame.RGBA8},
		Layouts: [frame.MaxGroups]frame.Layout{layout},
		Streams: [frame.MaxStreams]frame.Stream{{Attribute: frame.Float2}},
	}}}
	addBuffer(f, verticesID, frame.VertexBuffer, bytesOf[float32](-1, -1, 3, -1, -1, 3, -1, -1, 1, -1, -1, 1))
	paints := make([]byte, 3*256)
	copy(paints[nearRed:], bytesOf[float32](1, 0, 0, 1, 0.75))
	copy(paints[farGreen:], bytesOf[float32](0, 1, 0, 1, 0.25))
	copy(paints[halfBlue:], bytesOf[float32](0, 0, 0.5, 0.5, 0.75))
	addBuffer(f, uniformsID, frame.UniformBuffer, paints)
	f.Groups = []frame.BindGroup{{ID: groupID, Layout: layout, Entries: []frame.Entry{{Object: uniformsID, Size: 32}}}}
	f.Passes[0].Draws = draws
	return f
}

func flatDraw(shape uint64, paint uint32, viewport image.Rectangle) frame.Draw {
	return frame.Draw{
		Pipeline: pipelineID, Viewport: viewport, Count: 3, Instances: 1,
		Groups:  [frame.MaxGroups]frame.Binding{{Group: groupID, Offset: paint}},
		Streams: []frame.Slice{{Buffer: verticesID, Offset: shape}},
	}
}

// span is a viewport over some columns of a target one pixel high.
func span(from, to int) image.Rectangle { return image.Rect(from, 0, to, 1) }

// redFrame paints a target of four pixels red.
func redFrame() *frame.Frame { return flat(4, 1, flatDraw(wholeTarget, nearRed, span(0, 4))) }
