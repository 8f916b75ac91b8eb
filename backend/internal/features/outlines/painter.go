package outlines

import (
	"embed"
	"fmt"
	"image"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/go-gl/mathgl/mgl32"
)

//go:embed *.wgsl
var sources embed.FS

const (
	// longestRun is how many pixels along a border its slope is looked for.
	longestRun = 12
	// maxReach is how long a way can be, and still hold sixteenths of a pixel in 16 bits.
	maxReach = 127
	// shortReach is the same for 8 bits.
	shortReach = 7
)

// nextJump returns the first of the jumps that add up to a reach. The later ones are powers of a base, and the ink's own is 1.
func nextJump(reach, base int) int {
	rest := 0
	for base*rest+1 < reach {
		rest = base*rest + 1
	}
	return reach - rest
}

// uniform has the memory layout of Pass in common.wgsl.
type uniform struct {
	toClip       mgl32.Vec4
	bounds       [4]int32
	jump, tiles  int32
	slack        mgl32.Vec2
	scale, reach float32
	spare        float32
	_            [49]int32 // Offsets come in multiples of 256 bytes.
}

// program is a file of WGSL. Those after survey draw only the tiles near a border.
type program uint8

const (
	clearing program = iota
	surveying
	seeding
	flooding
	inking
)

// bindings follow the uniform, in the order in which the WGSL has them.
type bindings struct {
	layout  frame.Layout
	objects [6]frame.ID
}

type pipelineKey struct {
	program
	layout frame.Layout
	target shader.Target
	ways   frame.Format
}

type group struct {
	id   frame.ID
	used bool
}

// painter makes the feature's own draws, which are of rectangles.
type painter struct {
	gpu       *frame.Builder
	pipelines map[pipelineKey]frame.ID
	groups    map[bindings]group

	// These are the frame's. Its draws wait for the buffer that holds their rectangles.
	styles     frame.ID
	uniforms   []uniform
	rectangles []mgl32.Vec4
	draws      []*views.RenderCommand

	uniformBuffer, rectangleBuffer frame.ScratchBuffer
}

func newPainter(gpu *frame.Builder) painter {
	return painter{gpu: gpu, pipelines: map[pipelineKey]frame.ID{}, groups: map[bindings]group{}}
}

func (p *painter) start(sights int, styles frame.ID) {
	const mostPasses = 10
	p.styles = styles
	p.uniformBuffer.Reserve("outlines", frame.UniformBuffer, 256*sights*mostPasses, p.gpu)
}

// finish uploads the frame's data, and frees what the frame before it did not use.
func (p *painter) finish() {
	if len(p.draws) > 0 {
		p.rectangleBuffer.Reserve("outlines' tiles", frame.VertexBuffer, 16*len(p.rectangles), p.gpu)
		p.gpu.Write(p.uniformBuffer.ID, 0, snapshot(p.uniforms, p.gpu))
		p.gpu.Write(p.rectangleBuffer.ID, 0, snapshot(p.rectangles, p.gpu))
	}
	for _, c := range p.draws {
		c.Slots.Buffer = p.rectangleBuffer.ID
	}
	p.uniforms, p.rectangles, p.draws = p.uniforms[:0], p.rectangles[:0], p.draws[:0]
	for key, g := range p.groups {
		if p.groups[key] = (group{id: g.id}); !g.used {
			p.gpu.Release(&g.id)
			delete(p.groups, key)
		}
	}
}

// snapshot returns a copy that lasts until the frame has been drawn.
func snapshot[T any](values []T, gpu *frame.Builder) []byte {
	data := arrays.Cast[byte](values)
	return append(gpu.Scratch(len(data))[:0], data...)
}

// draw gives a view a command for the rectangles from the first on. Two points of the sight's images are at its image's corners.
func (p *painter) draw(v *views.RenderView, s *sight, first int, size image.Point, from, to mgl32.Vec2) *uniform {
	r, scale := s.viewport(), mgl32.Vec2{2 / (to[0] - from[0]), -2 / (to[1] - from[1])}
	v.Own = views.RenderCommand{Viewport: image.Rectangle{Max: size}, Slots: frame.Slice{Offset: 16 * uint64(first)}, Count: uint32(len(p.rectangles) - first), Instances: 1}
	v.Own.Groups[0].Offset, p.draws = uint32(256*len(p.uniforms)), append(p.draws, &v.Own)
	p.uniforms = append(p.uniforms, uniform{
		toClip: mgl32.Vec4{scale[0], scale[1], -1 - from[0]*scale[0], 1 - from[1]*scale[1]},
		bounds: [...]int32{int32(r.Min.X), int32(r.Min.Y), int32(r.Max.X - 1), int32(r.Max.Y - 1)}, jump: 1, tiles: int32(tilesAcross(s.reach)), scale: s.scale / widthSteps, reach: float32(s.reach),
	})
	return &p.uniforms[len(p.uniforms)-1]
}

// use completes a view's command.
func (p *painter) use(v *views.RenderView, s *sight, run program, target shader.Target, b bindings) {
	b.layout[0], b.objects[0] = frame.DynamicUniform, p.uniformBuffer.ID
	g := p.groups[b]
	if g.id == 0 {
		entries := []frame.Entry{{Object: b.objects[0], Size: 256}}
		for i := 1; b.layout[i] != frame.NoSlot; i++ {
			entries = append(entries, frame.Entry{Object: b.objects[i]})
		}
		g.id = p.gpu.NewGroup(b.layout, entries...)
	}
	p.groups[b], v.Own.Groups[0].Group, v.Own.Pipeline = group{g.id, true}, g.id, p.pipeline(pipelineKey{run, b.layout, target, s.wayFormat()})
}

func (p *painter) pipeline(key pipelineKey) frame.ID {
	if id := p.pipelines[key]; id != 0 {
		return id
	}
	depth := "texture_depth_2d"
	if key.layout[sceneDepth] == frame.FragmentMultisampledDepth {
		depth = "texture_depth_multisampled_2d"
	}
	names := [...][]string{{"clear"}, {"survey"}, {"band", "seed"}, {"band", "flood"}, {"band", "ink"}}[key.program]
	made := frame.Pipeline{
		Label: "outlines: " + names[len(names)-1], Custom: true, Layouts: [frame.MaxGroups]frame.Layout{key.layout},
		Streams: [frame.MaxStreams]frame.Stream{{Attribute: frame.Float4}},
		Colors:  key.target.Colors, Depth: key.target.Depth, Samples: key.target.Samples,
		Source: fmt.Sprintf("const TILE = %d;\nconst RUN = %d;\nconst TABLE_WIDTH = %du;\nconst SAMPLED = %t;\nconst BYTES = %t;\nalias SceneDepth = %s;\n",
			tileSide, longestRun, shader.TableWidth, depth != "texture_depth_2d", key.ways == frame.RGBA8, depth),
	}
	for _, name := range append(names, "common") {
		source, _ := sources.ReadFile(name + ".wgsl") // They are all there.
		made.Source += string(source)
	}
	switch key.program {
	case clearing:
		made.State.DepthWrite = asset.On
	case inking:
		made.State.Blending = asset.BlendOver
	default:
	}
	p.pipelines[key] = p.gpu.NewPipeline(frame.NamedPipeline{Pipeline: made})
	return p.pipelines[key]
}

// add gives a rectangle to each of its six vertices, since a CPU driver shades instances one at a time.
func (p *painter) add(r image.Rectangle) {
	v := mgl32.Vec4{float32(r.Min.X), float32(r.Min.Y), float32(r.Max.X), float32(r.Max.Y)}
	p.rectangles = append(p.rectangles, v, v, v, v, v, v)
}

func vector(p image.Point) mgl32.Vec2 { return mgl32.Vec2{float32(p.X), float32(p.Y)} }
