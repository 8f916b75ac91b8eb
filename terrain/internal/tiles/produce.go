package tiles

import (
	"cmp"
	"maps"
	"slices"
	"unsafe"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/terrain/internal/heightfield"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// record is tile.wgsl's TerrainTile.
type record struct {
	corner             mgl32.Vec3
	base               float32
	across             mgl32.Vec3
	parent             uint32
	down               mgl32.Vec3
	quadrant           uint32
	last               mgl32.Vec2
	first              [2]int32
	half, level        int32
	seed               uint32
	noise              float32
	highlands, spacing float32
	_                  [2]uint32
}

const (
	recordBytes = int(unsafe.Sizeof(record{}))
	// workgroupSide is as in the shaders.
	workgroupSide = 8
	// surelyLayers is the layers of an array that every GPU allows.
	surelyLayers = 256
)

// producer makes one layer of each tile, in a layer of its texture.
type producer struct {
	// variable is its texture's name in the shaders that read it.
	variable string
	shader   *asset.Shader
	side     int
	texture  extension.Texture
	// params, unless zero, is the entity whose material has its parameters, and version that of those which
	// tiles were last made from. Readers is it, with the producers that depend on it.
	params  ecs.Entity
	version uint64
	readers layerSet
}

// allocate makes what the terrain keeps on the GPU, and the cache to match.
func (g *ground) allocate(f extension.Frame) (err error) {
	g.producers = []producer{{variable: variableOf(elevation), shader: g.variant(nil).shader("terrain elevation", "", "elevation"), side: g.Root(0).Side()}}
	for i, l := range g.Layers {
		v := g.variant(g.Layers[:i])
		v.Density = inputOf(l).Density
		g.producers = append(g.producers, producer{
			variable: variableOf(l.Name), shader: v.shader(l.ShaderName, l.Shader, "producer"), side: l.Covering(g.Root(0)).Side(),
			params: g.parameters.Of[i], readers: g.readers(i),
		})
	}
	slots := g.Slots
	g.resources = extension.Resources{}
	for i := range g.producers {
		p := &g.producers[i]
		options := extension.TextureOptions{Format: framegraph.Linear8, Width: p.side, Height: p.side, Layers: slots}
		if i == 0 {
			options.Format = framegraph.Float32
		}
		if p.texture, err = f.NewTexture(options); err != nil && i == 0 && slots > surelyLayers {
			slots, options.Layers = surelyLayers, surelyLayers
			p.texture, err = f.NewTexture(options)
		}
		if err != nil {
			return err
		}
		g.resources[p.variable] = p.texture
	}
	g.slots = make([]*tile, slots)
	if g.records, err = f.NewBuffer(slots * recordBytes); err != nil {
		return err
	}
	g.resources["terrain_tiles"] = g.records
	if g.mesh, err = f.NewMesh(gridMesh(g.Grid)); err != nil || g.sky == 0 {
		return err
	}
	shell, _ := asset.Sphere(float32(g.Radius*shellRadius), 48).Geometry()
	g.shell, err = f.NewMesh(shell)
	return err
}

// produce has the GPU make the tiles that became ready in this frame and those that are outdated, parents first. It
// comes last because the GPU does all of a frame's writes before its dispatches, so a
// slot must have only one tile's.
func (g *ground) produce(f extension.Frame) {
	g.outdate(f)
	g.fresh = g.outdated(f, g.fresh)
	slices.SortStableFunc(g.fresh, func(a, b *tile) int { return cmp.Compare(a.Level, b.Level) })
	for _, t := range g.fresh {
		if !t.ready() {
			continue
		}
		if g.report.Produced++; !t.made {
			f.WriteBuffer(g.records, t.slot*recordBytes, arrays.Cast[byte]([]record{g.recordOf(t)}))
			t.made, t.stale = true, allLayers
		}
		g.produceLayers(f, t)
		// What it inherits is only as new as its parent.
		if t.stale, t.madeIn = 0, g.round; t.parent != nil {
			t.stale = t.parent.stale
		}
		clear(t.uploads[:])
	}
	clear(g.fresh)
	g.fresh = g.fresh[:0]
}

// produceLayers makes those of a tile that are stale.
func (g *ground) produceLayers(f extension.Frame, t *tile) {
	params := maps.Clone(g.constants)
	params["terrain_slot"] = asset.Int(t.slot)
	inputs := extension.Resources{"terrain_tiles": g.records}
	// A root inherits nothing, but its shader must be given some other layer.
	parent := (t.slot + 1) % len(g.slots)
	if t.parent != nil {
		parent = t.parent.slot
	}
	for i, p := range g.producers {
		own := extension.Layer{Texture: p.texture, Index: t.slot}
		if t.uploads[i] != nil {
			f.WriteTexture(own, t.uploads[i])
		} else if t.stale>>i&1 == 1 {
			resources, groups := maps.Clone(inputs), (p.side+workgroupSide-1)/workgroupSide
			resources["terrain_output"], resources["terrain_parent"] = own, extension.Layer{Texture: p.texture, Index: parent}
			f.Dispatch(extension.Dispatch{Shader: p.shader, Params: params, Resources: resources, Workgroups: [3]int{groups, groups}, ParamsOf: p.params})
		}
		inputs[p.variable] = own
	}
}

func (g *ground) recordOf(t *tile) record {
	x, y, half := float64(t.X), float64(t.Y), g.FaceCells(t.Level)/2
	last, axes := g.Last(t.Level).Sub(mgl64.Vec2{x, y}), heightfield.AxesOf(t.Face)
	r := record{
		base: t.base, parent: uint32(t.slot), last: mgl32.Vec2{float32(last.X()), float32(last.Y())},
		first: [2]int32{int32(t.X), int32(t.Y)}, half: int32(half), level: int32(t.Level),
		seed: g.LevelSeed(t.Level), noise: g.Noise[t.Level], highlands: g.Highlands(t.Level), spacing: float32(g.Spacing(t.Level)),
	}
	if t.parent != nil {
		r.parent, r.quadrant = uint32(t.parent.slot), uint32(t.quadrant)
	}
	if g.Planet() {
		cell := 1 / float64(half)
		r.corner, r.across, r.down = affine.Narrow(g.Cube(t.Face, t.Level, x, y).Mul(cell)), affine.Narrow(axes.Across.Mul(cell)), affine.Narrow(axes.Down.Mul(cell))
		return r
	}
	step := g.Step.Mul(1 / float64(int(1)<<t.Level))
	r.corner, r.across, r.down = affine.Narrow(g.Position(0, t.Level, x, y, 0)), affine.Narrow(axes.Across.Mul(step.X())), affine.Narrow(axes.Down.Mul(step.Y()))
	return r
}
