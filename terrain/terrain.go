package terrain

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/terrain/geo"
	"github.com/diorama3d/diorama/terrain/internal/drape"
	"github.com/diorama3d/diorama/terrain/internal/heightfield"
	"github.com/diorama3d/diorama/terrain/internal/tiles"
	"github.com/go-gl/mathgl/mgl64"
)

// Terrain is a piece of ground or a planet. Its shape does not change, any number of entities in
// any scenes can show it, and any goroutine may call its methods but [Terrain.Spawn]. Its
// sources must stay open while it is in use.
type Terrain struct {
	description tiles.Description
	atlas       drape.Atlas
	// whole is the grid that a raster with no coordinates is stretched over.
	whole geo.Grid
	// placed says that the elevation came with coordinates.
	placed     bool
	exaggerate float64
	// heights is nil for a seed's ground. The pictures are by their layers' names.
	heights  *drape.Heights
	pictures map[string]*drape.Picture

	// The roots are at hand, so there is always some ground to draw and to stand on.
	roots     []*heightfield.Patch
	rootTiles [][]byte
	rootNodes func() []rayNode
	cells     func() *heightfield.Cells
	extent    components.Extent

	material, sky *asset.Material
	// producers hold the parameters of those that take any, by their names.
	producers map[string]*asset.Material
	field     field
	report    atomic.Pointer[tiles.Report]
}

// New checks the options and reads the coarsest level of their sources.
func New(ctx context.Context, options Options) (*Terrain, error) {
	o := options.withDefaults()
	t := &Terrain{exaggerate: o.Exaggerate}
	err := t.describe(&o)
	if err == nil {
		err = t.loadRoots(ctx, &o)
	}
	if err != nil {
		return nil, fmt.Errorf("terrain: %w", err)
	}
	t.rootNodes = sync.OnceValue(t.cutRoots)
	t.cells = sync.OnceValue(t.description.NewCells)
	t.field.plain, t.field.shader = t.description.Surfaces(o.Surface, o.Atmosphere)
	t.material, t.sky = t.description.Materials(t.field.plain, o.Atmosphere)
	return t, nil
}

func (t *Terrain) describe(o *Options) error {
	if err := o.check(); err != nil {
		return err
	}
	g, err := t.layOut(o)
	if err != nil {
		return err
	}
	t.whole = g
	if err := t.setHeights(o, g); err != nil {
		return err
	}
	if err := t.addLayers(o, g); err != nil {
		return err
	}
	if err := t.setLevels(o); err != nil {
		return err
	}
	if o.Elevation != nil {
		t.heights = t.atlas.Heights(g, o.Elevation.Read, o.Elevation.Range, o.Exaggerate)
	}
	d := &t.description
	if d.Slots, d.Detail, d.TilesPerFrame = d.SlotsIn(int(o.CacheBytes)), o.Detail, o.TilesPerFrame; d.Slots < tiles.FewestSlots {
		return fmt.Errorf("its CacheBytes of %.3g MiB is less than the %.3g of %d tiles", float64(o.CacheBytes)/(1<<20), float64(tiles.FewestSlots*d.TileBytes())/(1<<20), tiles.FewestSlots)
	}
	return nil
}

func (t *Terrain) loadRoots(ctx context.Context, o *Options) error {
	d, heights := &t.description, heightfield.Nothing
	for face := range d.Faces() {
		var root *heightfield.Patch
		var err error
		if t.heights == nil {
			root = d.Generate(face, o.Relief*o.Exaggerate)
		} else if root, err = t.sample(ctx, d.Root(face)); err != nil {
			return err
		}
		data, err := t.appendPictures(ctx, tiles.AppendPatch(nil, root), root.Region)
		if err != nil {
			return err
		}
		t.roots, t.rootTiles, heights = append(t.roots, root), append(t.rootTiles, data), heights.Union(root.Range(root.Region))
		for q := 0; q < len(root.Reach) && d.Sampled > 0; q++ {
			heights = heights.Union(root.Reach[q])
		}
	}
	low, high := float64(max(heights.Low, d.Sea)), float64(max(heights.High, d.Sea))
	if t.extent.Bounds = (asset.Bounds{Min: d.Position(0, 0, 0, 0, low), Max: d.Position(0, 0, d.Extent.X(), d.Extent.Y(), high)}); d.Planet() {
		corner := mgl64.Vec3{1, 1, 1}.Mul(d.Radius + high)
		t.extent = components.Extent{Bounds: asset.Bounds{Min: corner.Mul(-1), Max: corner}, Core: d.Radius + low}
	}
	return nil
}

// sample returns the heights of a region up to the Sampled level.
func (t *Terrain) sample(ctx context.Context, r heightfield.Region) (*heightfield.Patch, error) {
	p, err := t.heights.Patch(ctx, r)
	if err == nil {
		t.heights.Bound(p)
	}
	return p, err
}

func (t *Terrain) appendPictures(ctx context.Context, data []byte, tile heightfield.Region) (_ []byte, err error) {
	for _, l := range t.description.Layers {
		if tile.Level >= l.Pictures {
			continue
		}
		if data, err = t.pictures[l.Name].Append(ctx, data, l.Covering(tile)); err != nil {
			return nil, fmt.Errorf("%s: %w", l.Name, err)
		}
	}
	return data, nil
}

// serve answers the backend.
func (t *Terrain) serve(ctx context.Context, request tiles.Request) ([]byte, error) {
	if request.Level < 0 {
		return t.description.Encode()
	}
	tile, err := request.Tile(&t.description.Layout)
	if err != nil {
		return nil, err
	}
	var data []byte
	switch {
	case tile.Level == 0:
		return t.rootTiles[tile.Face], nil
	case tile.Level <= t.description.Sampled:
		p, err := t.sample(ctx, tile)
		if err != nil {
			return nil, err
		}
		data = tiles.AppendPatch(nil, p)
	}
	return t.appendPictures(ctx, data, tile)
}

// Material returns the ground's, on which to set the parameters of [Options.Surface].
// Its Color multiplies the ground's own.
func (t *Terrain) Material() *asset.Material { return t.material }

// ProducerMaterial returns the material that holds the parameters of the producer with this name. When
// one changes, that layer and those that read it are made again. It panics unless there is such a
// producer, and its shader declares some.
func (t *Terrain) ProducerMaterial(name string) *asset.Material {
	m := t.producers[name]
	if m == nil {
		panic(fmt.Sprintf("terrain: no producer called %q takes parameters", name))
	}
	return m
}

// Bounds returns a box around the ground, but for the made-up detail.
func (t *Terrain) Bounds() asset.Bounds { return t.extent.Bounds }

// Stats describe a terrain's tiles in one frame.
type Stats struct {
	// Used, Unused and Free add up to the cache's slots. Used tiles are drawn, or are
	// ancestors of those, or are about to be needed. Unused ones give way to new ones.
	Used, Unused, Free int
	// Loading tiles are wanted, and have no slot yet.
	Loading int
	// Produced counts tiles since the engine first drew the entity, and again each time that new parameters remake one.
	Produced int
	// Bytes is the memory of the slots.
	Bytes int
	// Quads counts each once for each view that draws it, and Level is the finest one's.
	Quads, Level int
	// Detail is the share of [Options.Detail] that is drawn: under 1 if the cache is short.
	Detail float64
}

// Stats returns the latest that an engine has reported, for any entity with this terrain.
func (t *Terrain) Stats() Stats {
	r := t.report.Load()
	if r == nil {
		return Stats{}
	}
	return Stats{
		Used: int(r.Used), Unused: int(r.Unused), Free: int(r.Free), Loading: int(r.Loading), Produced: int(r.Produced),
		Bytes: int(r.Used+r.Unused+r.Free) * t.description.TileBytes(), Quads: int(r.Quads), Level: int(r.Level), Detail: r.Detail,
	}
}
