package extension

import (
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/go-gl/mathgl/mgl64"
)

// Handle is a [Buffer], a [Texture] or a [Mesh] of one system. Zero is none.
type Handle interface{ handle() }

type (
	// Buffer fills a shader's storage variable.
	Buffer uint64
	// Texture fills a texture variable, and its NAME_sampler, which filters and clamps.
	// A compute shader can write it as a texture_storage_2d or a texture_storage_2d_array
	// of rgba8unorm, rgba16float or r32float, unless it is SRGB8.
	Texture uint64
	// Mesh is a shape to draw.
	Mesh uint64
)

func (Buffer) handle()  {}
func (Texture) handle() {}
func (Mesh) handle()    {}

// TextureOptions describe a texture, which has no mipmaps.
type TextureOptions struct {
	Format        framegraph.Format
	Width, Height int
	// Layers is up to 256 on any GPU, and up to 2,048 on most. Zero means 1.
	Layers int
}

// Layer is one image of a texture. A shader can read one while it writes another.
type Layer struct {
	Texture Texture
	Index   int
}

// Resources fill a shader's variables, by name.
type Resources map[string]Resource

// Resource is a [Buffer], a [Texture] or a [Layer].
type Resource interface{ resource() }

func (Buffer) resource()  {}
func (Texture) resource() {}
func (Layer) resource()   {}

// Dispatch is one run of a compute shader. A fault in the shader or in its
// parameters is a problem of the frame.
type Dispatch struct {
	// Shader defines compute_main. Of the view, it has only the time and the light.
	Shader *asset.Shader
	// Params are numbers, vectors, matrices and colours.
	Params    asset.Params
	Resources Resources
	// Workgroups are from 1 to 65,535 along each axis. Zero means 1.
	Workgroups [3]int
	// ParamsOf, unless zero, is an entity whose material gives the parameters that are not given
	// here, textures and buffers too. It gives none if it is dead or has no Drawable.
	ParamsOf ecs.Entity
}

// Draw is instances of a mesh in one view, which come before the view's entities.
// All have the place, the tint and the material of the view's entity, so that they
// are lit and cast shadows as it would. The material's displace function tells them
// apart by the vertex's instance.
type Draw struct {
	View View
	Mesh Mesh
	// Instances are numbered from First.
	First, Instances int
	// Origin is the point of the entity's space from which the vertices are measured.
	// One near the camera keeps float32 precise in a large thing.
	Origin mgl64.Vec3
	// Params and Resources win over the material's. Params are as for a [Dispatch].
	// While they are as in the last frame, the draw allocates nothing.
	Params    asset.Params
	Resources Resources
}

// View is an entity's part in one view of one frame.
type View struct {
	Entity ecs.Entity
	// Index tells the view from the frame's others.
	Index int
	// Shadow says that it is a shadow map.
	Shadow bool
	// Eye is what it sees.
	Eye Eye
	// Viewer is the camera to choose detail for. It differs from Eye in a shadow map,
	// in a crop of the picture, and on a wall.
	Viewer Eye
}

// Eye is a camera placed in the world.
type Eye struct {
	Position     mgl64.Vec3
	Orthographic bool
	// PixelsPerMetre is how large things are drawn: in perspective, those a metre away.
	PixelsPerMetre float64
	// Planes bound what it sees: left, right, bottom, top, near and far. Each has a unit
	// normal that points inwards, and then the offset, which may be infinite, that makes
	// its dot product with a point on it zero.
	Planes [6]mgl64.Vec4
}

// Sees reports whether a sphere in the world may be in view.
func (e *Eye) Sees(middle mgl64.Vec3, radius float64) bool {
	for _, plane := range e.Planes {
		if plane.Dot(middle.Vec4(1)) < -radius {
			return false
		}
	}
	return true
}
