package asset

import "cmp"

// These types are the parts of [MaterialOptions] that glTF has as extensions, and mean what
// those do. Each number is multiplied by its map, if it has one.

// Transmission lets light through a surface, as glass does. It is tinted by the material's
// colour, and blurred by its roughness.
type Transmission struct {
	// Strength, from 0 to 1, is the share that goes through. Map has it in red.
	Strength float32
	Map      Map

	// Thickness, in the mesh's units, makes it a solid, which bends and absorbs the light.
	// Zero is a thin wall. ThicknessMap has it in green.
	Thickness    float32
	ThicknessMap Map
	// White light has become AttenuationColor after AttenuationDistance metres of the solid. With
	// either zero, it absorbs nothing.
	AttenuationColor    Color
	AttenuationDistance float32
	// Dispersion splits the light into colours. It is 20 over the Abbe number: 0.36 for diamond.
	Dispersion float32
}

// Specular changes what a surface that is no metal reflects.
type Specular struct {
	// Strength, from 0 to 1, scales all of it. Map has it in alpha.
	Strength float32
	Map      Map
	// Color tints what is reflected head-on. Zero means white.
	Color    Color
	ColorMap Map
}

// Clearcoat is a layer of varnish, as on a car.
type Clearcoat struct {
	// Strength runs from 0 to 1. Map has it in red.
	Strength float32
	Map      Map
	// Roughness is the layer's own. RoughnessMap has it in green.
	Roughness    float32
	RoughnessMap Map
	// NormalMap is the layer's own too: without one, it lies smooth over any bumps. A zero
	// NormalScale means 1, unless the options are Exact.
	NormalMap   Map
	NormalScale float32
}

// Sheen is the light that fibres catch, as on velvet.
type Sheen struct {
	// Color is that of the light. Zero means white.
	Color    Color
	ColorMap Map
	// Roughness spreads it from the rim over the whole surface. RoughnessMap has it in alpha.
	Roughness    float32
	RoughnessMap Map
}

// Iridescence is a thin film, whose colour changes with the angle, as on a soap bubble.
type Iridescence struct {
	// Strength runs from 0 to 1. Map has it in red.
	Strength float32
	Map      Map
	// IOR is the film's index of refraction. Zero means 1.3.
	IOR float32
	// Thickness is in nanometres; zero means 400, unless the options are Exact. The green of
	// ThicknessMap runs from MinThickness to that.
	Thickness, MinThickness float32
	ThicknessMap            Map
}

// Anisotropy stretches highlights, as on brushed metal.
type Anisotropy struct {
	// Strength runs from 0 to 1. Rotation turns the stretch counter-clockwise from the way that u grows, in radians.
	Strength, Rotation float32
	// Map has a further direction in red and green, and the strength in blue.
	Map Map
}

// SpecularGlossiness describes a surface in the older way, in place of Metallic, Roughness, IOR
// and Specular. The material's colour is then the diffuse one.
type SpecularGlossiness struct {
	// Specular is what it reflects head-on, and zero means white. Glossiness is 1 less its roughness.
	Specular   Color
	Glossiness float32
	// Map has the first as its colour, and the second in alpha.
	Map Map
}

// extensionMaps returns the maps of the parts that are not nil.
func (o *MaterialOptions) extensionMaps() (all []Map) {
	if t := o.Transmission; t != nil {
		all = append(all, t.Map, t.ThicknessMap)
	}
	if s := o.Specular; s != nil {
		all = append(all, s.Map, s.ColorMap)
	}
	if c := o.Clearcoat; c != nil {
		all = append(all, c.Map, c.RoughnessMap, c.NormalMap)
	}
	if s := o.Sheen; s != nil {
		all = append(all, s.ColorMap, s.RoughnessMap)
	}
	if i := o.Iridescence; i != nil {
		all = append(all, i.Map, i.ThicknessMap)
	}
	if a := o.Anisotropy; a != nil {
		all = append(all, a.Map)
	}
	if s := o.SpecularGlossiness; s != nil {
		all = append(all, s.Map)
	}
	return all
}

// fillExtensionDefaults writes through the options' pointers, which must be their own.
func (o *MaterialOptions) fillExtensionDefaults() {
	if s := o.Specular; s != nil {
		s.Color = cmp.Or(s.Color, White())
	}
	if c := o.Clearcoat; c != nil && !o.Exact {
		c.NormalScale = cmp.Or(c.NormalScale, 1)
	}
	if s := o.Sheen; s != nil {
		s.Color = cmp.Or(s.Color, White())
	}
	if i := o.Iridescence; i != nil {
		if i.IOR = cmp.Or(i.IOR, 1.3); !o.Exact {
			i.Thickness = cmp.Or(i.Thickness, 400)
		}
	}
	if s := o.SpecularGlossiness; s != nil {
		s.Specular = cmp.Or(s.Specular, White())
	}
}

func (o *MaterialOptions) cloneExtensions() {
	o.Transmission, o.Specular, o.Clearcoat, o.Sheen = copyOf(o.Transmission), copyOf(o.Specular), copyOf(o.Clearcoat), copyOf(o.Sheen)
	o.Iridescence, o.Anisotropy, o.SpecularGlossiness = copyOf(o.Iridescence), copyOf(o.Anisotropy), copyOf(o.SpecularGlossiness)
}

func copyOf[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}
