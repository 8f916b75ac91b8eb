package gltf

import (
	"bytes"
	"context"
	"runtime"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/outfile"
	"github.com/diorama3d/diorama/internal/parallel"
	"github.com/diorama3d/diorama/model/internal/images"
)

type textureKey struct {
	texture *asset.Texture
	sampler asset.Sampler
}

func shows(m asset.Map) bool {
	return m.Texture != nil && min(m.Texture.Size().X, m.Texture.Size().Y) > 0
}

// addMaps returns how many sets of coordinates the maps need.
func (w *writer) addMaps(j *materialJSON, o *asset.MaterialOptions) (sets int) {
	for _, slot := range j.slots(o) {
		if shows(*slot.to) {
			*slot.from, sets = w.textureInfo(*slot.to), max(sets, int(slot.to.UV)+1)
		}
	}
	if info := j.NormalTexture; info != nil {
		info.Scale = keptIf(o.NormalScale != 1, &o.NormalScale)
	}
	if info := j.OcclusionTexture; info != nil {
		info.Strength = keptIf(o.OcclusionStrength != 1, new(clamp(o.OcclusionStrength, 0, 1)))
	}
	if info := j.Extensions.Clearcoat.ClearcoatNormalTexture; info != nil {
		info.Scale = keptIf(o.Clearcoat.NormalScale != 1, &o.Clearcoat.NormalScale)
	}
	if old := j.Extensions.SpecularGlossiness; old != nil { // for the many readers that lack it
		j.PBRMetallicRoughness.BaseColorTexture = old.DiffuseTexture
	}
	return sets
}

func (w *writer) textureInfo(m asset.Map) *textureInfoJSON {
	info := &textureInfoJSON{TexCoord: whole(m.UV)}
	info.Extensions.Transform = uvTransformJSON{Offset: unlessAll(m.Transform.Offset[:], 0), Scale: unlessAll(m.Transform.Scale[:], 0), Rotation: m.Transform.Rotation}
	info.Index = cached(w.textures, textureKey{m.Texture, m.Sampler}, func() whole {
		if m.Texture.Encoded() == nil && len(m.Texture.Levels()) > 1 { // asking would decode a file, which has none
			w.warn("the mipmaps that textures came with are left out")
		}
		image := cached(w.images, m.Texture, func() whole { return push(&w.imageTextures, m.Texture) })
		return push(&w.doc.Textures, textureJSON{Source: &image, Sampler: new(w.sampler(m.Sampler))})
	})
	return info
}

func (w *writer) sampler(s asset.Sampler) whole {
	j := samplerJSON{
		MinFilter: codeOf(minFilters, asset.Sampler{NearestMin: s.NearestMin, NearestMip: s.NearestMip && !s.NoMipmaps, NoMipmaps: s.NoMipmaps}),
		MagFilter: codeOf(magFilters, s.NearestMag), WrapS: codeOf(wraps, s.WrapU), WrapT: codeOf(wraps, s.WrapV),
	}
	return cached(w.samplers, j, func() whole { return push(&w.doc.Samplers, j) })
}

// codeOf is the reverse of [lookUp].
func codeOf[T comparable](meanings map[whole]T, meaning T) whole {
	for code, candidate := range meanings {
		if candidate == meaning {
			return code
		}
	}
	return 0
}

// encodeImages keeps each PNG and JPEG that a texture still has, and makes a PNG of any other.
func (w *writer) encodeImages() error {
	w.doc.Images, w.imageFiles = make([]imageJSON, len(w.imageTextures)), make([][]byte, len(w.imageTextures))
	return parallel.For(w.ctx, len(w.imageTextures), runtime.GOMAXPROCS(0), func(_ context.Context, i int) error {
		file := w.imageTextures[i].Encoded()
		if images.MediaType(file) == "" {
			var encoded bytes.Buffer
			if err := outfile.EncodePNG(&encoded, w.imageTextures[i].Image()); err != nil {
				return err
			}
			file = encoded.Bytes()
		}
		w.imageFiles[i], w.doc.Images[i].MimeType = file, images.MediaType(file)
		return nil
	})
}
