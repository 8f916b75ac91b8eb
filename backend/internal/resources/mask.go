package resources

import (
	"image"
	"math"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Mask does on the CPU the built-in shader's test of alpha, with the colour map at full size. The zero value drops nothing.
type Mask struct {
	// Alpha multiplies those of the vertices and the map.
	Alpha, cutoff float64
	image         *image.NRGBA
	sampler       asset.Sampler
	uv            uint8
	transform     mgl32.Mat2x3
	scale         *asset.ColorScale
	scalar        float32
	hasScalar     bool
}

// MaskOf returns that of a material's technique, under a frame graph's overrides. It is zero if a user's shader decides.
func (a *Assets) MaskOf(m *Material, techniqueKeys []string, overrides []*Material) (mask Mask) {
	technique := m.Technique(techniqueKeys)
	if technique < 0 {
		return mask
	}
	pass := &m.Techniques[technique].Passes[0]
	source := a.programs[pass.Shader].source
	keepsAlpha := source.Mentions("standard_surface") && !source.Mentions("alpha")
	if source.Mentions("surface") && !keepsAlpha || source.Mentions("fragment_main") {
		return mask
	}
	b := binder{binding: &binding{overrides: overrides}, material: m, source: pass}
	color, _ := b.find("color")
	cutoff, _ := b.find("alpha_cutoff")
	if len(color.Floats) != 4 || len(cutoff.Floats) != 1 {
		return mask
	}
	mask.Alpha, mask.cutoff = float64(color.Floats[3]), float64(cutoff.Floats[0])
	mask.scale = m.ColorScale(func(id arbiter.ID) *image.NRGBA { return arrays.At(&a.textures, id).image })
	traits := m.Traits.Maps[shader.ColorMap]
	if p, _ := b.find("color_map"); traits.Present && p.Type != arbiter.AttachmentParam {
		if t := arrays.At(&a.textures, p.Map.Texture); !t.empty() {
			mask.image, mask.sampler, mask.uv, mask.transform = t.image, p.Map.Sampler, traits.UV, p.Map.Transform.Matrix()
		}
	}
	return mask
}

// Drops reports whether it cuts out the point of a primitive at which its corners have these weights.
func (m *Mask) Drops(mesh *Mesh, primitive int, weights mgl64.Vec3) bool {
	var (
		alpha float64
		uv    mgl32.Vec2
	)
	g := &mesh.Geometry
	for corner, weight := range weights[:mesh.Collider.Corners()] {
		vertex := mesh.Collider.Vertex(primitive, corner)
		if len(g.Colors) > 0 {
			alpha += weight * float64(g.Colors[vertex].A)
		}
		if uvs := g.UVs[m.uv]; len(uvs) > 0 {
			uv = uv.Add(uvs[vertex].Mul(float32(weight)))
		}
	}
	if len(g.Colors) == 0 {
		alpha = 1
	}
	if alpha = m.scaled(alpha, mesh, primitive, weights); m.image != nil {
		alpha *= m.sample(m.transform.Mul3x1(uv.Vec3(1)))
	}
	// Rounding must not cut holes where alpha is the cutoff itself.
	return alpha*m.Alpha < m.cutoff*(1-1e-9)
}

// sample returns the map's alpha, or NaN where a coordinate is not finite.
func (m *Mask) sample(uv mgl32.Vec2) float64 {
	size := m.image.Rect.Size()
	x, y := float64(uv[0])*float64(size.X), float64(uv[1])*float64(size.Y)
	if x*0+y*0 != 0 {
		return math.NaN()
	}
	texel := func(x, y float64) float64 {
		return float64(m.image.Pix[wrapped(y, size.Y, m.sampler.WrapV)*m.image.Stride+4*wrapped(x, size.X, m.sampler.WrapU)+3]) / 255
	}
	if m.sampler.NearestMag {
		return texel(math.Floor(x), math.Floor(y))
	}
	left, top := math.Floor(x-0.5), math.Floor(y-0.5)
	across, down := x-0.5-left, y-0.5-top
	row := func(y float64) float64 { return texel(left, y)*(1-across) + texel(left+1, y)*across }
	return row(top)*(1-down) + row(top+1)*down
}

// wrapped returns the texel that a whole number stands for, along a side of this length.
func wrapped(at float64, length int, wrap asset.Wrap) int {
	if wrap == asset.Clamp {
		return int(min(max(at, 0), float64(length-1)))
	}
	texel := (int(math.Mod(at, float64(2*length))) + 2*length) % (2 * length)
	if wrap == asset.Mirror && texel >= length {
		return 2*length - 1 - texel
	}
	return texel % length
}
