package terrain

import (
	"errors"
	"fmt"
	"image"
	"math"
	"math/bits"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/terrain/geo"
	"github.com/diorama3d/diorama/terrain/internal/drape"
	"github.com/diorama3d/diorama/terrain/internal/heightfield"
	"github.com/diorama3d/diorama/terrain/internal/tiles"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// smoothLevels follow the data's own: two until the mesh has a vertex for each pixel,
	// and one to round it.
	smoothLevels = 3
	// Made-up detail goes down to samples this many metres apart, and any planet to the
	// second, which makes it round underfoot.
	roughSpacing, roundSpacing = 0.25, 50
	// earthSnow is the height of the snow line over real data, in metres.
	earthSnow = 3200
	// Data that go deeper than this many metres under zero have a sea floor, which is coloured blue.
	deepestLand = 500
	// mostPixels along a side keeps a raster's finest level within MostCells.
	mostPixels = 1 << 26
)

// layOut fixes the heightfield and its place on the map, and returns the grid that an unplaced
// raster is stretched over.
func (t *Terrain) layOut(o *Options) (whole geo.Grid, err error) {
	l := &t.description.Layout
	l.Grid, l.Radius, l.Seed = o.Grid, o.Radius, o.Seed
	t.atlas = drape.Atlas{Layout: l}
	// A seed's ground is as if it were an elevation with a pixel for each of the root's samples.
	g := geo.Grid{Width: l.TileCells() + 1, Height: l.TileCells() + 1}
	if o.Elevation != nil {
		if g = o.Elevation.Grid(); min(g.Width, g.Height) < 2 {
			return g, fmt.Errorf("its elevation has %d×%d pixels, and needs at least 2×2", g.Width, g.Height)
		}
	}
	switch t.placed = g.Placed(); {
	case t.placed:
	case l.Planet():
		g = stretched(g, geo.Grid{Width: 1, Height: 1, Corner: mgl64.Vec2{-180, 90}, Pixel: mgl64.Vec2{360, 180}, System: geo.System{Unit: geo.Degree}})
	default:
		pixel := o.Size / float64(max(g.Width, g.Height)-1)
		g.Corner, g.Pixel, g.System = mgl64.Vec2{-float64(g.Width), float64(g.Height)}.Mul(pixel/2), mgl64.Vec2{pixel, pixel}, geo.System{}
	}
	if err := t.checkGrid(g); err != nil {
		return g, fmt.Errorf("its elevation: %w", err)
	}
	if t.atlas.System = g.System; l.Planet() {
		if o.Elevation != nil {
			l.Sampled = t.atlas.Resolving(g)
		}
		return g, nil
	}
	// At the Sampled level, the samples are the pixels' middles.
	l.Sampled = bits.Len(uint((max(g.Width, g.Height) - 2) / l.TileCells()))
	t.atlas.Middle = g.Corner.Add(mgl64.Vec2{g.Pixel.X() * float64(g.Width) / 2, -g.Pixel.Y() * float64(g.Height) / 2})
	t.atlas.Metres = g.System.Metres(t.atlas.Middle.Y())
	step := mgl64.Vec2{g.Pixel.X() * t.atlas.Metres.X(), g.Pixel.Y() * t.atlas.Metres.Y()}
	l.Step, l.Extent = step.Mul(math.Ldexp(1, l.Sampled)), mgl64.Vec2{float64(g.Width - 1), float64(g.Height - 1)}.Mul(math.Ldexp(1, -l.Sampled))
	if !(min(step.X(), step.Y()) >= shortest/mostPixels && l.Spacing(0) <= longest) {
		return g, fmt.Errorf("its elevation's pixels would be %g by %g m; check its coordinate system", step.X(), step.Y())
	}
	return g, nil
}

// stretched returns g with the place of another grid.
func stretched(g, over geo.Grid) geo.Grid {
	g.Corner, g.System = over.Corner, over.System
	g.Pixel = mgl64.Vec2{over.Pixel.X() * float64(over.Width) / float64(g.Width), over.Pixel.Y() * float64(over.Height) / float64(g.Height)}
	return g
}

func (t *Terrain) checkGrid(g geo.Grid) error {
	switch _, _, known := g.System.ToDegrees(g.Corner.X(), g.Corner.Y()); {
	case min(g.Width, g.Height) < 1 || max(g.Width, g.Height) > mostPixels:
		return fmt.Errorf("it has %d×%d pixels, and a side may have from 1 to %d", g.Width, g.Height, mostPixels)
	case !(min(g.Pixel.X(), g.Pixel.Y()) > 0 && g.Pixel.Len()+g.Corner.Len() < 1e15):
		return fmt.Errorf("pixels of %v from the corner %v are not a place on a map", g.Pixel, g.Corner)
	case t.atlas.Planet() && !known:
		return fmt.Errorf("it cannot go on a planet, being in %v; reproject it to degrees, Web Mercator or UTM", g.System)
	}
	return nil
}

// align returns where a picture goes.
func (t *Terrain) align(g, whole geo.Grid) (geo.Grid, error) {
	if !g.Placed() && min(g.Width, g.Height) > 0 {
		g = stretched(g, whole)
		return g, t.checkGrid(g)
	}
	if err := t.checkGrid(g); err != nil || t.atlas.Planet() && (!t.placed || g.System.Unit == geo.Degree && whole.System.Unit == geo.Degree) {
		return g, err
	}
	if !t.placed {
		return g, errors.New("it has coordinates, and the ground has none to align it by")
	}
	if err := whole.System.Check(g.System); err != nil {
		return g, err
	}
	if !t.atlas.Planet() && !g.Overlaps(whole) {
		return g, fmt.Errorf("it starts at %.10g and does not overlap the elevation, which starts at %.10g", g.Corner, whole.Corner)
	}
	return g, nil
}

// addLayers gives the description its layers, and the terrain the pictures among them.
func (t *Terrain) addLayers(o *Options, whole geo.Grid) error {
	d, producers := &t.description, o.Producers
	if o.Imagery != nil {
		producers = append([]Producer{{Name: tiles.Imagery, Imagery: o.Imagery}}, producers...)
	}
	d.Layers, t.pictures, t.producers = tiles.BuiltIn(), map[string]*drape.Picture{}, map[string]*asset.Material{}
	for _, p := range producers {
		if p.Shader != nil {
			d.Layers = append(d.Layers, tiles.Layer{Name: p.Name, Shader: p.Shader.Source(), ShaderName: p.Shader.Name()})
			if m := p.material(); m != nil {
				t.producers[p.Name] = m
			}
			continue
		}
		g, err := t.align(p.Imagery.Grid(), whole)
		if err != nil {
			return fmt.Errorf("its %s: %w", p.Name, err)
		}
		level := max(0, t.atlas.Resolving(g)-1)
		d.Layers, d.Finest = append(d.Layers, tiles.PictureLayer(p.Name, level)), max(d.Finest, level)
		t.pictures[p.Name] = t.atlas.Picture(g, p.Imagery.Read)
	}
	return nil
}

// setHeights sets the heights that the noise and the colours go by.
func (t *Terrain) setHeights(o *Options, g geo.Grid) error {
	d := &t.description
	low, high, snow := 0.0, o.Relief, 0.62*o.Relief
	if o.Elevation != nil {
		least, most := o.Elevation.Range(image.Rect(0, 0, g.Width, g.Height))
		low, high, snow = float64(least), float64(most), earthSnow
	}
	lowest := low * o.Exaggerate
	seaFloor := !o.Sea && low < -deepestLand && high > 0
	switch {
	case o.Sea && (o.Elevation == nil || o.SeaLevel > low):
		low = o.SeaLevel
	case seaFloor:
		low = 0
	}
	if d.Planet() && o.Elevation != nil {
		snow *= 1.7
	}
	switch low, high = low*o.Exaggerate, high*o.Exaggerate; {
	case !(max(math.Abs(low), math.Abs(high)) <= longest):
		return fmt.Errorf("its heights, from %g to %g m, pass %g m", low, high, float64(longest))
	case d.Planet() && (min(low, lowest) < -o.Radius/2 || o.Elevation == nil && high > o.Radius/8):
		return fmt.Errorf("heights from %g to %g m are too much for a Radius of %g m", min(low, lowest), high, o.Radius)
	}
	d.Sea, d.Shore, d.Relief = heightfield.NoSea, float32(low), float32(max(high-low, shortest))
	d.Snow, d.Mottle = float32(max(snow*o.Exaggerate, low+float64(d.Relief)/2)), float32(min(o.Roughness, 1))
	if o.Sea {
		d.Sea = float32(o.SeaLevel * o.Exaggerate)
	}
	if d.Basin = d.Sea; seaFloor {
		d.Basin = 0
	}
	return nil
}

// setLevels chooses the finest level, and the noise of each.
func (t *Terrain) setLevels(o *Options) error {
	d := &t.description
	deepest := bits.Len(uint(heightfield.MostCells/d.TileCells())) - 1
	if d.Sampled > deepest {
		return fmt.Errorf("its elevation is too fine for its size: samples can be no closer than %.3g m", d.Spacing(deepest))
	}
	spacing := math.Inf(1)
	if d.Planet() {
		spacing = roundSpacing * d.Radius / EarthRadius
	}
	if o.Roughness > 0 {
		spacing = min(spacing, roughSpacing)
	}
	for d.Finest = max(d.Finest, d.Sampled+smoothLevels); d.Spacing(d.Finest) > spacing && d.Finest < deepest; {
		d.Finest++
	}
	d.Finest = min(d.Finest, deepest)
	d.Noise = make([]float32, d.Finest+1)
	for level := d.Sampled + 1; level <= d.Finest; level++ {
		d.Noise[level] = float32(o.Roughness * min(0.25*d.Spacing(level)*o.Exaggerate, 0.18*float64(d.Relief)))
	}
	return nil
}
