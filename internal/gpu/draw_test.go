package gpu

import (
	"image"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/testkit"
)

func TestTriangle(t *testing.T) {
	f := flat(16, 8, flatDraw(lowerLeft, nearRed, image.Rect(0, 0, 16, 8)))
	expect(t, render(t, offscreen(t), f), 0, func(x, y int) rgba { return choose(x <= 2*y, red, black) })
}

func TestCulling(t *testing.T) {
	for _, clockwise := range []bool{false, true} {
		f := redFrame()
		f.Pipelines[0].Pipeline.State.Cull, f.Pipelines[0].Pipeline.Clockwise = asset.CullBack, clockwise
		expect(t, render(t, offscreen(t), f), 0, all(choose(clockwise, black, red)))
	}
}

func TestLinesAndPoints(t *testing.T) {
	for topology, want := range map[asset.Topology][]rgba{
		asset.Points: {red, black, black, red},
		asset.Lines:  {red, red, red, black},
	} {
		f := redFrame()
		f.Pipelines[0].Pipeline.Topology = topology
		f.Writes[0].Data = choose(topology == asset.Lines, bytesOf[float32](-1, 0, 0.5, 0), bytesOf[float32](-0.75, 0, 0.75, 0))
		f.Passes[0].Draws[0].Count = 2
		expect(t, render(t, offscreen(t), f), 0, columns(want...))
	}
}

func TestInstancing(t *testing.T) {
	const shader = `
@group(0) @binding(0) var<uniform> shift: f32;
@group(1) @binding(0) var<storage> colors: array<vec4f>;
struct Varying { @builtin(position) position: vec4f, @location(0) color: vec4f }
@vertex fn vertex_main(@location(0) corner: vec3f, @location(3) slot: u32) -> Varying {
	return Varying(vec4f((corner.x + f32(slot) + shift) / 4.0 - 1.0, corner.yz, 1.0), colors[slot]);
}
@fragment fn fragment_main(v: Varying) -> @location(0) vec4f { return v.color; }
`
	const slotsID, colorsID, colorGroupID = 20, 21, 22
	layouts := [frame.MaxGroups]frame.Layout{{frame.DynamicUniform}, {frame.ReadOnlyStorage}}
	f := canvas(8, 1)
	f.Pipelines = []frame.NamedPipeline{{ID: pipelineID, Pipeline: frame.Pipeline{
		Source: shader, Colors: [frame.MaxColors]frame.Format{frame.RGBA8}, Layouts: layouts,
		Streams: [frame.MaxStreams]frame.Stream{{Attribute: frame.Float3}, {Attribute: frame.Uint, Location: 3, PerInstance: true}},
	}}}
	addBuffer(f, verticesID, frame.VertexBuffer, bytesOf[float32](0, -1, 0, 1, -1, 0, 1, 1, 0, 0, 1, 0))
	addBuffer(f, indicesID, frame.IndexBuffer, append(bytesOf[uint16](0, 1, 2, 0, 2, 3), bytesOf[uint32](0, 1, 2, 0, 2, 3)...))
	addBuffer(f, slotsID, frame.VertexBuffer, bytesOf[uint32](2, 0, 1))
	addBuffer(f, colorsID, frame.StorageBuffer, bytesOf[float32](1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1))
	f.Buffers = append(f.Buffers, frame.Buffer{ID: uniformsID, Usage: frame.UniformBuffer, Size: 512})
	f.Writes = append(f.Writes, frame.Write{Buffer: uniformsID, Offset: 256, Data: bytesOf[float32](4)})
	f.Groups = []frame.BindGroup{
		{ID: groupID, Layout: layouts[0], Entries: []frame.Entry{{Object: uniformsID, Size: 16}}},
		{ID: colorGroupID, Layout: layouts[1], Entries: []frame.Entry{{Object: colorsID}}},
	}
	first := frame.Draw{
		Pipeline: pipelineID, Viewport: span(0, 8), Count: 6, Instances: 3,
		Groups:  [frame.MaxGroups]frame.Binding{{Group: groupID}, {Group: colorGroupID}},
		Streams: []frame.Slice{{Buffer: verticesID}, {Buffer: slotsID}},
		Indices: frame.Slice{Buffer: indicesID}, ShortIndices: true,
	}
	second := first
	second.Groups[0].Offset, second.FirstInstance, second.Instances = 256, 1, 2
	second.Indices.Offset, second.ShortIndices = 12, false
	f.Passes[0].Draws = []frame.Draw{first, second}
	expect(t, render(t, offscreen(t), f), 0, columns(red, green, blue, black, red, green, black, black))
}

func TestDepth(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*frame.Pipeline)
		want   []rgba
	}{
		"nearer wins": {func(*frame.Pipeline) {}, []rgba{red, red, green, red}},
		"no writes":   {func(p *frame.Pipeline) { p.State.DepthWrite = asset.Off }, []rgba{red, green, green, red}},
		"always":      {func(p *frame.Pipeline) { p.State.DepthTest = asset.Always }, []rgba{red, green, green, red}},
	} {
		t.Run(name, func(t *testing.T) {
			f := flat(4, 1,
				flatDraw(wholeTarget, nearRed, span(0, 2)),
				flatDraw(wholeTarget, farGreen, span(1, 4)),
				flatDraw(wholeTarget, nearRed, span(3, 4)))
			addDepth(f)
			test.change(&f.Pipelines[0].Pipeline)
			expect(t, render(t, offscreen(t), f), 0, columns(test.want...))
		})
	}
}

func addDepth(f *frame.Frame) {
	depth := f.Textures[0]
	depth.ID, depth.Format = spareID, frame.Depth32Float
	f.Textures = append(f.Textures, depth)
	f.Passes[0].Depth, f.Passes[0].ClearDepth = spareID, true
	f.Pipelines[0].Pipeline.Depth, f.Pipelines[0].Pipeline.State.DepthWrite = frame.Depth32Float, asset.On
}

func TestDepthOnlyPassHidesLaterDraws(t *testing.T) {
	const depthOnlyID = 20
	f := flat(2, 1, flatDraw(wholeTarget, farGreen, span(0, 2)))
	addDepth(f)
	depthOnly := f.Pipelines[0].Pipeline
	depthOnly.Colors[0] = frame.NoFormat
	f.Pipelines = append(f.Pipelines, frame.NamedPipeline{ID: depthOnlyID, Pipeline: depthOnly})
	occluder := flatDraw(wholeTarget, nearRed, span(0, 1))
	occluder.Pipeline = depthOnlyID
	f.Passes[0].ClearDepth = false
	f.Passes = []frame.Pass{{Depth: spareID, ClearDepth: true, Draws: []frame.Draw{occluder}}, f.Passes[0]}
	expect(t, render(t, offscreen(t), f), 0, columns(black, green))
}

func TestBlending(t *testing.T) {
	for state, want := range map[asset.State]rgba{
		{Blending: asset.BlendReplace}: {0, 0, 128, 128},
		{Blending: asset.BlendOver}:    {128, 0, 128, 255},
		{ColorWrite: asset.Off}:        red,
	} {
		f := flat(1, 1, flatDraw(wholeTarget, halfBlue, span(0, 1)))
		f.Passes[0].Background = [4]float64{1, 0, 0, 1}
		f.Pipelines[0].Pipeline.State = state
		expect(t, render(t, offscreen(t), f), 1, all(want))
	}
}

func TestMultisampleResolve(t *testing.T) {
	const multisampledID = 20
	f := flat(8, 8, flatDraw(lowerLeft, nearRed, image.Rect(0, 0, 8, 8)))
	addDepth(f)
	f.Textures[1].Samples = 4
	f.Textures = append(f.Textures, frame.Texture{ID: multisampledID, Format: frame.RGBA8, Width: 8, Height: 8, Samples: 4})
	f.Pipelines[0].Pipeline.Samples = 4
	f.Passes[0].Colors[0], f.Passes[0].Resolves[0] = multisampledID, targetID
	expect(t, render(t, offscreen(t), f), 1, func(x, y int) rgba {
		if x == y {
			return rgba{128, 0, 0, 255}
		}
		return choose(x < y, red, black)
	})
}

func TestAttachmentsPersistBetweenFrames(t *testing.T) {
	c := offscreen(t)
	f := redFrame()
	render(t, c, f)
	next := f.Passes[0]
	next.ClearColor, next.Draws = false, []frame.Draw{flatDraw(wholeTarget, farGreen, span(1, 2)), {}}
	expect(t, render(t, c, &frame.Frame{Passes: []frame.Pass{next}}), 0, columns(red, green, red, red))
}

func TestPartialReads(t *testing.T) {
	pattern := func(x, y int) rgba { return rgba{byte(x), byte(y), byte(x ^ y), 255} }
	rects := []image.Rectangle{
		image.Rect(3, 5, 70, 8), image.Rect(130, 8, 131, 9), image.Rect(0, 0, 131, 9), image.Rect(1, 1, 65, 3),
	}
	f := &frame.Frame{
		Textures: []frame.Texture{{ID: sourceID, Format: frame.SRGBA8, Width: 131, Height: 9, Pixels: texels(131, 9, pattern)}},
		Passes:   make([]frame.Pass, 1),
	}
	for i, rect := range rects {
		f.Passes[0].Reads = append(f.Passes[0].Reads, frame.Read{Texture: sourceID, Rect: rect, Tag: uint64(100 + i)})
	}
	result := run(offscreen(t), f)
	testkit.OK(t, result.Err)
	for i, rect := range rects {
		p := result.Pixels[i]
		if p.Tag != uint64(100+i) || image.Pt(p.Width, p.Height) != rect.Size() {
			t.Errorf("read %d has tag %d and size %d×%d", i, p.Tag, p.Width, p.Height)
		}
		expect(t, p, 0, func(x, y int) rgba { return pattern(rect.Min.X+x, rect.Min.Y+y) })
	}
}
