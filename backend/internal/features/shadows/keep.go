package shadows

import (
	_ "embed"
	"image"
	"maps"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/records"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/tiles"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/go-gl/mathgl/mgl64"
)

// A map is kept from frame to frame in tiles. Each has a checksum of the casters that reach it, and is
// erased when that changes. The casters that reach such a tile are drawn again, and elsewhere that
// only writes the depths that are there already. So a kept map is exactly what a fresh one would be.

const (
	// A map has mostTiles a side, unless that would make them under leastTile texels.
	mostTiles, leastTile = 128, 16
	// keptBytes is the most memory that kept maps take. Any further sets share theirs, and are drawn afresh.
	keptBytes = 256 << 20
)

//go:embed erase.wgsl
var eraseSource string

// keptMap is what a map held after the last frame.
type keptMap struct {
	camera   camera.Camera
	layer    int
	viewport image.Rectangle
	// tiles is the number a side. They are counted from the bottom left.
	tiles      int
	sums, last tiles.Sums
	changed    tiles.Set
	// versions is indexed by drawable.
	versions []uint64
	// reaches has the tiles of each caster, and erased the rectangles to erase, as the shader takes them.
	reaches []tiles.Rect
	erased  [][4]uint8
}

// keeper spares maps the casters that they already hold.
type keeper struct {
	log *records.Log
	// kept is keyed by the name of a set.
	kept map[string][]keptMap
	// updates is indexed by view, and has nil for all but the first of a map's.
	updates []update
	update  func(*views.RenderView)

	pipeline   frame.ID
	rectangles frame.ScratchBuffer
}

type update struct {
	*shadowMap
	kept *keptMap
}

// keep is the hook that selects items.
func (s *shadows) keep(all []*views.RenderView) {
	k := &s.keeper
	maps.DeleteFunc(k.kept, func(name string, _ []keptMap) bool { return s.find(name) == nil || !s.cameras.Layout.KeptDepth[name] })
	k.updates = arrays.Resized(k.updates, len(all))
	clear(k.updates)
	for _, set := range s.sets {
		if !s.cameras.Layout.KeptDepth[set.Name] {
			continue
		}
		kept := k.kept[set.Name]
		for i := range kept {
			if i >= len(set.maps) || s.targets.Hold(set.Name, -1).Dirty {
				kept[i].tiles = 0
			}
		}
		kept = arrays.Lengthened(kept, len(set.maps))
		k.kept[set.Name] = kept
		for i := range set.maps {
			m := &set.maps[i]
			m.views[0].Idle, k.updates[m.views[0].Index] = false, update{m, &kept[i]}
		}
	}
	if len(k.kept) > 0 {
		views.Each(s.cameras.Tree.Pool, all, k.update)
		s.erase(all)
	}
}

// updateMap finds which tiles of a map have changed, and drops the casters that reach none of them.
func (s *shadows) updateMap(first *views.RenderView) {
	m, k := s.keeper.updates[first.Index].shadowMap, s.keeper.updates[first.Index].kept
	if m == nil {
		return
	}
	fresh := k.tiles == 0 || k.camera != m.camera || k.layer != m.layer || k.viewport != m.viewport
	k.camera, k.layer, k.viewport, k.tiles = m.camera, m.layer, m.viewport, min(m.viewport.Dx()/leastTile, mostTiles)
	k.sums, k.last, k.reaches, k.erased = k.last, k.sums, k.reaches[:0], k.erased[:0]
	k.last.Resize(image.Pt(k.tiles, k.tiles))
	k.sums.Resize(image.Pt(k.tiles, k.tiles))
	k.sums.Clear()
	for _, v := range m.views {
		s.addCasters(k, v)
	}
	changed, box := k.compare(fresh)
	if changed == k.tiles*k.tiles && m.camera.Orthographic {
		first.ClearsLayer, k.erased = true, k.erased[:0]
		return
	}
	rest, side := k.reaches, m.viewport.Dx()/k.tiles
	for _, v := range m.views {
		v.Scissor = image.Rect(box.Min.X, k.tiles-box.Max.Y, box.Max.X, k.tiles-box.Min.Y)
		v.Scissor = image.Rectangle{v.Scissor.Min.Mul(side), v.Scissor.Max.Mul(side)}.Add(m.viewport.Min)
		v.Counts.Kept = v.Drop(func(*culling.Item) bool {
			r := rest[0]
			rest = rest[1:]
			return changed == 0 || k.changed.Count(r) == 0
		})
	}
}

// addCasters adds a number for each of a view's to the tiles that it reaches.
func (s *shadows) addCasters(k *keptMap, v *views.RenderView) {
	tree := s.cameras.Tree
	if len(v.ExtensionDraws) > 0 {
		k.sums.Add(tiles.Rect{X1: uint16(k.tiles), Y1: uint16(k.tiles)}, mix(s.assets.FrameNumber))
	}
	k.versions = arrays.Lengthened(k.versions, len(tree.Drawables))
	for _, id := range v.Drawables {
		d := &tree.Drawables[id]
		k.versions[id] = mix(mix(mix(uint64(v.StepIndex))+d.Mesh.Changed) + s.assets.ShadowChanged(d.Material, len(v.Step.Overrides) > 0))
	}
	// In a sun's map, a point's tile is a linear function of it. Rounding may move an edge by a little of a texel.
	c, count, margin := &k.camera, float64(k.tiles), float64(k.tiles)/float64(k.viewport.Dx())
	scale := count / (2 * c.HalfWidth)
	right, up := c.Right.Mul(scale), c.Up.Mul(scale)
	startX, startY := count/2-right.Dot(c.Position), count/2-up.Dot(c.Position)
	tile := func(at float64) uint16 { return uint16(rendertree.CellAt(at, k.tiles)) }
	for i := range v.Items {
		var r tiles.Rect
		item := &v.Items[i]
		x, y, z, radius := v.Sphere(item)
		if c.Orthographic {
			across, along, half := startX+right[0]*x+right[1]*y+right[2]*z, startY+up[0]*x+up[1]*y+up[2]*z, radius*scale+margin
			r = tiles.Rect{X0: tile(across - half), Y0: tile(along - half), X1: tile(across+half) + 1, Y1: tile(along+half) + 1}
		} else {
			low, high := c.Footprint(c.ToLocal(mgl64.Vec3{x, y, z}), radius)
			r = tiles.Rect{X0: tile(low[0]*count - margin), Y0: tile(low[1]*count - margin), X1: tile(high[0]*count+margin) + 1, Y1: tile(high[1]*count+margin) + 1}
		}
		number := mix(k.versions[item.Kind.Drawable()] + uint64(item.Entity)<<32 + uint64(item.Instance))
		number = mix(number + uint64(item.Piece)<<32 + uint64(r.X0)<<24 + uint64(r.Y0)<<16 + uint64(r.X1)<<8 + uint64(r.Y1))
		if item.Kind&culling.Cut != 0 {
			number = mix(number + v.Cuts[item.Object].Version)
		}
		// One that has changed may still reach the same tiles, so those are made to differ from what they were.
		if k.sums.Add(r, number); s.keeper.log.Changed(item.Slot) {
			k.last.Add(r, mix(number))
		}
		k.reaches = append(k.reaches, r)
	}
}

// mix is the finalizer of SplitMix64.
func mix(n uint64) uint64 {
	n += 0x9e3779b97f4a7c15
	n = (n ^ n>>30) * 0xbf58476d1ce4e5b9
	n = (n ^ n>>27) * 0x94d049bb133111eb
	return n ^ n>>31
}

// compare lists the tiles to erase, and returns their number and the box around them.
func (k *keptMap) compare(fresh bool) (count int, box image.Rectangle) {
	if !fresh && k.sums.Equal(&k.last) {
		return 0, box
	}
	least, unit := uint64(1), uint16(mostTiles/k.tiles)
	if k.last.Subtract(&k.sums); fresh {
		least = 0
	}
	k.changed.Pick(&k.last, least, math.MaxUint64)
	for r := range k.changed.Runs(k.changed.All(), true) {
		k.erased, box = append(k.erased, [4]uint8{uint8(r.X0 * unit), uint8(r.Y0 * unit), uint8(r.X1 * unit), uint8(r.Y1 * unit)}), box.Union(r.Scaled(1))
	}
	return k.changed.Count(k.changed.All()), box
}

// erase gives each map one draw that empties its changed tiles.
func (s *shadows) erase(all []*views.RenderView) {
	k, count := &s.keeper, 0
	for _, u := range k.updates {
		if u.kept != nil {
			count += len(u.kept.erased)
		}
	}
	if count == 0 {
		return
	}
	if k.pipeline == 0 {
		k.pipeline = s.gpu.NewPipeline(frame.NamedPipeline{Pipeline: frame.Pipeline{
			Label: "erase shadows", Source: eraseSource, Streams: [frame.MaxStreams]frame.Stream{{Attribute: frame.Uint, PerInstance: true}},
			Strip: true, Depth: frame.Depth32Float, State: asset.State{DepthWrite: asset.On},
		}})
	}
	k.rectangles.Reserve("erased tiles", frame.VertexBuffer, 4*count, s.gpu)
	data := s.gpu.Scratch(4 * count)[:0]
	for i, u := range k.updates {
		if u.kept != nil && len(u.kept.erased) > 0 {
			all[i].Own = views.RenderCommand{
				Pipeline: k.pipeline, Viewport: u.viewport, Slots: frame.Slice{Buffer: k.rectangles.ID},
				Count: 4, FirstInstance: uint32(len(data) / 4), Instances: uint32(len(u.kept.erased)),
			}
			data = append(data, arrays.Cast[byte](u.kept.erased)...)
		}
	}
	s.gpu.Write(k.rectangles.ID, 0, data)
}
