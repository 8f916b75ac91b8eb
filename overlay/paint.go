package overlay

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/binary"
	"image"
	"log/slog"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

//go:embed overlay.wgsl
var shaderSource string

// These are as the shader has them.
const (
	quadBytes, anchorBytes = 28, 32
	boxTexel               = 0xffff
	// mostQuads keeps a sheet within every GPU's buffers.
	mostQuads = 1 << 20
)

// anchor is a point of the world, or else of the picture, in fractions. The GPU finds its
// pixel, so that it is right on every screen of a wall, and in a replay of any size.
type anchor struct {
	point   mgl64.Vec3
	inWorld bool
}

// group is marks that hang on one anchor.
type group struct {
	anchor anchor
	offset image.Point
	marks  []mark
}

// mark is a box, or one line of text that starts at the box's corner.
type mark struct {
	box    image.Rectangle
	color  asset.Color
	radius int
	text   string
	// face is nil for a box.
	face *face
	// clip, unless it is empty, is all of it that shows.
	clip image.Rectangle
}

// content is what one pass draws.
type content struct {
	pass
	groups []group
}

// pass is all that the frame graph knows of a sheet. The screen's has no camera.
type pass struct {
	camera   ecs.Entity
	viewport framegraph.Rect
	quads    int
}

// painter turns marks into the buffers that its passes draw.
type painter struct {
	atlas  atlas
	shader *asset.Shader
	sheets []*sheet
	// passes are those that the scene has.
	passes []pass
}

// sheet is the assets of one pass.
type sheet struct {
	material       *asset.Material
	quads, anchors padded
	// layout is the material's parameter.
	layout asset.Vec3
}

// padded is a buffer whose length is a power of two of items, and so seldom changes.
type padded struct {
	asset.Buffer
	next []byte
}

// flush sends the next bytes, if they differ, and returns how many items there is room for.
func (p *padded) flush(itemBytes int) int {
	const fewest = 16
	size := max(len(p.Bytes()), fewest*itemBytes)
	for size > 8*len(p.next) && size > fewest*itemBytes {
		size /= 2
	}
	for size < len(p.next) {
		size *= 2
	}
	if p.next = append(p.next, make([]byte, size-len(p.next))...); !bytes.Equal(p.next, p.Bytes()) {
		p.SetBytes(p.next)
	}
	return size / itemBytes
}

// paint tells the shader what set the contents' scale, so that it can scale them again for a replay
// on another display or at another size.
func (p *painter) paint(scene *frontend.Scene, contents []content, growth float64) {
	contents = slices.DeleteFunc(contents, func(c content) bool { return len(c.groups) == 0 })
	for len(p.sheets) < len(contents) {
		p.sheets = append(p.sheets, p.newSheet())
	}
	if len(contents) > 0 {
		p.atlas.fill(func() {
			for i := range contents {
				p.sheets[i].write(contents[i].groups, &p.atlas)
			}
		})
	}
	var passes []pass
	for i, c := range contents {
		height := cmp.Or(c.viewport, framegraph.Rect{Width: 1, Height: 1}).Pixels(scene.Size()).Dy()
		p.sheets[i].setLayout(asset.Vec3{float32(scene.Density()), float32(growth), float32(height)})
		p.sheets[i].anchors.flush(anchorBytes)
		c.quads = p.sheets[i].quads.flush(quadBytes)
		passes = append(passes, c.pass)
	}
	if !slices.Equal(passes, p.passes) {
		p.passes = passes
		if err := scene.SetOverlay("github.com/diorama3d/diorama/overlay", p.graph()); err != nil {
			slog.Warn("the overlay is not drawn", "error", err)
		}
	}
}

func (p *painter) newSheet() *sheet {
	if p.shader == nil {
		p.shader = asset.NewShader("overlay.wgsl", shaderSource)
	}
	s := &sheet{}
	s.material = asset.NewMaterial(asset.MaterialOptions{
		Name: "overlay", AlphaMode: asset.Blend, Effect: asset.EffectOf(p.shader),
		Params: asset.Params{
			"quads": &s.quads.Buffer, "anchors": &s.anchors.Buffer, "atlas": asset.Values{Texture: &p.atlas.texture},
			// A replay in a window sets this one, by its name.
			"diorama_display_density": asset.Float(0),
		},
	})
	return s
}

func (s *sheet) setLayout(layout asset.Vec3) {
	if layout != s.layout {
		s.layout = layout
		s.material.SetParam("laid_out", layout)
	}
}

func (p *painter) graph() framegraph.Node {
	var nodes []framegraph.Node
	for i, pass := range p.passes {
		node := framegraph.Triangles(p.sheets[i].material, 2*pass.quads)
		if pass.camera != 0 {
			node = framegraph.Viewport(pass.viewport, framegraph.Camera(pass.camera, node))
		}
		nodes = append(nodes, node)
	}
	if nodes == nil {
		return framegraph.Node{}
	}
	return framegraph.Group(nodes...).Named("overlay")
}

func (s *sheet) write(groups []group, glyphs *atlas) {
	s.quads.next, s.anchors.next = s.quads.next[:0], s.anchors.next[:0]
	for i := range groups {
		s.anchors.next = groups[i].anchor.appendTo(s.anchors.next)
		for j := range groups[i].marks {
			s.writeMark(&groups[i].marks[j], groups[i].offset, glyphs)
		}
	}
}

func (a *anchor) appendTo(data []byte) []byte {
	var words [anchorBytes / 4]uint32
	for axis, v := range a.point {
		words[axis], words[4+axis] = math.Float32bits(float32(v)), math.Float32bits(float32(v-float64(float32(v))))
	}
	if a.inWorld {
		words[3] = 1
	}
	return appendWords(data, words[:]...)
}

func appendWords(data []byte, words ...uint32) []byte {
	for _, word := range words {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return data
}

// writeMark hangs its quads on the last anchor.
func (s *sheet) writeMark(m *mark, offset image.Point, glyphs *atlas) {
	r, g, b, a := m.color.SRGB()
	color, anchor := uint32(r)|uint32(g)<<8|uint32(b)<<16|uint32(a)<<24, uint32(len(s.anchors.next)/anchorBytes-1)
	clip := image.Rect(math.MinInt16, math.MinInt16, math.MaxInt16, math.MaxInt16).Sub(offset)
	if !m.clip.Empty() {
		clip = clip.Intersect(m.clip)
	}
	pair := func(p image.Point) uint32 { return uint32(uint16(p.X)) | uint32(uint16(p.Y))<<16 }
	add := func(shown image.Rectangle, texel, clipped image.Point, shrink int) {
		if len(s.quads.next) < mostQuads*quadBytes {
			s.quads.next = appendWords(s.quads.next, pair(shown.Min.Add(offset)), pair(shown.Size()), pair(texel), pair(clipped), uint32(shrink), color, anchor)
		}
	}
	if m.face == nil {
		if shown := m.box.Intersect(clip); !shown.Empty() {
			add(shown, image.Pt(boxTexel, min(m.radius, shown.Dx()/2, shown.Dy()/2)), image.Point{}, 1)
		}
		return
	}
	for p := range m.face.run(m.text) {
		whole := p.bounds.Add(m.box.Min).Add(image.Pt(p.pen, m.face.ascent))
		if shown := whole.Intersect(clip); !shown.Empty() && glyphs.hold(m.face, p.glyph) {
			add(shown, p.texel, shown.Min.Sub(whole.Min), p.shrink)
		}
	}
}
