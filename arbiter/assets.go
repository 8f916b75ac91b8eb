package arbiter

import (
	"bytes"
	"image"
	"image/draw"
	"weak"

	"github.com/diorama3d/diorama/asset"
)

// ID names an asset among those of its kind in one scene. IDs are small, zero
// means none, and a released one returns no sooner than the next batch.
type ID uint32

// MaxSide is the most pixels along a side of a picture, a texture or a panorama that is decoded.
const MaxSide = 1 << 17

// Assets are the assets that came into use, changed, or went out of use.
type Assets struct {
	Meshes    []Mesh
	MeshEdits []MeshEdit
	Textures  []Texture
	Shaders   []Shader
	Buffers   []Buffer
	Materials []*Material
	Drawables []Drawable

	// No id is both released and changed.
	ReleasedMeshes, ReleasedTextures, ReleasedShaders, ReleasedBuffers, ReleasedMaterials []ID

	// MaterialEdits name no material that is in Materials.
	MaterialEdits []MaterialEdit
}

// Mesh is a mesh's geometry, which is empty while it loads and if that failed.
type Mesh struct {
	ID       ID
	Geometry asset.Geometry
	// Lazy says that a loader makes the geometry, of which no copy may be kept, and
	// Loading that it has yet to.
	Lazy, Loading bool
	// Edited says that it has been changed in place, and so is likely to be again.
	Edited bool
	// Failure says why it did not load.
	Failure string
	// Restless says that it takes the place of geometry that was itself new a moment ago. If it lasts, it is sent again without this.
	Restless bool

	origin  weak.Pointer[asset.Mesh]
	version uint64
	loader  Loader
}

// Origin returns the mesh that it is a version of, or zeros if it has no triangles, is lazy or came as bytes.
func (m *Mesh) Origin() (weak.Pointer[asset.Mesh], uint64) { return m.origin, m.version }

// MeshEdit is a change to part of a mesh that was sent earlier.
type MeshEdit struct {
	ID ID
	asset.MeshChange
}

// Shader is a shader's source.
type Shader struct {
	ID           ID
	Name, Source string
}

// Buffer is what a buffer starts as.
type Buffer struct {
	ID    ID
	Bytes []byte
}

// Drawable is a mesh with a material. Entities that can be instanced together name the same one.
type Drawable struct{ ID, Mesh, Material ID }

// Texture is a texture's pixels, or part of them.
type Texture struct {
	ID    ID
	Image *image.NRGBA
	// Patch says that Image replaces only its own bounds, in an image sent earlier.
	Patch bool
	// Mipmaps, if any, are the levels after Image. A texture that has them is never patched.
	Mipmaps []*image.NRGBA
}

// Apply paints the texture's pixels over the same place in an image.
func (t *Texture) Apply(to *image.NRGBA) {
	// Seen as RGBA, the bytes are copied as they are.
	draw.Draw((*image.RGBA)(to), t.Image.Rect, (*image.RGBA)(t.Image), t.Image.Rect.Min, draw.Src)
}

// Copy returns a new image with a part of the texture's pixels, or all of them to be patched.
func (t *Texture) Copy(part image.Rectangle) *image.NRGBA {
	copied := image.NewNRGBA(part)
	t.Apply(copied)
	return copied
}

// textureChange returns what takes a backend from a texture's old levels, if any, to its next.
func textureChange(id ID, old, next []*image.NRGBA) (t Texture, changed bool) {
	t = Texture{ID: id, Image: next[0]}
	if len(next) > 1 {
		t.Mipmaps = next[1:]
	}
	if len(old) != 1 || len(next) != 1 || old[0].Rect != t.Image.Rect {
		return t, true
	}
	part := difference(old[0], t.Image)
	if t.Patch = true; part != t.Image.Rect {
		t.Image = t.Copy(part)
	}
	return t, !part.Empty()
}

// difference returns the bounds of the pixels in which two tight images of one size differ.
func difference(a, b *image.NRGBA) (part image.Rectangle) {
	for y := range a.Rect.Dy() {
		rowA, rowB := a.Pix[y*a.Stride:][:a.Stride], b.Pix[y*b.Stride:][:b.Stride]
		if bytes.Equal(rowA, rowB) {
			continue
		}
		first, last := 0, len(rowA)-1
		for rowA[first] == rowB[first] {
			first++
		}
		for rowA[last] == rowB[last] {
			last--
		}
		part = part.Union(image.Rect(first/4, y, last/4+1, y+1))
	}
	return part
}
