package overlay

import (
	"encoding/binary"
	"image"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl64"
)

// These are as the shader has them.
const (
	quadBytes, anchorBytes = 28, 32
	// mostQuads keeps a sheet within every GPU's buffers.
	mostQuads = 1 << 20
	// farthest is the most pixels from an anchor that are drawn.
	farthest = math.MaxInt16
)

// form is what a quad draws, as the shader numbers them.
type form uint32

const (
	glyphForm form = iota
	fillForm
	// An outline is four quads, so that its inside costs nothing.
	topForm
	bottomForm
	leftForm
	rightForm
	// A line's segment has joinsLast and joinsNext added, if the quads beside it go on with it.
	segmentForm form = 8
	joinsLast   form = 1
	joinsNext   form = 2
)

// shape is a rectangle between two points, or a line through any number. All is in pixels.
type shape struct {
	ShapeStyle
	points  []mgl64.Vec2
	line    bool
	picture *picture
}

// write fills the buffers, for a picture of this size.
func (s *sheet) write(groups []group, glyphs *atlas, size image.Point) {
	s.quads.next, s.anchors.next, s.full = s.quads.next[:0], s.anchors.next[:0], false
	for i := range groups {
		g := &groups[i]
		if s.full {
			return
		}
		s.anchors.next = g.appendAnchor(s.anchors.next, size)
		for j := range g.marks {
			s.writeMark(&g.marks[j], g.offset, glyphs)
		}
		if g.shape != nil && g.shape.line {
			s.writeLine(g.shape)
		} else if g.shape != nil {
			s.writeRect(g.shape)
		}
	}
}

func (g *group) appendAnchor(data []byte, size image.Point) []byte {
	var words [anchorBytes / 4]uint32
	for axis, v := range g.anchor.point {
		words[axis], words[4+axis] = bits(v), bits(v-float64(float32(v)))
	}
	if g.anchor.inWorld {
		words[3] = 1
	} else if words[4], words[5] = 0, 0; g.pinned {
		shift := vector2(g.pin.Sub(size.Div(2)))
		if words[4], words[5] = bits(shift[0]), bits(shift[1]); g.shape != nil {
			words[7] = 1
		}
	}
	return appendWords(data, words[:]...)
}

func bits(v float64) uint32 { return math.Float32bits(float32(v)) }

func appendWords(data []byte, words ...uint32) []byte {
	for _, word := range words {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return data
}

func packed(c asset.Color) uint32 {
	r, g, b, a := c.SRGB()
	return uint32(r) | uint32(g)<<8 | uint32(b)<<16 | uint32(a)<<24
}

// add hangs a quad on the last anchor.
func (s *sheet) add(place [4]uint32, look, color uint32) {
	if s.full = len(s.quads.next) == mostQuads*quadBytes; !s.full {
		s.quads.next = appendWords(s.quads.next, place[0], place[1], place[2], place[3], look, color, uint32(len(s.anchors.next)/anchorBytes-1))
	}
}

func (s *sheet) addShape(f form, from, to mgl64.Vec2, width, radius float64, color uint32) {
	const most = 1<<14 - 1
	field := func(v float64) uint32 {
		if !(v > 0) {
			return 0
		}
		return uint32(min(v+0.5, most))
	}
	s.add([4]uint32{bits(from[0]), bits(from[1]), bits(to[0]), bits(to[1])}, uint32(f)<<28|field(radius)<<14|field(8*width), color)
}

func (s *sheet) writeMark(m *mark, offset image.Point, glyphs *atlas) {
	color, clip := packed(m.color), image.Rect(-farthest, -farthest, farthest, farthest).Sub(offset)
	if !m.clip.Empty() {
		clip = clip.Intersect(m.clip)
	}
	if m.line == nil {
		if shown := m.box.Intersect(clip).Add(offset); !shown.Empty() {
			s.addShape(fillForm, vector2(shown.Min), vector2(shown.Max), 0, float64(m.radius), color)
		}
		return
	}
	pair := func(p image.Point) uint32 { return uint32(uint16(p.X)) | uint32(uint16(p.Y))<<16 }
	for _, p := range m.line.glyphs {
		whole := p.bounds.Add(m.box.Min).Add(image.Pt(int(p.x), int(p.y)+m.line.face.ascent))
		if shown := whole.Intersect(clip); !shown.Empty() && glyphs.hold(p.glyph) {
			s.add([4]uint32{pair(shown.Min.Add(offset)), pair(shown.Size()), pair(p.texel), pair(shown.Min.Sub(whole.Min))}, uint32(p.shrink), color)
		}
	}
}

func isFinite(p mgl64.Vec2) bool { return finite(p[0]) && finite(p[1]) }

func (s *sheet) writeRect(r *shape) {
	from, to := r.points[0], r.points[1]
	if !isFinite(from) || !isFinite(to) || from[0] == to[0] || from[1] == to[1] {
		return
	}
	// An image cannot be cut without moving it, so it has all the range of a float32's whole numbers.
	const reach = 1 << 23
	for axis := range 2 {
		from[axis], to[axis] = mgl64.Clamp(from[axis], -reach, reach), mgl64.Clamp(to[axis], -reach, reach)
	}
	if r.Fill.A > 0 {
		s.addShape(fillForm, from, to, 0, r.Radius, packed(r.Fill))
	}
	for side := topForm; r.Color.A > 0 && side <= rightForm; side++ {
		s.addShape(side, from, to, r.Width, r.Radius, packed(r.Color))
	}
}

// writeLine writes each stretch of finite points as one line.
func (s *sheet) writeLine(l *shape) {
	start := 0
	for i := range len(l.points) + 1 {
		if i == len(l.points) || !isFinite(l.points[i]) {
			s.writeStrip(l.points[start:i], l.Width, packed(l.Color))
			start = i + 1
		}
	}
}

func (s *sheet) writeStrip(points []mgl64.Vec2, width float64, color uint32) {
	// shortest is the pixels under which a step waits for the next.
	const shortest = 0.25
	last, joined := 0, false
	for i, point := range points {
		if step := point.Sub(points[last]); i < len(points)-1 && step.Dot(step) < shortest*shortest {
			continue
		}
		from, to, ok := within(points[last], point)
		f := segmentForm
		if joined && from == points[last] && !s.full {
			f |= joinsLast
			// That is the top byte of the last quad's look.
			s.quads.next[len(s.quads.next)-9] |= byte(joinsNext << 4)
		}
		if last, joined = i, ok && to == point; ok {
			s.addShape(f, from, to, width, 0, color)
		}
	}
}

// within cuts a segment to the range in which a float32 is much finer than a pixel.
func within(from, to mgl64.Vec2) (_, _ mgl64.Vec2, ok bool) {
	for axis := range 2 {
		if min(from[axis], to[axis]) > farthest || max(from[axis], to[axis]) < -farthest {
			return from, to, false
		}
		cut := func(end, other mgl64.Vec2) mgl64.Vec2 {
			if edge := mgl64.Clamp(end[axis], -farthest, farthest); edge != end[axis] {
				end[1-axis] = other[1-axis] + (end[1-axis]-other[1-axis])/(end[axis]-other[axis])*(edge-other[axis])
				end[axis] = edge
			}
			return end
		}
		from = cut(from, to)
		to = cut(to, from)
	}
	return from, to, isFinite(from) && isFinite(to)
}
