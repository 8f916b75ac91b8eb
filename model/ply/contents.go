package ply

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/model/internal/mesh"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// contents gathers records, which may come in any order of elements.
type contents struct {
	vertices
	faces
	edges []uint32
	// surplus says that the file goes on after its last record.
	surplus bool
	// left are the elements that are not whole yet, and done counts the first one's records.
	left   []*element
	done   int
	record record
}

// record is one element's values, with each list's length before its items.
type record struct {
	values []float64
	// run holds them, and then those of any records that are taken along with it, laid out alike.
	run []float64
	// starts are where the properties' values are.
	starts []int
}

func (r *record) value(property int) float64 { return r.values[r.starts[property]] }

func (r *record) list(property int) []float64 {
	return r.values[r.starts[property]+1:][:int(r.value(property))]
}

// columns returns where three properties are in each record of the run.
func (r *record) columns(properties []int) (x, y, z int) {
	return r.starts[properties[0]], r.starts[properties[1]], r.starts[properties[2]]
}

// appendVectors appends three properties of each record of the run.
func appendVectors[V ~[3]F, F float32 | float64](to []V, r *record, properties []int) []V {
	x, y, z := r.columns(properties)
	for values := r.run; len(values) > 0; values = values[len(r.values):] {
		to = append(to, V{})
		v := &to[len(to)-1]
		(*v)[0], (*v)[1], (*v)[2] = F(values[x]), F(values[y]), F(values[z])
	}
	return to
}

type vertices struct {
	geometry asset.Geometry
	count    int
	palette  palette
	origin   *mesh.Origin
	// fresh are the positions that have not been moved to the origin yet.
	fresh []mgl64.Vec3
	// lost are the vertices whose positions are not finite.
	lost []int
	splats
}

type faces struct {
	corners []uint32
	runs    []run
	// colors and textures are for each face and uvs for each corner, if there are any.
	colors   []asset.Color
	textures []int32
	uvs      []mgl32.Vec2
	palette  palette
	// short counts the faces that have too few corners to draw.
	short int
}

// run is faces in a row that have the same number of corners.
type run struct{ size, count int32 }

// newContents takes the first element of each name that it knows, in a file of this size.
func newContents(h *header, size int64, origin *mesh.Origin) (*contents, error) {
	c := &contents{vertices: vertices{origin: origin}, left: h.elements}
	seen := map[string]bool{}
	for _, e := range h.elements {
		var err error
		switch {
		case seen[e.name]:
		case e.name == "vertex":
			e.take, err = c.vertexTaker(e)
		case e.name == "face":
			e.take, err = c.faceTaker(e, size)
		case e.name == "tristrips":
			e.take, err = c.stripTaker(e)
		case e.name == "edge":
			e.take = c.edgeTaker(e)
		case e.name == "chunk":
			e.take = c.chunkTaker(e)
		}
		e.takesRuns = e.takesRuns || e.take == nil && !e.hasLists()
		if seen[e.name] = true; err != nil {
			return nil, fmt.Errorf("line %d: %w", e.line, err)
		}
	}
	if seen["face"] && seen["tristrips"] {
		return nil, errors.New("has both faces and tristrips, which are not read together")
	}
	return c, nil
}

// add takes an element's next run of records, of this many values each.
func (c *contents) add(e *element, run []float64, size int) error {
	if c.done == 0 {
		c.record.starts = make([]int, len(e.properties))
	}
	c.record.run = run
	err := c.record.set(e, run[:size])
	if err == nil && e.take != nil {
		err = e.take(&c.record)
	}
	if err != nil {
		return fmt.Errorf("%.32s %d: %w", e.name, c.done, err)
	}
	return nil
}

func (r *record) set(e *element, values []float64) error {
	at := 0
	for i := range e.properties {
		if r.starts[i] = at; e.properties[i].length != none && at < len(values) {
			length := values[at]
			if !(length >= 0 && length < float64(len(values)-at)) || length != float64(int(length)) {
				return fmt.Errorf("a list says %v items, and %d numbers follow; the file may be truncated", length, len(values)-at-1)
			}
			at += int(length)
		}
		at++
	}
	if r.values = values; at != len(values) {
		return fmt.Errorf("it has %d numbers, and the header calls for %d; the file may be truncated, or a count wrong", len(values), at)
	}
	return nil
}

func (v *vertices) vertexTaker(e *element) (func(*record) error, error) {
	g := &v.geometry
	v.count, g.Positions, e.takesRuns = e.count, roomIf[mgl32.Vec3](true, e.count), !e.hasLists()
	if packed := e.findAll("packed_position packed_color"); packed != nil {
		return v.packedTaker(e, packed[0], packed[1]), nil
	}
	position, normal := e.findAll("x y z"), e.findAll("nx ny nz", "normal_x normal_y normal_z")
	uv, appendColors := e.findAll("s t", "u v", "texture_u texture_v", "texture_s texture_t"), splatColors(e)
	if position == nil {
		return nil, errors.New("vertices need the properties x, y and z")
	}
	if v.areSplats = appendColors != nil; v.areSplats {
		normal = nil // which their trainers fill with zeros
	} else if v.palette = paletteOf(e); v.palette.channels != nil {
		appendColors = v.palette.appendAll
	}
	g.Normals, g.UVs[0], g.Colors = roomIf[mgl32.Vec3](normal != nil, e.count), roomIf[mgl32.Vec2](uv != nil, e.count), roomIf[asset.Color](appendColors != nil, e.count)
	return func(r *record) error {
		v.fresh = appendVectors(v.fresh, r, position)
		if normal != nil {
			g.Normals = appendVectors(g.Normals, r, normal)
		}
		for values := r.run; uv != nil && len(values) > 0; values = values[len(r.values):] {
			g.UVs[0] = append(g.UVs[0], mesh.UV(values[r.starts[uv[0]]], values[r.starts[uv[1]]]))
		}
		if appendColors != nil {
			g.Colors = appendColors(g.Colors, r)
		}
		return nil
	}, nil
}

func roomIf[T any](wanted bool, count int) []T {
	if !wanted {
		return nil
	}
	return arrays.Resized([]T{}, count)[:0]
}

// flush is called after each block, so that the origin is chosen from many positions.
func (v *vertices) flush() {
	v.origin.Choose(v.fresh)
	g := &v.geometry
	for i := range v.fresh {
		if !mesh.Finite(v.fresh[i]) {
			v.lost = append(v.lost, len(g.Positions)+i)
		}
	}
	g.Positions = v.origin.AppendOffsets(g.Positions, v.fresh)
	v.fresh = v.fresh[:0]
}

func (v *vertices) index(value float64) (uint32, error) {
	if value >= 0 && value < float64(v.count) && value == float64(int(value)) {
		return uint32(value), nil
	}
	return 0, v.outOfRange(value)
}

func (v *vertices) outOfRange(index float64) error {
	return fmt.Errorf("vertex %.10g does not exist: the file has %d, counted from 0", index, v.count)
}

func indexList(e *element) (int, error) {
	list := e.find(true, "vertex_indices", "vertex_index")
	if list == absent {
		return 0, fmt.Errorf("%s needs the list vertex_indices", e.name)
	}
	return list, nil
}

func (c *contents) faceTaker(e *element, fileSize int64) (func(*record) error, error) {
	indices, err := indexList(e)
	color, uvs, texture := paletteOf(e), e.find(true, "texcoord"), e.find(false, "texnumber")
	c.faces.palette = color
	return func(r *record) error {
		polygon := r.list(indices)
		if len(polygon) < 3 {
			c.short++
			return nil
		}
		if c.corners == nil { // most files' faces are all like their first
			c.corners = make([]uint32, 0, min(int64(e.count)*int64(min(len(polygon), 4)), fileSize))
		}
		if err := c.addFace(polygon); err != nil {
			return err
		}
		if color.channels != nil {
			c.colors = color.appendAll(c.colors, r)
		}
		if texture != absent {
			c.textures = append(c.textures, int32(max(-1, min(r.value(texture), math.MaxInt32))))
		}
		if uvs != absent {
			c.addUVs(r.list(uvs))
		}
		return nil
	}, err
}

func (c *contents) addFace(polygon []float64) error {
	if len(polygon) > mesh.MaxCorners {
		return mesh.ErrCorners
	}
	for _, value := range polygon {
		index, err := c.index(value)
		if err != nil {
			return err
		}
		c.corners = append(c.corners, index)
	}
	if len(c.runs) == 0 || int(c.runs[len(c.runs)-1].size) != len(polygon) {
		c.runs = append(c.runs, run{size: int32(len(polygon))})
	}
	c.runs[len(c.runs)-1].count++
	return nil
}

// addUVs gives the last face's corners theirs. A face with no texture has none.
func (f *faces) addUVs(values []float64) {
	f.uvs = slices.Grow(f.uvs, cap(f.corners)-len(f.uvs))
	for len(f.uvs) < len(f.corners) {
		var uv mgl32.Vec2
		if len(values) >= 2 {
			uv, values = mesh.UV(values[0], values[1]), values[2:]
		}
		f.uvs = append(f.uvs, uv)
	}
}

// stripTaker reads strips, which -1 parts.
func (c *contents) stripTaker(e *element) (func(*record) error, error) {
	indices, err := indexList(e)
	return func(r *record) error {
		strip, length := r.list(indices), 0
		for i, index := range strip {
			if length++; index == -1 {
				length = 0
			}
			if length < 3 {
				continue
			}
			odd := (length + 1) % 2
			if err := c.addFace([]float64{strip[i-2+odd], strip[i-1-odd], index}); err != nil {
				return err
			}
		}
		return nil
	}, err
}

func (c *contents) edgeTaker(e *element) func(*record) error {
	ends := e.findAll("vertex1 vertex2")
	return func(r *record) error {
		for _, end := range ends {
			index, err := c.index(r.value(end))
			if err != nil {
				return err
			}
			c.edges = append(c.edges, index)
		}
		return nil
	}
}
