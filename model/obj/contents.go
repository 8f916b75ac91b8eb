package obj

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/mesh"
	"github.com/diorama3d/diorama/model/internal/stream"
	"github.com/go-gl/mathgl/mgl32"
)

// A file may have freeParts, and one more for each bytesPerPart.
const freeParts, bytesPerPart = 10_000, 256

// contents gathers batches. Nothing is looked up until the end, since a face may
// come before its vertices.
type contents struct {
	fileSize int64
	// totals are the most that the file can have, for each place in a corner.
	totals   [3]int
	warnings warnings

	origin    *mesh.Origin
	positions mesh.List[mgl32.Vec3]
	uvs       mesh.List[mgl32.Vec2]
	normals   mesh.List[mgl32.Vec3]
	// colors are as they were written, and peak is their highest value.
	colors mesh.List[asset.Color]
	peak   float32
	// ahead has, for each place in a corner, the highest index that was used before
	// it was defined.
	ahead [3]struct{ index, line int }
	// lacks says in which places an index was dropped.
	lacks [3]bool

	// corners holds the vertices of every element: a position's number from 0, or
	// the number of one of the tuples, marked by isTuple.
	corners mesh.List[uint32]
	tuples  welder
	// smooth numbers each pair of a position and a smoothing group.
	smooth   welder
	splitter mesh.Splitter

	root   *model.Node
	nodes  map[nodeKey]*model.Node
	parts  []*part
	partOf map[partKey]*part
	// last is the part of the latest element.
	last *part
	state
	libraries []string
}

const isTuple = 1 << 31

// state is what statements have set for the elements that follow them.
type state struct {
	object, group string
	// node is nil until an element needs it.
	node                *model.Node
	material, smoothing choice
}

// choice numbers names as they are met. The empty name is 0.
type choice struct {
	current int32
	numbers map[string]int32
}

func (c *choice) set(name string) {
	if c.numbers == nil {
		c.numbers = map[string]int32{"": 0}
	}
	var known bool
	if c.current, known = c.numbers[name]; !known {
		c.current = int32(len(c.numbers))
		c.numbers[name] = c.current
	}
}

type nodeKey struct {
	parent *model.Node
	name   string
}

// part is the elements that become one mesh.
type part struct {
	partKey
	runs   []run
	hasUVs bool
}

type partKey struct {
	node     *model.Node
	material int32
	kind     kind
	shading  shading
}

// shading is where a part's normals come from.
type shading uint8

const (
	flat shading = iota
	given
	smoothed
)

// run is elements in a row that have the same number of corners.
type run struct{ start, size, count int32 }

func newContents(fileSize int64, origin *mesh.Origin, totals [3]int) *contents {
	return &contents{
		fileSize: fileSize, origin: origin, totals: totals,
		root: &model.Node{}, nodes: map[nodeKey]*model.Node{}, partOf: map[partKey]*part{}, last: &part{},
	}
}

func (c *contents) defined() [3]int { return [3]int{c.positions.Len(), c.uvs.Len(), c.normals.Len()} }

func (c *contents) merge(_ *stream.Block, b *batch) error {
	before := c.defined()
	if err := cmp.Or(
		mesh.CheckCount(uint64(max(before[position]+len(b.positions), before[uv]+len(b.uvs), before[normal]+len(b.normals))), "vertices"),
		mesh.CheckCount(uint64(c.corners.Len()+len(b.corners)), "corners"),
	); err != nil {
		return err
	}
	c.addVertices(b)
	corners, names := b.corners, b.names
	for i := range b.statements {
		st := &b.statements[i]
		if st.kind >= object {
			c.set(st.kind, names[0])
			names = names[1:]
			continue
		}
		if err := c.addElement(st, corners[:st.corners], &before); err != nil {
			return fmt.Errorf("line %d: %w", st.line, err)
		}
		corners = corners[st.corners:]
	}
	return nil
}

func (c *contents) addVertices(b *batch) {
	if len(b.colors) > 0 {
		c.colors.Pad(c.positions.Len(), asset.Color{})
		c.colors.Append(b.colors...)
		c.peak = max(c.peak, mesh.Peak(b.colors))
	}
	c.origin.Choose(b.positions)
	for _, p := range b.positions {
		c.positions.Add(c.origin.Offset(p))
	}
	c.uvs.Append(b.uvs...)
	c.normals.Append(b.normals...)
}

func (c *contents) set(k kind, name string) {
	switch k {
	case object:
		c.object, c.group, c.node = name, "", nil
	case group:
		c.group, c.node = name, nil
	case smoothing:
		if name == "off" || strings.Trim(name, "0.") == "" {
			name = ""
		}
		c.smoothing.set(name)
	case useMaterial:
		if name == "(null)" { // Blender's word for none
			name = ""
		}
		c.material.set(name)
	case library:
		c.libraries = append(c.libraries, name)
	default:
		c.warnings.add("the statement %.32q is not read, so what it describes is left out", name)
	}
}

// addElement takes how much was defined before the statement's batch.
func (c *contents) addElement(st *statement, corners []corner, before *[3]int) error {
	if len(corners) < st.kind.least() {
		c.warnings.add("faces and lines with too few corners to draw are left out")
		return nil
	}
	hasUVs, hasNormals := false, st.kind == face
	for i := range corners {
		if err := c.resolve(&corners[i], st, before); err != nil {
			return err
		}
		hasUVs, hasNormals = hasUVs || corners[i][uv] != 0, hasNormals && corners[i][normal] != 0
	}
	if c.node == nil {
		c.node = c.child(c.child(c.root, c.object), c.group)
	}
	key := partKey{node: c.node, material: c.material.current, kind: st.kind}
	if hasNormals {
		key.shading = given
	} else if st.kind == face && c.smoothing.current != 0 {
		key.shading = smoothed
	}
	p, err := c.part(key)
	if err != nil {
		return err
	}
	p.hasUVs = p.hasUVs || hasUVs
	p.extend(int32(c.corners.Len()), st.corners)
	for _, corner := range corners {
		c.corners.Add(c.vertex(corner, key.shading))
	}
	return nil
}

// resolve makes a corner's indices count from the start of the file. Exporters write indices of
// texture coordinates and normals that they leave out, so those that lead nowhere become none.
func (c *contents) resolve(corner *corner, st *statement, before *[3]int) error {
	for i, index := range corner {
		switch defined := before[i] + int(st.defined[i]); {
		case i != position && (int(index) < -defined || int(index) > max(defined, c.totals[i])):
			corner[i], c.lacks[i] = 0, true
		case index == 0 && i == position:
			return errors.New("vertex 0 does not exist: they are counted from 1")
		case int(index) < -defined:
			return fmt.Errorf("vertex %d does not exist: %d come before it", index, defined)
		case index < 0:
			corner[i] += int32(defined) + 1
		case int(index) <= max(defined, c.ahead[i].index):
		case int(index) > c.totals[i]:
			return fmt.Errorf("vertex %d does not exist: the file is too short to have so many", index)
		default:
			c.ahead[i].index, c.ahead[i].line = int(index), st.line
		}
	}
	return nil
}

// vertex returns what stands for a corner in the list of corners. A smoothed
// one's normal is its number in smooth.
func (c *contents) vertex(corner corner, s shading) uint32 {
	switch s {
	case flat:
		if corner[normal] = 0; corner[uv] == 0 {
			return uint32(corner[position] - 1)
		}
	case smoothed:
		corner[normal] = c.smooth.number([3]int32{corner[position], 0, c.smoothing.current})
	}
	return uint32(c.tuples.number(corner)) | isTuple
}

// child returns the parent itself for no name.
func (c *contents) child(parent *model.Node, name string) *model.Node {
	key := nodeKey{parent, name}
	if name == "" || name == parent.Name {
		return parent
	}
	if c.nodes[key] == nil {
		c.nodes[key] = &model.Node{Name: name}
		parent.Children = append(parent.Children, c.nodes[key])
	}
	return c.nodes[key]
}

func (c *contents) part(key partKey) (*part, error) {
	if c.last.partKey == key {
		return c.last, nil
	}
	if c.partOf[key] == nil {
		if limit := freeParts + c.fileSize/bytesPerPart; int64(len(c.parts)) == limit {
			return nil, fmt.Errorf("groups and materials make more meshes than the limit of %d for %d bytes", limit, c.fileSize)
		}
		c.partOf[key] = &part{partKey: key}
		c.parts = append(c.parts, c.partOf[key])
	}
	c.last = c.partOf[key]
	return c.last, nil
}

func (p *part) extend(start, size int32) {
	if len(p.runs) > 0 {
		if r := &p.runs[len(p.runs)-1]; r.size == size && r.start+r.size*r.count == start {
			r.count++
			return
		}
	}
	p.runs = append(p.runs, run{start, size, 1})
}

// addCloud makes a point of every vertex, in a file that has no elements.
func (c *contents) addCloud() {
	for i := range uint32(c.positions.Len()) {
		c.corners.Add(i)
	}
	c.parts = []*part{{partKey: partKey{node: c.root, kind: points}, runs: []run{{0, 1, int32(c.positions.Len())}}}}
}
