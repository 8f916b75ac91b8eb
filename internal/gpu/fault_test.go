package gpu

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/testkit"
)

// parts points into a redFrame, for a fault to spoil.
type parts struct {
	*frame.Frame
	pipeline *frame.Pipeline
	target   *frame.Texture
	pass     *frame.Pass
	draw     *frame.Draw
}

func (p parts) add(t frame.Texture) {
	t.ID, t.Width, t.Height = spareID, 4, 1
	p.Textures = append(p.Textures, t)
}

func (p parts) bind(kind frame.SlotKind, entry frame.Entry) {
	p.Groups = append(p.Groups, frame.BindGroup{ID: 50, Layout: frame.Layout{kind}, Entries: []frame.Entry{entry}})
}

var faults = []struct {
	name, want string
	spoil      func(parts)
}{
	{"bad WGSL", "wgsl:1:", func(p parts) { p.pipeline.Source = "fn (" }},
	{"binary WGSL", "creating pipeline", func(p parts) { p.pipeline.Source, p.pipeline.Label = "\xff\x00", "\xc3\x00" }},
	{"no WGSL", "vertex_main", func(p parts) { p.pipeline.Source = "" }},
	{"layout unlike shader", "creating pipeline", func(p parts) { p.pipeline.Layouts[0][0] = frame.FloatTexture }},
	{"unknown slot", "kind of slot", func(p parts) { p.pipeline.Layouts[0][1] = 99 }},
	{"unknown attribute", "attribute", func(p parts) { p.pipeline.Streams[0].Attribute = 99 }},
	{"distant location", "creating pipeline", func(p parts) { p.pipeline.Streams[0].Location = 255 }},
	{"unknown topology", "topology", func(p parts) { p.pipeline.Topology = 99 }},
	{"colour as depth format", "depth format", func(p parts) { p.pipeline.Depth, p.pipeline.State.DepthWrite = frame.RGBA8, asset.On }},
	{"depth as colour format", "colour format", func(p parts) { p.pipeline.Colors[0] = frame.Depth32Float }},
	{"no formats", "creating pipeline", func(p parts) { p.pipeline.Colors[0] = frame.NoFormat }},
	{"pipeline samples", "not 3", func(p parts) { p.pipeline.Samples = 3 }},
	{"pipeline unlike pass", "Incompatible", func(p parts) { p.pipeline.Colors[0] = frame.SRGBA8 }},

	{"zero ID", "zero or in use", func(p parts) { p.target.ID = 0 }},
	{"ID in use", "zero or in use", func(p parts) { p.target.ID = verticesID }},
	{"unknown release", "no object 99", func(p parts) { p.Releases = []frame.ID{99} }},

	{"huge buffer", "over the device's limit", func(p parts) { p.Buffers[0].Size = 1 << 62 }},
	{"odd buffer", "multiple of four", func(p parts) { p.Buffers[0].Size = 49 }},
	{"empty buffer", "outside the 0 bytes", func(p parts) { p.Buffers[1].Size, p.Writes[1].Data = 0, nil }},
	{"wrong usage", "usage", func(p parts) { p.Buffers[0].Usage = frame.IndexBuffer }},
	{"write to nothing", "no buffer 99", func(p parts) { p.Writes[0].Buffer = 99 }},
	{"write past the end", "overruns", func(p parts) { p.Writes[0].Offset = 4 }},
	{"write that wraps", "overruns", func(p parts) { p.Writes[0].Offset = math.MaxUint64 - 3 }},
	{"unaligned write", "writing to buffer", func(p parts) { p.Writes[0].Data = []byte{1} }},

	{"zero texture", "0×1", func(p parts) { p.target.Width = 0 }},
	{"negative texture", "4×-1", func(p parts) { p.target.Height = -1 }},
	{"huge texture", "texels a side", func(p parts) { p.target.Width = 1<<32 + 4 }},
	{"no format", "not a format", func(p parts) { p.target.Format = frame.NoFormat }},
	{"unknown format", "not a format", func(p parts) { p.target.Format = 99 }},
	{"texture samples", "not 2", func(p parts) { p.target.Samples = 2 }},
	{"too few pixels", "need 16 bytes", func(p parts) { p.target.Pixels = make([]byte, 15) }},
	{"depth pixels", "cannot have pixels", func(p parts) { p.add(frame.Texture{Format: frame.Depth32Float, Pixels: make([]byte, 16)}) }},

	{"too few entries", "0 entries", func(p parts) { p.Groups[0].Entries = nil }},
	{"binding past the end", "overrun", func(p parts) { p.Groups[0].Entries[0].Size = math.MaxUint64 }},
	{"binding too small", "size", func(p parts) { p.Groups[0].Entries[0].Size = 4 }},
	{"buffer as texture", "no texture", func(p parts) { p.bind(frame.FloatTexture, frame.Entry{Object: uniformsID}) }},
	{"unknown wrap", "wrap", func(p parts) { p.bind(frame.FilteringSampler, frame.Entry{Sampler: asset.Sampler{WrapV: 9}}) }},
	{"sampled depth", "creating bind group", func(p parts) {
		p.add(frame.Texture{Format: frame.Depth32Float})
		p.bind(frame.FloatTexture, frame.Entry{Object: spareID})
	}},

	{"no attachment", "no attachment", func(p parts) { p.pass.Colors[0] = 0 }},
	{"unknown attachment", "no texture 99", func(p parts) { p.pass.Depth = 99 }},
	{"colour as depth", "not a depth attachment", func(p parts) { p.pass.Depth = targetID }},
	{"sampled attachment", "not a colour attachment", func(p parts) { p.target.Pixels = make([]byte, 16) }},
	{"resolve to itself", "gpu:", func(p parts) { p.pass.Resolves[0] = targetID }},
	{"attachments differ", "differing sizes", func(p parts) { addDepth(p.Frame); p.Textures[1].Width = 2 }},

	{"no pipeline", "draw 0: there is no pipeline 0", func(p parts) { p.draw.Pipeline = 0 }},
	{"unknown group", "no bind group 99", func(p parts) { p.draw.Groups[0].Group = 99 }},
	{"no group", "BindGroup", func(p parts) { p.draw.Groups[0].Group = 0 }},
	{"unaligned offset", "alignment", func(p parts) { p.draw.Groups[0].Offset = 32 }},
	{"offset past the end", "overrun", func(p parts) { p.draw.Groups[0].Offset = math.MaxUint32 - 255 }},
	{"no stream", "vertex buffer", func(p parts) { p.draw.Streams[0].Buffer = 0 }},
	{"stream at the end", "outside the 48 bytes", func(p parts) { p.draw.Streams[0].Offset = 48 }},
	{"unaligned stream", "multiple", func(p parts) { p.draw.Streams[0].Offset = 1 }},
	{"too many vertices", "beyond", func(p parts) { p.draw.Count = math.MaxUint32 }},
	{"unknown indices", "no buffer 99", func(p parts) { p.draw.Indices.Buffer = 99 }},
	{"too many indices", "beyond", func(p parts) {
		addBuffer(p.Frame, indicesID, frame.IndexBuffer, bytesOf[uint32](0, 1))
		p.draw.Indices.Buffer = indicesID
	}},
	{"empty viewport", "viewport", func(p parts) { p.draw.Viewport = image.Rectangle{} }},
	{"viewport outside", "viewport", func(p parts) { p.draw.Viewport = span(-1, 3) }},

	{"read of nothing", "no texture 99", func(p parts) { p.pass.Reads = append(p.pass.Reads, frame.Read{Texture: 99}) }},
	{"read outside", "outside", func(p parts) { p.pass.Reads[0].Rect = span(1, 5) }},
	{"empty read", "empty", func(p parts) { p.pass.Reads[0].Rect = span(1, 1) }},
	{"read of floats", "not RGBA8", func(p parts) {
		p.add(frame.Texture{Format: frame.RGBA16Float})
		p.pass.Reads[0].Texture = spareID
	}},
}

// stillWorks checks a context with a frame that shares no ID with other frames.
func stillWorks(t *testing.T, c *Context) {
	t.Helper()
	const id = 1000
	expect(t, render(t, c, &frame.Frame{
		Textures: []frame.Texture{{ID: id, Format: frame.RGBA8, Width: 4, Height: 1}},
		Passes: []frame.Pass{{
			Colors: [frame.MaxColors]frame.ID{id}, ClearColor: true, Background: [4]float64{0, 1, 0, 1},
			Reads: []frame.Read{{Texture: id, Rect: span(0, 4)}},
		}},
		Releases: []frame.ID{id},
	}), 0, all(green))
}

func TestFaultsAreErrors(t *testing.T) {
	d := openDevice(t)
	for _, fault := range faults {
		t.Run(fault.name, func(t *testing.T) {
			c := openContext(t, d, nil)
			f := redFrame()
			fault.spoil(parts{f, &f.Pipelines[0].Pipeline, &f.Textures[0], &f.Passes[0], &f.Passes[0].Draws[0]})
			result := run(c, f)
			testkit.ExpectError(t, result.Err, fault.want)
			if result.Pixels != nil || result.Err != nil && strings.Contains(result.Err.Error(), "panic") {
				t.Errorf("got %+v", result)
			}
			stillWorks(t, c)
			expect(t, render(t, openContext(t, d, nil), redFrame()), 0, all(red))
		})
	}
}

func TestFailedFrameKeepsItsOtherObjects(t *testing.T) {
	c := offscreen(t)
	f := redFrame()
	bad := frame.NamedPipeline{ID: spareID, Pipeline: frame.Pipeline{Label: "smoke", Source: "fn ("}}
	f.Pipelines = []frame.NamedPipeline{bad, f.Pipelines[0]}
	testkit.ExpectError(t, run(c, f).Err, "smoke")

	later := &frame.Frame{Passes: f.Passes}
	expect(t, render(t, c, later), 0, all(red))
	later.Passes[0].Draws[0].Pipeline = spareID
	testkit.ExpectError(t, run(c, later).Err, "could not be created: smoke")
	testkit.OK(t, run(c, &frame.Frame{Releases: []frame.ID{spareID}}).Err)
}

// They are compiled at once, and the library reports all their errors to one place.
func TestEachOfManyPipelinesIsItselfAndHasItsOwnFault(t *testing.T) {
	const count = 80 // More than the cache has spares.
	for _, faulty := range []bool{false, true} {
		f := flat(count, 1)
		var want []rgba
		var labels, got []string
		for i := range count {
			named, draw := f.Pipelines[0], flatDraw(wholeTarget, nearRed, span(i, i+1))
			named.ID, named.Fallback, named.Pipeline.Label = frame.ID(100+i), flatShader, fmt.Sprint("number ", i)
			named.Pipeline.Source = strings.Replace(flatShader, "return paint.color", fmt.Sprintf("return vec4f(0.0, %d.0 / 255.0, 0.0, 1.0)", i), 1)
			if want = append(want, rgba{0, byte(i), 0, 255}); faulty && i%10 < 2 {
				named.Pipeline.Source = strings.Replace(flatShader, "@location(0) p:", "@location(1) p:", 1)
				want[i], labels = red, append(labels, named.Pipeline.Label)
			}
			draw.Pipeline = named.ID
			f.Pipelines, f.Passes[0].Draws = append(f.Pipelines, named), append(f.Passes[0].Draws, draw)
		}
		result := run(offscreen(t), f)
		testkit.OK(t, result.Err)
		expect(t, result.Pixels[0], 0, columns(want...))
		for _, fault := range result.Faults {
			if strings.Contains(fault.Message, fault.Label) {
				got = append(got, fault.Label)
			}
		}
		if !slices.Equal(got, labels) {
			t.Errorf("the faults are of %v, want %v", got, labels)
		}
	}
}

func TestPanicIsAnError(t *testing.T) {
	c := offscreen(t)
	testkit.ExpectError(t, run(c, nil).Err, "panic: runtime error")
	stillWorks(t, c)
}

func TestLostDevice(t *testing.T) {
	d := openDevice(t)
	c := openContext(t, d, nil)
	f := redFrame()
	render(t, c, f)

	// The first frame is on the GPU when the device is lost.
	again := &frame.Frame{Writes: f.Writes, Passes: f.Passes}
	inFlight := make(chan Result, 1)
	resume := pause(d)
	c.Submit(again, func(r Result) { inFlight <- r })
	d.thread.Post(d.driver.device.Destroy)
	resume()
	if r := <-inFlight; r.Err == nil {
		expect(t, r.Pixels[0], 0, all(red))
	}
	testkit.ExpectError(t, run(c, again).Err, "the device is lost", "open new ones", "goroutine ")
	testkit.ExpectError(t, run(c, &frame.Frame{}).Err, "lost")
	testkit.ExpectError(t, run(openContext(t, d, nil), redFrame()).Err, "lost")
}
