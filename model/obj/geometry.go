package obj

import (
	"context"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/model/internal/mesh"
	"github.com/go-gl/mathgl/mgl32"
)

// builder gives each part the vertices that it uses, in the order of their first use.
type builder struct {
	*contents
	// serials number the vertices from 1, on through all the parts. Those up to
	// earlier are left over from other parts. Tuples come after positions.
	serials         []uint32
	earlier, serial uint32

	part *part
	g    asset.Geometry
	// slots say which sum is each vertex's normal, in a smoothed part.
	slots []int32
}

// geometries returns one for each part.
func (c *contents) geometries(ctx context.Context) ([]asset.Geometry, error) {
	sums := make([]mgl32.Vec3, c.smooth.corners.Len())
	c.smooth, c.tuples = welder{}, welder{corners: c.tuples.corners}
	b := builder{contents: c, serials: make([]uint32, c.positions.Len()+c.tuples.corners.Len())}
	geometries, slots := make([]asset.Geometry, len(c.parts)), make([][]int32, len(c.parts))
	for i, p := range c.parts {
		if err := b.build(ctx, p); err != nil {
			return nil, err
		}
		if p.shading == smoothed {
			mesh.SumNormals(&b.g, func(vertex uint32) *mgl32.Vec3 { return &sums[b.slots[vertex]] })
		}
		geometries[i], slots[i] = b.g, b.slots
	}
	// A smoothing group may span parts, so its sums are whole only now.
	for i := range geometries {
		for vertex, slot := range slots[i] {
			geometries[i].Normals[vertex] = sums[slot]
		}
	}
	return geometries, nil
}

func (b *builder) build(ctx context.Context, p *part) error {
	const elementsPerCheck = 1 << 10
	b.part, b.earlier = p, b.serial
	b.allocate(b.numberVertices())
	var element []uint32
	for _, r := range p.runs {
		for i := range r.count {
			if i%elementsPerCheck == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			element = element[:0]
			for at, end := int(r.start+i*r.size), int(r.start+(i+1)*r.size); at < end; at++ {
				element = append(element, b.local(*b.corners.At(at)))
			}
			b.addElement(element)
		}
	}
	b.finishColors()
	return nil
}

func (b *builder) serialOf(vertex uint32) *uint32 {
	if vertex&isTuple != 0 {
		return &b.serials[b.positions.Len()+int(vertex&^isTuple)]
	}
	return &b.serials[vertex]
}

// numberVertices returns how many vertices and indices the part has.
func (b *builder) numberVertices() (vertices, indices int) {
	for _, r := range b.part.runs {
		for at, end := int(r.start), int(r.start+r.size*r.count); at < end; at++ {
			if serial := b.serialOf(*b.corners.At(at)); *serial <= b.earlier {
				b.serial++
				*serial = b.serial
			}
		}
		least := b.part.kind.least()
		indices += least * (int(r.size) - least + 1) * int(r.count)
	}
	return int(b.serial - b.earlier), indices
}

func (b *builder) allocate(vertices, indices int) {
	b.g, b.slots = asset.Geometry{Positions: make([]mgl32.Vec3, 0, vertices)}, nil
	b.g.Topology = [...]asset.Topology{face: asset.Triangles, polyline: asset.Lines, points: asset.Points}[b.part.kind]
	if b.part.kind != points || indices != vertices {
		b.g.Indices = make([]uint32, 0, indices)
	}
	if b.part.hasUVs {
		b.g.UVs[0] = make([]mgl32.Vec2, vertices)
	}
	if b.part.shading != flat {
		b.g.Normals = make([]mgl32.Vec3, vertices)
	}
	if b.part.shading == smoothed {
		b.slots = make([]int32, vertices)
	}
	if b.colors.Len() > 0 {
		b.g.Colors = make([]asset.Color, vertices)
	}
}

// local returns a vertex's index in the part, and copies it there on its first use.
func (b *builder) local(vertex uint32) uint32 {
	i := *b.serialOf(vertex) - b.earlier - 1
	if int(i) < len(b.g.Positions) {
		return i
	}
	c := corner{position: int32(vertex) + 1}
	if vertex&isTuple != 0 {
		c = *b.tuples.corners.At(int(vertex &^ isTuple))
	}
	at := int(c[position] - 1)
	b.g.Positions = append(b.g.Positions, *b.positions.At(at))
	if at < b.colors.Len() {
		b.g.Colors[i] = *b.colors.At(at)
	}
	if c[uv] != 0 {
		b.g.UVs[0][i] = *b.uvs.At(int(c[uv] - 1))
	}
	switch b.part.shading {
	case given:
		b.g.Normals[i] = *b.normals.At(int(c[normal] - 1))
	case smoothed:
		b.slots[i] = c[normal]
	}
	return i
}

func (b *builder) addElement(vertices []uint32) {
	switch g := &b.g; {
	case g.Indices == nil:
	case len(vertices) == b.part.kind.least() || b.part.kind == points:
		g.Indices = append(g.Indices, vertices...)
	case b.part.kind == polyline:
		for i := range len(vertices) - 1 {
			g.Indices = append(g.Indices, vertices[i], vertices[i+1])
		}
	default:
		for _, corner := range b.splitter.Split(g.Positions, vertices) {
			g.Indices = append(g.Indices, vertices[corner])
		}
	}
}

// finishColors makes the vertices that have none white, unless that is all of them.
func (b *builder) finishColors() {
	if !slices.ContainsFunc(b.g.Colors, func(c asset.Color) bool { return c.A != 0 }) {
		b.g.Colors = nil
	}
	full := mesh.RealScale(b.peak)
	for i, c := range b.g.Colors {
		if b.g.Colors[i] = asset.White(); c.A != 0 {
			b.g.Colors[i] = mesh.SRGB(c.R, c.G, c.B, full)
		}
	}
}

// maxSearch bounds the tuples of one position that are compared. Any further
// ones are numbered again, which costs only memory.
const maxSearch = 32

// welder numbers distinct corners from 0. It finds them by position, which faces
// visit nearly in order, and so misses the cache far less than a map does.
type welder struct {
	corners mesh.List[corner]
	// latest has a link for each position, and earlier one for each corner, to
	// another at that position. A link is a number plus 1, or 0 for none.
	latest, earlier mesh.List[int32]
}

func (w *welder) number(c corner) int32 {
	w.latest.Pad(int(c[position])+1, 0)
	latest := w.latest.At(int(c[position]))
	for link, left := *latest, maxSearch; link != 0 && left > 0; link, left = *w.earlier.At(int(link - 1)), left-1 {
		if *w.corners.At(int(link - 1)) == c {
			return link - 1
		}
	}
	w.corners.Add(c)
	w.earlier.Add(*latest)
	*latest = int32(w.corners.Len())
	return *latest - 1
}
