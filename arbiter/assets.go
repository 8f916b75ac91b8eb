package arbiter

import (
	"iter"
	"slices"

	"github.com/diorama3d/diorama/asset"
)

// Assets are the assets that came into use, changed, or went out of use.
type Assets struct {
	Meshes    []Mesh
	MeshEdits []MeshEdit
	Textures  []Texture
	Shaders   []Shader
	Buffers   []Buffer
	Materials []Material
	Looks     []Look

	// No id is both released and changed.
	ReleasedMeshes, ReleasedTextures, ReleasedShaders, ReleasedBuffers, ReleasedMaterials []ID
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

// Look is a mesh with a material. Entities name a look, so those that can be
// instanced together have the same id.
type Look struct{ ID, Mesh, Material ID }

// Material is [asset.MaterialOptions] with ids for assets.
type Material struct {
	ID                      ID
	Name                    string
	Shading                 asset.Shading
	AlphaMode               asset.AlphaMode
	DoubleSided             bool
	NoShadow                bool
	Billboard               asset.Billboard
	Displacement, Thickness float32
	// Params are its own, and Fields the built-in shader's.
	Params, Fields Params
	// Techniques has at least one, with at least one pass.
	Techniques []Technique
}

// AllParams yields the material's own parameters, its fields, and those of each pass.
func (m *Material) AllParams() iter.Seq[Param] {
	all := slices.Concat(m.Params, m.Fields)
	for _, technique := range m.Techniques {
		for _, pass := range technique.Passes {
			all = append(all, pass.Params...)
		}
	}
	return slices.Values(all)
}

// Technique is one way to draw a material.
type Technique struct {
	Keys   []string
	Passes []Pass
}

// Pass is one draw.
type Pass struct {
	Keys []string
	// Shader is 0 for the built-in one.
	Shader ID
	State  asset.State
	// Params are the effect's, then the technique's, then its own.
	Params Params
}

// Params are searched from the first.
type Params []Param

// Find returns the first parameter of this name, or nil.
func (p Params) Find(name string) *Param {
	for i := range p {
		if p[i].Name == name {
			return &p[i]
		}
	}
	return nil
}

// Param is one [asset.Param].
type Param struct {
	// Level says where it was set, and Type is the name of its Go type.
	Name, Level, Type string

	Floats     []float32
	Int        int32
	Attachment asset.Attachment
	// Texture is 0 for a Map or Values with none.
	Texture, Buffer ID
	Sampler         asset.Sampler
	UV              uint8
	Transform       asset.UVTransform
}
