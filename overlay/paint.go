package overlay

import (
	"bytes"
	"cmp"
	_ "embed"
	"image"
	"log/slog"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

var (
	//go:embed quads.wgsl
	quadsSource string
	//go:embed marks.wgsl
	marksSource string
	//go:embed image.wgsl
	imageSource string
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
	shape  *shape
	// pinned moves it from the middle of the picture to the pixel pin. In a replay that distance
	// grows with the picture's height, as a camera's view does.
	pinned bool
	pin    image.Point
}

// mark is a box, or one line of text that starts at the box's corner.
type mark struct {
	box    image.Rectangle
	color  asset.Color
	radius int
	// line is nil for a box.
	line *line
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
	atlas         atlas
	marks, images pool
	// steps are those that the scene has.
	steps    []step
	warnings warnings
}

// pool is the sheets of one shader, of which the first few are in use.
type pool struct {
	shader *asset.Shader
	sheets []*sheet
	used   int
}

type step struct {
	pass
	sheet *sheet
}

// sheet is the assets of one pass.
type sheet struct {
	material       *asset.Material
	quads, anchors padded
	// layout is the material's parameter.
	layout asset.Vec3
	// full says that a quad has found no room.
	full bool
	// bound is an image's texture, which is own unless the user gave one.
	bound asset.Map
	own   asset.Texture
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
	steps := make([]step, len(contents))
	for i, c := range contents {
		steps[i] = step{c.pass, p.sheetFor(c.groups[0].picture())}
	}
	p.marks.trim()
	p.images.trim()
	if len(contents) > 0 {
		p.atlas.fill(func() {
			for i := range contents {
				steps[i].sheet.write(contents[i].groups, &p.atlas, image.Pt(scene.Size()))
			}
		})
	}
	for i, s := range steps {
		height := cmp.Or(s.viewport, framegraph.Rect{Width: 1, Height: 1}).Pixels(scene.Size()).Dy()
		s.sheet.setLayout(asset.Vec3{float32(scene.Density()), float32(growth), float32(height)})
		s.sheet.anchors.flush(anchorBytes)
		if steps[i].quads = s.sheet.quads.flush(quadBytes); s.sheet.full {
			p.warnings.once("the overlay leaves out some characters and shapes", "limit", mostQuads)
		}
	}
	if !slices.Equal(steps, p.steps) {
		p.steps = steps
		if err := scene.SetOverlay("github.com/diorama3d/diorama/overlay", p.graph()); err != nil {
			slog.Warn("the overlay is not drawn", "error", err)
		}
	}
}

// sheetFor returns the next one for an image or, with nil, for marks and shapes.
func (p *painter) sheetFor(shown *picture) *sheet {
	if shown == nil {
		return p.marks.next(marksSource, "atlas", asset.Values{Texture: &p.atlas.texture})
	}
	s := p.images.next(imageSource, "picture", asset.Map{})
	s.bind(shown)
	return s
}

// next returns a sheet, whose shader has this fragment stage and reads one texture.
func (p *pool) next(fragment, name string, texture asset.Param) *sheet {
	if p.shader == nil {
		p.shader = asset.NewShader("overlay.wgsl", quadsSource+fragment)
	}
	if p.used++; p.used > len(p.sheets) {
		s := &sheet{}
		s.material = asset.NewMaterial(asset.MaterialOptions{
			Name: "overlay", AlphaMode: asset.Blend, Effect: asset.EffectOf(p.shader),
			Params: asset.Params{
				"quads": &s.quads.Buffer, "anchors": &s.anchors.Buffer, name: texture,
				// A replay in a window sets this one, by its name.
				"diorama_display_density": asset.Float(0),
			},
		})
		p.sheets = append(p.sheets, s)
	}
	return p.sheets[p.used-1]
}

// trim lets go of the sheets that were not used, with their images, and starts again.
func (p *pool) trim() {
	p.sheets, p.used = slices.Delete(p.sheets, p.used, len(p.sheets)), 0
}

func (s *sheet) setLayout(layout asset.Vec3) {
	if layout != s.layout {
		s.layout = layout
		s.material.SetParam("laid_out", layout)
	}
}

func (p *painter) graph() framegraph.Node {
	var nodes []framegraph.Node
	for _, s := range p.steps {
		node := framegraph.Triangles(s.sheet.material, 2*s.quads)
		if s.camera != 0 {
			node = framegraph.Viewport(s.viewport, framegraph.Camera(s.camera, node))
		}
		nodes = append(nodes, node)
	}
	if nodes == nil {
		return framegraph.Node{}
	}
	return framegraph.Group(nodes...).Named("overlay")
}
