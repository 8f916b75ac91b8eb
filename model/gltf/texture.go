package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/images"
	"github.com/go-gl/mathgl/mgl32"
)

// glTF's codes for filters and wrap modes.
const (
	nearest              = 9728
	linear               = 9729
	nearestMipmapNearest = 9984
	linearMipmapNearest  = 9985
	nearestMipmapLinear  = 9986
	linearMipmapLinear   = 9987

	repeat         = 10497
	clampToEdge    = 33071
	mirroredRepeat = 33648
)

// What those codes mean.
var (
	minFilters = map[whole]asset.Sampler{
		nearest:              {NearestMin: true, NoMipmaps: true},
		linear:               {NoMipmaps: true},
		nearestMipmapNearest: {NearestMin: true, NearestMip: true},
		linearMipmapNearest:  {NearestMip: true},
		nearestMipmapLinear:  {NearestMin: true},
		linearMipmapLinear:   {},
	}
	magFilters = map[whole]bool{nearest: true, linear: false}
	wraps      = map[whole]asset.Wrap{repeat: asset.Repeat, clampToEdge: asset.Clamp, mirroredRepeat: asset.Mirror}
)

// textureMap returns a map whose texture is empty until finishTextures has run,
// and for good if it cannot be shown.
func (l *loader) textureMap(info *textureInfoJSON, use images.Use, layout uvLayout, warn func(string)) (asset.Map, error) {
	transform, err := info.transform()
	if err != nil {
		return asset.Map{}, fmt.Errorf("KHR_texture_transform: %w", err)
	}
	return follow("textures", l.doc.Textures, info.Index, func(t *textureJSON) (m asset.Map, err error) {
		plain, ktx2, uv := cmp.Or(t.Extensions.WebP.Source, t.Source), t.Extensions.KTX2.Source, slices.Index(layout.sets[:], info.set())
		switch {
		case plain == nil && ktx2 == nil:
			warn(fmt.Sprintf("textures[%d] has no PNG, JPEG, WebP or KTX2 source, and is left out", info.Index))
			return asset.Map{Texture: &asset.Texture{}}, nil
		case uv < 0:
			warn(fmt.Sprintf("texCoord is %d, but a material can read only two sets; it is left out", info.set()))
			return asset.Map{Texture: &asset.Texture{}}, nil
		}
		if t.Sampler != nil {
			m.Sampler, err = follow("samplers", l.doc.Samplers, *t.Sampler, func(s *samplerJSON) (asset.Sampler, error) {
				return sampler(s, warn), nil
			})
			if err != nil {
				return m, err
			}
		}
		m.UV, m.Transform = uint8(uv), transform
		if m.Texture, err = l.betterTexture(plain, ktx2); err == nil {
			l.pending.Use(m.Texture, use)
		}
		return m, err
	})
}

// uses has the maps that are not plain numbers.
var uses = map[string]images.Use{
	"baseColorTexture": images.Color, "emissiveTexture": images.Color, "sheenColorTexture": images.Color,
	"specularColorTexture": images.Color, "diffuseTexture": images.Color, "specularGlossinessTexture": images.Color,
	"normalTexture": images.Normals, "clearcoatNormalTexture": images.Normals,
}

// betterTexture takes one image or both. A KTX2 is usually made from its fallback, with loss,
// and saves no memory here. So it wins only over one that is smaller or cannot be read.
func (l *loader) betterTexture(plain, ktx2 *whole) (*asset.Texture, error) {
	first, err := l.texture(*cmp.Or(plain, ktx2))
	if err != nil || plain == nil || ktx2 == nil {
		return first, err
	}
	second, err := l.texture(*ktx2)
	if err != nil {
		return nil, err
	}
	return l.pending.Better(l.files, first, second), nil
}

func sampler(s *samplerJSON, warn func(string)) asset.Sampler {
	out := lookUp(minFilters, "minFilter", s.MinFilter, warn)
	out.NearestMag = lookUp(magFilters, "magFilter", s.MagFilter, warn)
	out.WrapU, out.WrapV = lookUp(wraps, "wrapS", s.WrapS, warn), lookUp(wraps, "wrapT", s.WrapT, warn)
	return out
}

// lookUp gives the zero value, which is the default, for an absent or unknown code.
func lookUp[T any](meanings map[whole]T, key string, code whole, warn func(string)) T {
	meaning, ok := meanings[code]
	if !ok && code != 0 {
		warn(fmt.Sprintf("its sampler's %s %d does not exist; the default is used", key, code))
	}
	return meaning
}

// imageKey is where an image's bytes are. Images with one key share a texture.
type imageKey struct {
	uri  string
	view whole
}

// texture reads an image's bytes, and returns the texture that they will fill.
// A broken buffer is an error, but a missing image file only a warning, later.
func (l *loader) texture(index whole) (*asset.Texture, error) {
	return l.images.Get(index, func() (*asset.Texture, error) {
		return follow("images", l.doc.Images, index, func(img *imageJSON) (*asset.Texture, error) {
			key := imageKey{img.URI, valueOr(img.BufferView, absent)}
			return l.textures.Get(key, func() (*asset.Texture, error) { return l.readImage(index, key) })
		})
	})
}

func (l *loader) readImage(index whole, key imageKey) (*asset.Texture, error) {
	label := fmt.Sprintf("images[%d]", index)
	switch {
	case key.view != absent:
		v, err := l.view(key.view)
		if err != nil {
			return nil, err
		}
		return l.pending.Add(label, v.data, nil), nil
	case key.uri != "":
		data, err := l.fetch(key.uri)
		return l.pending.Add(label, data, err), nil
	}
	return l.pending.Add(label, nil, errors.New("has neither a uri nor a bufferView")), nil
}

// finishTextures decodes the images that the model shows, and takes those that fail out of
// its materials. The rest wait for their variants.
func (l *loader) finishTextures(m *model.Model) error {
	shown := map[*asset.Material]bool{}
	for node := range m.Nodes() {
		for _, drawable := range node.Drawables {
			shown[drawable.Material] = true
		}
	}
	wanted := texturesOf(shown)
	later, warnings, err := l.pending.DecodeOnly(l.files, func(t *asset.Texture) bool { return wanted[t] })
	for _, warning := range warnings {
		l.warn(warning)
	}
	others := &variants{nodes: l.varied, images: later, waiting: map[*asset.Material]bool{}, damage: map[*asset.Material][]string{}}
	for _, material := range l.materials {
		if shown[material] {
			dropEmptyMaps(material)
		} else {
			others.waiting[material] = true
		}
	}
	if len(l.varied) > 0 {
		m.LoadVariant = others.load
	}
	return err
}

// uvTransformJSON is a map's KHR_texture_transform.
type uvTransformJSON struct {
	Offset, Scale []float32
	Rotation      float32
	TexCoord      *whole
}

// set returns the n of the TEXCOORD_n that a map reads.
func (t *textureInfoJSON) set() whole { return valueOr(t.Extensions.Transform.TexCoord, t.TexCoord) }

// scale returns the strength of a normal map, which may be nil.
func (t *textureInfoJSON) scale() float32 { return valueOr(valueOr(t, textureInfoJSON{}).Scale, 1) }

func (t *textureInfoJSON) transform() (asset.UVTransform, error) {
	j := &t.Extensions.Transform
	out := asset.UVTransform{Rotation: j.Rotation}
	err := cmp.Or(fill("offset", out.Offset[:], j.Offset), fill("scale", out.Scale[:], j.Scale))
	if j.Scale != nil && out.Scale == (mgl32.Vec2{}) { // which would mean 1
		out.Scale = mgl32.Vec2{1e-30, 1e-30}
	}
	return out, err
}

// uvLayout is what a material asks of its meshes' texture coordinates.
type uvLayout struct {
	// sets are the two TEXCOORD_n that a mesh keeps.
	sets [2]whole
	// tangentUV is the one of those that tangents follow, or -1 if none are needed.
	tangentUV        int
	tangentTransform asset.UVTransform
}

func plainLayout() uvLayout { return uvLayout{sets: [2]whole{0, 1}, tangentUV: -1} }

// layoutOf keeps sets 0 and 1 in their places, and puts a higher set in one that no map reads.
func layoutOf(m *materialJSON) uvLayout {
	o, _ := materialOptions(m, func(string) {}) // the material reports its own faults
	var used []whole
	// guide is the map whose coordinates the tangents follow: the first normal map.
	var guide *textureInfoJSON
	for _, slot := range m.maps(&o) {
		used = append(used, (*slot.from).set())
		if slot.to == &o.NormalMap || o.Clearcoat != nil && slot.to == &o.Clearcoat.NormalMap {
			guide = cmp.Or(guide, *slot.from)
		}
	}
	if o.Anisotropy != nil { // whose direction needs no map, and then follows set 0
		used, guide = append(used, 0), cmp.Or(guide, m.Extensions.Anisotropy.AnisotropyTexture, &textureInfoJSON{})
	}
	layout := plainLayout()
	for _, set := range used {
		free := slices.IndexFunc(layout.sets[:], func(kept whole) bool { return !slices.Contains(used, kept) })
		if free >= 0 && !slices.Contains(layout.sets[:], set) {
			layout.sets[free] = set
		}
	}
	if guide != nil {
		layout.tangentUV = slices.Index(layout.sets[:], guide.set())
		layout.tangentTransform, _ = guide.transform()
	}
	return layout
}
