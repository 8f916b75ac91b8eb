package model

import (
	"encoding/json"
	"io/fs"
	"iter"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Model is a tree of nodes. Its instances share its meshes and materials.
type Model struct {
	Name string
	// Format is that of its file, by its package's name: "gltf", "obj" and so on.
	Format string
	Roots  []*Node
	// Clips are its animations, in the order of its file.
	Clips []*Clip
	// Scenes are the names of all its file's scenes, for [Options] to pick from.
	Scenes []string
	// Variants are the names of its looks, for [Options] or [Model.Variant] to pick from.
	Variants []string
	// LoadVariant returns one of those by its index, on any goroutine. Nil means that all look alike.
	LoadVariant func(index int) Variant
	// Files are its own and the others that it names, such as buffers and textures, even
	// those that were not needed or could not be decoded: absolute paths, or names in its FS.
	// An archive stands for all that is in it.
	Files []string
	// Warnings say what the file holds that will not look as its author meant.
	Warnings []string
	// Notices say whose it is, and on what terms. Saving keeps them.
	Notices []Notice
	// Unread names data in its glTF file that no picture depends on and that is not loaded, such
	// as custom vertex attributes. Saving warns that it is lost.
	Unread []string
	// ZUp says that the model's format has +Z upward. Nothing is turned for it: a
	// quarter turn about -X stands such a model up in a world where +Y is.
	ZUp bool
	// Survey is nil unless the model's coordinates are a map's.
	Survey *Survey
}

// Notice is what a file says of its own origin.
type Notice struct {
	// Name is that of the model that it came with, once that is part of another.
	Name      string
	Copyright string
	// Extras are those of a glTF file's asset, where Sketchfab puts the author and the licence.
	Extras json.RawMessage
}

// Survey says where on Earth a model lies.
type Survey struct {
	// EPSG is the code of the horizontal coordinate system, or 0 if the file gives none.
	EPSG int
	// WKT describes that system, if the file does.
	WKT string
	// Origin is a point amid the model, in the system's units. The model's one root
	// is there, and all else is relative to that.
	Origin mgl64.Vec3
	// MapUnit is the metres in one unit of X and Y, or 0 if they are degrees or the file does not say.
	MapUnit float64
	// HeightUnit is the metres upward in one unit of Z, and so is negative if that counts
	// depths. It is 0 if the file does not say.
	HeightUnit float64
	// Degrees says that X and Y are longitude and latitude.
	Degrees bool
}

// Scale returns the one that gives the model its true shape, with Z upward and in the unit
// of X and Y. A nil Survey needs none, and gives 1 on every axis.
func (s *Survey) Scale() mgl64.Vec3 {
	switch {
	case s == nil || s.HeightUnit == 0:
		return mgl64.Vec3{1, 1, 1}
	case s.MapUnit == 0:
		return mgl64.Vec3{1, 1, math.Copysign(1, s.HeightUnit)}
	}
	return mgl64.Vec3{1, 1, s.HeightUnit / s.MapUnit}
}

// Node becomes one entity. If it has several drawables, or instances, that has a
// child for each drawable of each. A node must appear in its model only once.
type Node struct {
	Name string
	// Transform is relative to the parent. Nil means none. A zero scale beside a
	// rotation is taken literally, since files hide things that way.
	Transform *components.Transform
	Drawables []components.Drawable
	Children  []*Node
	// Noise says that its drawables are a scan's stray points. They are drawn, but count toward
	// no bounds and are not among the model's corners, so that they do not spoil its framing.
	Noise bool
	// Bare says that its drawables are from a format that often has nothing but a shape: STL, OBJ,
	// PLY or Draco. A studio smooths those that have no normals, and greys those that have no colour.
	Bare bool
	// MeshName and Extras are what a glTF file calls the node's mesh, and any JSON that it
	// attaches to the node. The engine only keeps them, for programs and for saving.
	MeshName string
	Extras   json.RawMessage

	// Instances, if there are any, are the places in the node's space where its
	// drawables are drawn. They are taken as literally as Transform.
	Instances []components.Transform
	// Tints is empty, or has a colour for each instance, which multiplies its materials'.
	Tints []asset.Color
	// Skin moves those of its meshes that have joints.
	Skin *Skin
	// Weights blend its meshes' morph targets.
	Weights []float32

	// The camera and the lights point along the node's -Z axis. Nil means none.
	Camera           *components.Camera
	DirectionalLight *components.DirectionalLight
	PointLight       *components.PointLight
	SpotLight        *components.SpotLight
}

// Skin is a [components.Skin] whose joints are nodes of the same model.
type Skin struct {
	Joints       []*Node
	InverseBinds []mgl32.Mat4
}

// Nodes yields every node, depth first.
func (m *Model) Nodes() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { yieldNodes(m.Roots, yield) }
}

func yieldNodes(nodes []*Node, yield func(*Node) bool) bool {
	for _, node := range nodes {
		if !yield(node) || !yieldNodes(node.Children, yield) {
			return false
		}
	}
	return true
}

// Options say where a loader finds files, and whom it tells of its progress.
// Every format takes them, and nil means the zero value.
type Options struct {
	// FS holds the model, whose path is then a name in it. Nil means the disk.
	FS fs.FS
	// Root is the folder, above the model, outside which nothing is read. Empty
	// means the model's own folder on disk, and the whole of an FS.
	Root string
	// Scene picks one of a glTF file's scenes, by name or else by index in decimal.
	// Empty means its default one.
	Scene string
	// Variant picks which of a glTF file's material variants its nodes draw, by name or else by
	// index in decimal. Empty means its default look. One that the file lacks is an error.
	Variant string
	// MaxBytes, if not zero, lowers to this the memory that a model's textures and the geometry
	// that its file expands to may take together. Geometry past it is an error, and textures are
	// left out with warnings. An archive may unpack to a quarter of it. The usual limits grow
	// with the file.
	MaxBytes int64
	// LazyTextures keeps each PNG and JPEG as its file, and not as pixels until those are needed,
	// which suits a model that is only to be saved again. A damaged one is still left out, with a warning.
	LazyTextures bool
	// Progress is told how many bytes have been read, and how many are known of.
	// The total grows when the model names another file. Calls come one at a
	// time, before the loader returns, and hold it up.
	Progress func(done, total int64)
}
