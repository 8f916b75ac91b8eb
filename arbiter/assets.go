package arbiter

import "github.com/diorama3d/diorama/asset"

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
	Materials []Material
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
}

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
