package obj

import (
	"cmp"
	"image"
	"image/color"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// The textures made from others may have freePixels, and derivedPerPixel for each pixel read.
const freePixels, derivedPerPixel = 1 << 22, 3

// sheet is a file's textures, and those made from them for a material's maps. The zero value has none.
type sheet struct {
	// textures has those that could be read, once measure has run.
	textures map[*mapping]*asset.Texture
	traits   map[*asset.Texture]*traits
	combined map[combination]combined
	// room is how many more pixels may be derived.
	room     int
	warnings *warnings
}

// traits are what takes a pass over a texture to find out.
type traits struct {
	opaque, grey bool
	alphaMode    asset.AlphaMode
	// normals is nil until a material needs it.
	normals *asset.Texture
}

func newSheet(w *warnings) *sheet {
	return &sheet{
		textures: map[*mapping]*asset.Texture{}, traits: map[*asset.Texture]*traits{}, combined: map[combination]combined{},
		room: freePixels, warnings: w,
	}
}

// measure is called once the textures are decoded.
func (s *sheet) measure() {
	counted := map[*asset.Texture]bool{}
	for m, texture := range s.textures {
		if size := texture.Size(); size.X == 0 {
			delete(s.textures, m)
		} else if !counted[texture] {
			counted[texture], s.room = true, s.room+derivedPerPixel*size.X*size.Y
		}
	}
}

func (s *sheet) traitsOf(t *asset.Texture) *traits {
	if s.traits[t] == nil {
		img := t.Image()
		s.traits[t] = &traits{opaque: img.Opaque(), grey: isGrey(img), alphaMode: alphaModeOf(img)}
	}
	return s.traits[t]
}

// use returns the zero Map for a mapping that is nil, or whose texture was not read.
func (s *sheet) use(m *mapping) asset.Map {
	used := asset.Map{Texture: s.textures[m]}
	if used.Texture == nil {
		return used
	}
	if m.clamp {
		used.Sampler = clamped
	}
	// The file's v runs up the image, and a mesh's down it. A scale of zero would mean 1.
	if m.offset != (mgl32.Vec2{}) || m.scale != (mgl32.Vec2{1, 1}) {
		used.Transform = asset.UVTransform{
			Offset: mgl32.Vec2{m.offset.X(), 1 - m.offset.Y() - m.scale.Y()}, Scale: cmp.Or(m.scale, mgl32.Vec2{1e-30, 1e-30}),
		}
	}
	return used
}

var clamped = asset.Sampler{WrapU: asset.Clamp, WrapV: asset.Clamp}

// normals returns a texture itself or, if that is grey, the normals of those heights.
// Blender names normal maps in bump statements, which are meant for heights.
func (s *sheet) normals(t *asset.Texture) *asset.Texture {
	known, heights := s.traitsOf(t), t.Image()
	if !known.grey {
		return t
	}
	if known.normals == nil {
		known.normals = asset.NewTexture(paint(heights.Rect.Size(), func(x, y int) color.NRGBA { return slopeAt(heights, x, y) }))
	}
	return known.normals
}

func paint(size image.Point, at func(x, y int) color.NRGBA) *image.NRGBA {
	out := image.NewNRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		for x := range size.X {
			out.SetNRGBA(x, y, at(x, y))
		}
	}
	return out
}

// slopeAt returns the normal of a repeating map of heights. The format gives them
// no scale, so white is taken to stand a hundredth of the map's width over black.
func slopeAt(heights *image.NRGBA, x, y int) color.NRGBA {
	const relief = 0.01
	size := heights.Rect.Size()
	at := func(dx, dy int) float32 {
		return float32(heights.NRGBAAt((x+dx+size.X)%size.X, (y+dy+size.Y)%size.Y).G) / 255 * relief * float32(size.X)
	}
	n := mgl32.Vec3{at(-1, 0) - at(1, 0), at(0, 1) - at(0, -1), 2}.Normalize()
	encode := func(v float32) uint8 { return uint8(128 + 127*v + 0.5) }
	return color.NRGBA{R: encode(n[0]), G: encode(n[1]), B: encode(n[2]), A: 255}
}

// isGrey allows for what lossy compression does.
func isGrey(img *image.NRGBA) bool {
	const slack = 16
	for p := img.Pix; len(p) >= 4; p = p[4:] {
		if max(p[0], p[1], p[2])-min(p[0], p[1], p[2]) > slack {
			return false
		}
	}
	return true
}

// maxCombinedSide is that of the largest image that is read.
const maxCombinedSide = 16384

// combination is two of a file's maps that a material keeps in one texture.
type combination struct {
	recipe        recipe
	first, second layer
	// area holds the texture coordinates that it must cover.
	area asset.Bounds
}

type recipe uint8

const (
	// withOpacity is the first's colour, with the second for its alpha.
	withOpacity recipe = iota
	// packed has the first in green, for roughness, and the second in blue, for metal.
	packed
)

// layer is one map of a combination. With no texture it is white.
type layer struct {
	asset.Map
	scalar
}

type combined struct {
	texture   *asset.Texture
	alphaMode asset.AlphaMode
}

func (s *sheet) layer(m *mapping) layer {
	if s.textures[m] == nil {
		return layer{scalar: scalar{gain: 1}}
	}
	return layer{s.use(m), m.scalar}
}

// cutOut returns a colour map with an opacity map's values for its alpha, and the mode that suits those.
func (s *sheet) cutOut(colors, opacity *mapping, on surface) (asset.Map, asset.AlphaMode) {
	first, second := s.layer(colors), s.layer(opacity)
	known := s.traitsOf(second.Texture)
	// Exporters name the colour map again to mean its alpha, even where that hides nothing.
	if second.channel == "" && (!known.opaque || second.Texture == first.Texture && !known.grey) {
		second.channel = "m"
	}
	if first.Map == second.Map && second.scalar == (scalar{channel: "m", gain: 1}) {
		return first.Map, known.alphaMode
	}
	return s.combine(withOpacity, first, second, on)
}

// combine makes one map of two, of which one may have no texture. If they lie differently on the
// surface, their pattern may never repeat, so it is painted over all the area that is in use.
func (s *sheet) combine(r recipe, first, second layer, on surface) (asset.Map, asset.AlphaMode) {
	key, out := combination{recipe: r, area: asset.Bounds{Max: mgl64.Vec3{1, 1}}}, cmp.Or(first.Map, second.Map)
	if first.Texture == nil || second.Texture == nil || first.Transform == second.Transform && first.Sampler == second.Sampler {
		first.Map, second.Map = asset.Map{Texture: first.Texture}, asset.Map{Texture: second.Texture}
	} else {
		key.area, out.Sampler = on.area(), clamped
		for axis := range 2 {
			size := cmp.Or(key.area.Size()[axis], 1)
			out.Transform.Offset[axis], out.Transform.Scale[axis] = float32(-key.area.Min[axis]/size), float32(1/size)
		}
	}
	key.first, key.second = first, second
	made, ok := s.combined[key]
	if !ok {
		img := key.paint(s.fit(first.texelsOver(key.area), second.texelsOver(key.area)))
		made = combined{asset.NewTexture(img), alphaModeOf(img)}
		s.combined[key] = made
	}
	out.Texture = made.texture
	return out, made.alphaMode
}

// fit takes room for a texture that is as fine as two others, or as near to that as there is room for.
func (s *sheet) fit(a, b mgl64.Vec2) image.Point {
	width, height := max(a.X(), b.X(), 1), max(a.Y(), b.Y(), 1)
	shrink := min(math.Sqrt(float64(max(s.room, 0))/(width*height)), maxCombinedSide/max(width, height), 1)
	if shrink < 1 {
		s.warnings.add("some maps are drawn coarser, since combining them would pass the limit of %d times the textures' size", derivedPerPixel)
	}
	size := image.Pt(max(int(width*shrink), 1), max(int(height*shrink), 1))
	s.room -= size.X * size.Y
	return size
}

func (c *combination) paint(size image.Point) *image.NRGBA {
	first, second, span := c.first.sampler(), c.second.sampler(), c.area.Size()
	return paint(size, func(x, y int) color.NRGBA {
		u, v := c.area.Min.X()+span.X()*(float64(x)+0.5)/float64(size.X), c.area.Min.Y()+span.Y()*(float64(y)+0.5)/float64(size.Y)
		a, b := first(u, v), c.second.of(second(u, v))
		if c.recipe == packed {
			return color.NRGBA{R: 255, G: c.first.of(a), B: b, A: 255}
		}
		a.A = b
		return a
	})
}

func (l layer) scale() mgl32.Vec2 { return cmp.Or(l.Transform.Scale, mgl32.Vec2{1, 1}) }

// texelsOver returns how many of the layer's lie across and down an area.
func (l layer) texelsOver(area asset.Bounds) (count mgl64.Vec2) {
	if l.Texture != nil {
		size := l.Texture.Image().Rect.Size()
		for axis, texels := range []int{size.X, size.Y} {
			count[axis] = math.Round(math.Abs(float64(l.scale()[axis])) * area.Size()[axis] * float64(texels))
		}
	}
	return count
}

// sampler returns a function that gives the nearest texel at a mesh's texture coordinates.
func (l layer) sampler() func(u, v float64) color.NRGBA {
	if l.Texture == nil {
		return func(_, _ float64) color.NRGBA { return color.NRGBA{R: 255, G: 255, B: 255, A: 255} }
	}
	img, locate := l.Texture.Image(), l.locator()
	return func(u, v float64) color.NRGBA { return img.NRGBAAt(locate(u, v)) }
}

// locator returns a function that says where that texel is.
func (l layer) locator() func(u, v float64) (x, y int) {
	size, scale := l.Texture.Image().Rect.Size(), l.scale()
	texel := func(axis int, at float64, count int) int {
		if at = at*float64(scale[axis]) + float64(l.Transform.Offset[axis]); l.Sampler != clamped {
			at -= math.Floor(at)
		}
		return int(mgl64.Clamp(at*float64(count), 0, float64(count-1)))
	}
	return func(u, v float64) (x, y int) { return texel(0, u, size.X), texel(1, v, size.Y) }
}

// of reads green unless another channel is named, as three.js does.
func (s scalar) of(c color.NRGBA) uint8 {
	value := float32(c.G)
	switch s.channel {
	case "r":
		value = float32(c.R)
	case "b":
		value = float32(c.B)
	case "m":
		value = float32(c.A)
	case "l":
		value = 0.299*float32(c.R) + 0.587*float32(c.G) + 0.114*float32(c.B)
	}
	return uint8(mgl32.Clamp(255*s.base+s.gain*value, 0, 255) + 0.5)
}
