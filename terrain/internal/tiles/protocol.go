// Package tiles is the backend system that draws terrains: it chooses quads for each
// view, keeps their tiles in a cache, and has the GPU produce and draw them. All that it
// knows of a terrain it fetches from the application, so the two may be on different machines.
package tiles

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/terrain/internal/heightfield"
)

// Limits of a [Description].
const (
	MostGrid   = 128
	MostLayers = 9
	// FewestSlots holds a planet's roots and a little more.
	FewestSlots = 8
	mostSlots   = 2048
)

// Marker is the component of a terrain's entity.
type Marker struct {
	// Sky is the entity whose material draws the atmosphere, or zero.
	Sky ecs.Entity
}

// Description is what the backend needs to know of a terrain before its first tile.
type Description struct {
	heightfield.Layout
	// Layers are produced in order, after the heights.
	Layers []Layer
	// Slots is the size of the cache, in tiles.
	Slots, TilesPerFrame int
	Detail               float64
	// Snow is the height of the snow line at the equator, and Mottle how patchy the colours are, from 0 to 1.
	Snow, Mottle float32
	// Basin is the height under which the ground is coloured as water: the Sea, or more.
	Basin float32
}

// Layer is one image that each tile has.
type Layer struct {
	Name string
	// Shader defines produce, and ShaderName is what errors call it.
	Shader, ShaderName string
	// Pictures counts the first levels, whose tiles are fetched instead. A layer that has
	// any has twice the samples along a side.
	Pictures int
}

// Covering returns the region whose samples are the layer's texels for a tile.
func (l *Layer) Covering(tile heightfield.Region) heightfield.Region {
	if l.Pictures > 0 {
		return tile.Finer()
	}
	return tile
}

func (l *Layer) bytes(tile heightfield.Region) int {
	side := l.Covering(tile).Side()
	return 4 * side * side
}

// TileBytes is the memory of one tile: its layers, and its heights on both the CPU and the GPU.
func (d *Description) TileBytes() int {
	total := 2*new(Layer).bytes(d.Root(0)) + int(unsafe.Sizeof(tile{})) + recordBytes
	for _, l := range d.Layers {
		total += l.bytes(d.Root(0))
	}
	return total
}

// SlotsIn returns how many tiles fit in some bytes, or fewer if that is all there are.
func (d *Description) SlotsIn(bytes int) int {
	all := 0
	for level := 0; level <= d.Finest && all < mostSlots; level++ {
		last := d.Last(level).Mul(1 / float64(d.TileCells()))
		all += d.Faces() * int(math.Ceil(last.X())) * int(math.Ceil(last.Y()))
	}
	return min(bytes/d.TileBytes(), max(all, FewestSlots), mostSlots)
}

// Encode returns the answer to a [Request] for the description.
func (d *Description) Encode() ([]byte, error) { return json.Marshal(d) }

// decodeDescription refuses what would make the system allocate without bound or index out of range.
func decodeDescription(data []byte) (*Description, error) {
	d := &Description{}
	if err := json.Unmarshal(data, d); err != nil {
		return nil, err
	}
	within := func(v, low, high int) bool { return low <= v && v <= high }
	if !within(d.Grid, 2, MostGrid) || d.Grid%2 != 0 || !within(d.Finest, 0, 30) || d.FaceCells(d.Finest) > heightfield.MostCells ||
		!within(d.Sampled, 0, d.Finest) || len(d.Noise) != d.Finest+1 || len(d.Layers) > MostLayers ||
		!within(d.Slots, FewestSlots, mostSlots) || d.TilesPerFrame < 1 || !(d.Detail > 0) ||
		!d.Planet() && !(min(d.Step[0], d.Step[1], d.Extent[0], d.Extent[1]) > 0 && max(d.Extent[0], d.Extent[1]) <= float64(d.TileCells())) {
		return nil, errors.New("its description is not valid")
	}
	return d, nil
}

// Request asks for a tile of an entity's terrain, or for its description if Level is -1.
type Request struct {
	Entity            ecs.Entity
	Face, Level, X, Y int32
}

func (r Request) encode() []byte { return appendFixed(nil, r) }

// Tile returns the region that is asked for, if the terrain has such a tile.
func (r Request) Tile(l *heightfield.Layout) (heightfield.Region, error) {
	tile := heightfield.Region{Face: int(r.Face), Level: int(r.Level), X: int(r.X), Y: int(r.Y), Cells: l.TileCells()}
	if min(tile.Face, tile.Level, tile.X, tile.Y) < 0 || tile.Face >= l.Faces() || tile.Level > l.Finest ||
		tile.X%tile.Cells != 0 || tile.Y%tile.Cells != 0 || !l.Holds(tile) {
		return tile, fmt.Errorf("the terrain has no tile %+v", tile)
	}
	return tile, nil
}

// AppendPatch starts the answer for a tile up to the Sampled level. The texels of each
// layer that has Pictures at its level follow.
func AppendPatch(to []byte, p *heightfield.Patch) []byte {
	return appendFixed(appendFixed(to, p.Reach), p.Heights)
}

// content is what a tile is made of.
type content struct {
	patch *heightfield.Patch
	// uploads are the texels that are not produced: of the heights, and then of each layer.
	uploads [1 + MostLayers][]byte
}

// fetches reports whether the application has anything for the tiles of a level.
func (d *Description) fetches(level int) bool {
	return level <= d.Sampled || slices.ContainsFunc(d.Layers, func(l Layer) bool { return level < l.Pictures })
}

// decodeTile leaves the patch nil past the Sampled level.
func (d *Description) decodeTile(data []byte, tile heightfield.Region) (c content, err error) {
	take := func(n int) (part []byte) {
		if n > len(data) {
			err = errors.New("its data are cut short")
			return nil
		}
		part, data = data[:n], data[n:]
		return part
	}
	if tile.Level <= d.Sampled {
		c.patch = heightfield.NewPatch(tile)
		reach := take(binary.Size(c.patch.Reach))
		if c.uploads[0] = take(4 * len(c.patch.Heights)); err == nil {
			_, _ = binary.Decode(reach, binary.LittleEndian, &c.patch.Reach)
			_, _ = binary.Decode(c.uploads[0], binary.LittleEndian, c.patch.Heights)
		}
	}
	for i, l := range d.Layers {
		if tile.Level < l.Pictures {
			c.uploads[1+i] = take(l.bytes(tile))
		}
	}
	return c, err
}

// Report is what the system tells the application of a terrain, whenever it changes.
type Report struct {
	Entity ecs.Entity
	// Used, Unused and Free add up to the slots.
	Used, Unused, Free, Loading int32
	Quads, Level                int32
	Produced                    int64
	// Detail is the share of that asked for which the cache allows.
	Detail float64
}

// Decode reads what the system passed to its Fetch, or one of its replies.
func Decode[T Request | Report](data []byte) (message T, err error) {
	_, err = binary.Decode(data, binary.LittleEndian, &message)
	return message, err
}

func appendFixed[T Request | Report | [4]heightfield.Range | []float32](to []byte, value T) []byte {
	to, _ = binary.Append(to, binary.LittleEndian, value) // Only a type of no fixed size fails.
	return to
}
