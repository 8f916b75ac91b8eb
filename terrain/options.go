package terrain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"regexp"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/wgsl"
	"github.com/diorama3d/diorama/terrain/geo"
	"github.com/diorama3d/diorama/terrain/internal/drape"
	"github.com/diorama3d/diorama/terrain/internal/tiles"
)

// EarthRadius is the mean one, in metres.
const EarthRadius = 6_371_000

// Options describe a terrain. It needs an Elevation whose place is known, a Size or a Radius.
type Options struct {
	// Elevation gives the heights. Without it they are made from the Seed.
	Elevation Elevation
	// Imagery colours the ground that it covers. The rest is coloured by height and slope.
	// It is aligned by its coordinates or, if it has none, stretched over the Elevation.
	Imagery Imagery
	Seed    uint32

	// Size is the metres along a flat terrain's longer side. An Elevation with coordinates has its own, which wins.
	Size float64
	// Radius makes it a planet. An Elevation with no coordinates covers all of it, and one
	// that covers a part has ground at height zero around it.
	Radius float64
	// Relief is about how many metres the mountains of a Seed rise. Zero means an eighth of
	// Size, or a thousandth of Radius.
	Relief float64
	// Roughness scales the made-up detail that is finer than the data. Zero means 1 for a
	// Seed, and none for an Elevation.
	Roughness float64
	// Exaggerate multiplies all heights. Zero means 1.
	Exaggerate float64
	// Sea floods the ground up to SeaLevel, in metres before they are exaggerated.
	Sea      bool
	SeaLevel float64
	// Atmosphere gives a planet a sky and haze, lit by the scene's first DirectionalLight.
	Atmosphere bool

	// Producers add up to six layers to each tile.
	Producers []Producer
	// Surface is WGSL that defines surface, as a material's may. It is read once. It can start
	// from terrain_surface(in), and read any layer as tile_NAME(in).
	Surface *asset.Shader

	// Detail is how many of its own sides away a quad splits, in a view 1,024 pixels across
	// 80°. Doubling it halves the triangles' size and takes four times the tiles. Zero means 2.
	Detail float64
	// Grid is the cells along the side of a quad's mesh: an even number from 2 to 128. Zero means 24.
	// A Seed's ground differs with it.
	Grid int
	// CacheBytes is the size of the tiles that each engine keeps for each entity, on the GPU and
	// the CPU together. Zero means 384 MiB. Each source has up to 24 MiB of buffers besides.
	CacheBytes int64
	// TilesPerFrame is the most that a window's frame produces. It also remakes up to as many layers as
	// those have, after a producer's parameter changes. Zero means 8.
	TilesPerFrame int
}

// Elevation is a raster of heights in metres, with no voids. Package dem has one for files.
// Several goroutines call its methods at once.
type Elevation interface {
	Grid() geo.Grid
	// Read fills into with a window of a level, by rows. Level 0 is the whole Grid, and each
	// after it has half the pixels along a side, as [geo.Grid.Level] says. It may be slow, but
	// should return when ctx ends. A pixel must have the same value each time.
	Read(ctx context.Context, level int, window image.Rectangle, into []float32) error
	// Range returns, at once, bounds on the heights in a window of level 0. Those of the whole
	// Grid scale the colours and the Roughness. For a part, loose ones cost only speed.
	Range(window image.Rectangle) (low, high float32)
}

// Imagery is like [Elevation], for sRGB colours.
type Imagery interface {
	Grid() geo.Grid
	Read(ctx context.Context, level int, window image.Rectangle, into []color.NRGBA) error
}

// Producer fills a layer of each tile, from either a Shader or Imagery.
type Producer struct {
	// Name is what later producers and the Surface read it by, as tile_NAME. It is a small
	// letter and then up to 31 of those and digits.
	Name string
	// Shader defines fn produce(at: Texel) -> vec4f, whose result is kept from 0 to 1 in
	// eight bits each. It is read once, and its parameters are set on [Terrain.ProducerMaterial].
	// docs/terrain.md says what it can use.
	Shader  *asset.Shader
	Imagery Imagery
}

// material returns one for the parameters of a shader, or nil if it takes none. It is never drawn, but has the
// shader so that a misspelt parameter is reported.
func (p *Producer) material() *asset.Material {
	source := p.Shader.Source()
	if module, err := wgsl.Parse(source); err == nil && len(module.Variables) == 0 {
		return nil
	}
	return asset.NewMaterial(asset.MaterialOptions{Name: "terrain " + p.Name, Effect: asset.EffectOf(asset.NewShader(p.Shader.Name(), source))})
}

const (
	mostProducers = 6
	// Lengths are from a millimetre to a million kilometres.
	shortest, longest = 1e-3, drape.Highest
)

var (
	layerName = regexp.MustCompile(`^[a-z][a-z0-9]{0,31}$`)
	produces  = regexp.MustCompile(`\bfn\s+produce\b`)
)

func (o Options) withDefaults() Options {
	if o.Elevation == nil {
		o.Relief, o.Roughness = cmp.Or(o.Relief, o.Size/8, o.Radius/1000), cmp.Or(o.Roughness, 1)
	}
	o.Exaggerate, o.Detail, o.Grid = cmp.Or(o.Exaggerate, 1), cmp.Or(o.Detail, 2), cmp.Or(o.Grid, 24)
	o.CacheBytes, o.TilesPerFrame = cmp.Or(o.CacheBytes, 384<<20), cmp.Or(o.TilesPerFrame, 8)
	return o
}

// check takes options that have their defaults.
func (o *Options) check() error {
	for _, n := range []struct {
		name             string
		value, low, high float64
	}{
		{"Size", o.Size, shortest, longest}, {"Radius", o.Radius, shortest, longest}, {"Relief", o.Relief, 0, longest},
		{"Roughness", o.Roughness, 0, 10}, {"Exaggerate", o.Exaggerate, 1e-6, 1e6}, {"SeaLevel", o.SeaLevel, -longest, longest},
		{"Detail", o.Detail, 0.01, 100}, {"Grid", float64(o.Grid), 2, tiles.MostGrid}, {"TilesPerFrame", float64(o.TilesPerFrame), 1, 1e6},
	} {
		if n.value != 0 && !(n.low <= n.value && n.value <= n.high) {
			return fmt.Errorf("its %s of %g is not from %g to %g", n.name, n.value, n.low, n.high)
		}
	}
	placed := o.Elevation != nil && o.Elevation.Grid().Placed()
	switch {
	case o.Size == 0 && o.Radius == 0 && !placed:
		return errors.New("its size is zero; give a Size, a Radius, or an Elevation that has coordinates")
	case o.Size != 0 && o.Radius != 0:
		return errors.New("it has a Size, and also a Radius; leave the Size out")
	case o.Atmosphere && o.Radius == 0:
		return errors.New("only a planet has an Atmosphere; give a Radius, or use the scene's Fog and Environment")
	case o.Grid%2 != 0:
		return fmt.Errorf("its Grid of %d is not even", o.Grid)
	case len(o.Producers) > mostProducers:
		return fmt.Errorf("it has %d Producers, of at most %d", len(o.Producers), mostProducers)
	}
	for i, p := range o.Producers {
		switch {
		case !layerName.MatchString(p.Name):
			return fmt.Errorf("the producer's name %.40q is not a small letter and up to 31 more or digits", p.Name)
		case tiles.Reserved(p.Name) || slices.ContainsFunc(o.Producers[:i], func(other Producer) bool { return other.Name == p.Name }):
			return fmt.Errorf("the producer's name %q is taken", p.Name)
		case (p.Shader == nil) == (p.Imagery == nil):
			return fmt.Errorf("the producer %q needs either a Shader or Imagery", p.Name)
		case p.Shader == nil:
		case !produces.MatchString(p.Shader.Source()):
			return fmt.Errorf("the producer %q does not define fn produce(at: Texel) -> vec4f", p.Name)
		}
	}
	return nil
}
