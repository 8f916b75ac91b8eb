package obj

import (
	"cmp"
	"image"
	"image/color"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl32"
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
		if size := texture.Image().Rect; size.Empty() {
			delete(s.textures, m)
		} else if !counted[texture] {
			counted[texture], s.room = true, s.room+derivedPerPixel*size.Dx()*size.Dy()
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

// alphaModeOf prefers Mask, which needs no sorting, unless much is half clear, or some of it
// evenly so: that is a pane, and not the soft edge of a cut-out.
func alphaModeOf(img *image.NRGBA) asset.AlphaMode {
	const faint, solid, reach, even = 16, 240, 2, 4
	if img.Opaque() {
		return asset.Opaque
	}
	shown, partial, pane := 0, 0, 0
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			alpha := int(img.NRGBAAt(x, y).A)
			if alpha < faint {
				continue
			}
			if shown++; alpha >= solid {
				continue
			}
			like := func(dx, dy int) bool {
				other := int(img.NRGBAAt(x+dx, y+dy).A)
				return max(other-alpha, alpha-other) <= even
			}
			if partial++; like(-reach, 0) && like(reach, 0) && like(0, -reach) && like(0, reach) {
				pane++
			}
		}
	}
	if 4*partial > shown || 100*pane > shown {
		return asset.Blend
	}
	return asset.Mask
}
