package stage

import (
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/go-gl/mathgl/mgl32"
)

// FrameOverhead is more bytes than a frame uploads for its views and a few entities.
const FrameOverhead = 4096

// The two halves of a picture, as viewports.
var (
	LeftHalf  = framegraph.Rect{Width: 0.5, Height: 1}
	RightHalf = framegraph.Rect{X: 0.5, Width: 0.5, Height: 1}
)

// New returns a scene cleared to black, and its orthographic camera, which looks down -Z at
// the square from -1 to 1.
func New(t testing.TB) (*frontend.Scene, ecs.Entity) {
	scene := frontend.NewScene()
	SetGraph(t, scene, framegraph.Clear(Black, framegraph.Forward()))
	return scene, scene.Spawn(components.Camera{Orthographic: true, Height: 2}, components.At(0, 0, 10))
}

// Unmapped is the default graph with no tone mapping, so that pixels hold the light.
func Unmapped() framegraph.Node {
	return framegraph.DefaultWith(framegraph.DefaultOptions{ToneMap: framegraph.Clip})
}

// SetGraph sets a frame graph that must be valid.
func SetGraph(t testing.TB, scene *frontend.Scene, root framegraph.Node) {
	t.Helper()
	testkit.OK(t, scene.SetFrameGraph(root))
}

// AddBackendSystem adds an extension that has only this system.
func AddBackendSystem(scene *frontend.Scene, run extension.System) {
	scene.AddExtension(extension.Extension{Name: "test", NewSystem: func() extension.System { return run }})
}

// Turned returns a transform turned about its X, Y and Z axes in turn, by these angles.
func Turned(t components.Transform, x, y, z float64) components.Transform {
	t.RotateX(x)
	t.RotateY(y)
	t.RotateZ(z)
	return t
}

// PointAt is the pointer's move to a pixel.
func PointAt(x, y float64) frontend.Event {
	return frontend.Event{Kind: frontend.PointerMove, X: x, Y: y}
}

// Unlit returns a material that shows one colour in any light.
func Unlit(c asset.Color) *asset.Material {
	return asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, Color: c})
}

// Lambert returns a matte white material.
func Lambert() *asset.Material {
	return asset.NewMaterial(asset.MaterialOptions{Shading: asset.Lambert})
}

// Custom returns a material called paint, whose shader is called paint.wgsl.
func Custom(source string, params asset.Params) *asset.Material {
	return asset.NewMaterial(asset.MaterialOptions{Name: "paint", Effect: asset.EffectOf(asset.NewShader("paint.wgsl", source)), Params: params})
}

// FragmentShader returns WGSL with these declarations, whose colour is an expression on the third line.
func FragmentShader(declarations, color string) string {
	return declarations + "\n@fragment fn fragment_main() -> @location(0) vec4f {\n    return " + color + ";\n}\n"
}

// Card is a thin box whose front is a square of this side.
func Card(size float32, material *asset.Material) components.Drawable {
	return components.Drawable{Mesh: asset.Box(size, size, 0.01), Material: material}
}

// Pane is a flat square of this side, which faces +Z. It has normals, and texture coordinates from its top left.
func Pane(side float32) asset.Geometry {
	h := side / 2
	return asset.Geometry{
		Positions: []mgl32.Vec3{{-h, -h, 0}, {h, -h, 0}, {h, h, 0}, {-h, h, 0}}, Normals: slices.Repeat([]mgl32.Vec3{{0, 0, 1}}, 4),
		UVs: [2][]mgl32.Vec2{{{0, 1}, {1, 1}, {1, 0}, {0, 0}}}, Indices: []uint32{0, 1, 2, 0, 2, 3},
	}
}

// Made returns a drawable of a mesh and a new material.
func Made(mesh *asset.Mesh, o asset.MaterialOptions) components.Drawable {
	return components.Drawable{Mesh: mesh, Material: asset.NewMaterial(o)}
}

// Square faces +Z, from the origin to 0.25, 0.25: eight pixels of the scene that [New] returns.
func Square() asset.Geometry {
	return asset.Geometry{Positions: []mgl32.Vec3{{0, 0, 0}, {0.25, 0, 0}, {0.25, 0.25, 0}, {0, 0.25, 0}}, Indices: []uint32{0, 1, 2, 0, 2, 3}}
}

// SkinnedSquare has its left side on joint 0, and its right side half on that and half on another.
func SkinnedSquare(other uint16) asset.Geometry {
	g := Square()
	g.Joints = [][4]uint16{{0, 60000}, {0, other}, {other, 0}, {0}}
	g.Weights = []mgl32.Vec4{{1}, {2, 2}, {0.5, 0.5}, {}}
	return g
}

// Identities returns n identity matrices.
func Identities(n int) []mgl32.Mat4 { return slices.Repeat([]mgl32.Mat4{mgl32.Ident4()}, n) }
