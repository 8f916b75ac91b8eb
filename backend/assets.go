package backend

import (
	"image"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/internal/shader"
	"github.com/go-gl/mathgl/mgl32"
)

// assets are the twins of a scene's assets, indexed by id.
type assets struct {
	limits frame.Limits
	// lastID is the last id given to any GPU object.
	lastID frame.ID

	meshes    []mesh
	textures  []texture
	materials []material
	programs  []program
	buffers   []buffer
	// retired are the linked shaders whose pipelines are yet to be released.
	retired []*shader.Linked
	// white stands in for a texture that is missing or empty.
	white texture
	// looks has an empty look 0, for entities that draw nothing.
	looks []look

	// arrived and newLooks wait for the mesh jobs.
	arrived  []*meshLoad
	newLooks []arbiter.ID
	// meshFaults say why some meshes cannot be drawn.
	meshFaults map[arbiter.ID]string
	// These count the materials that blend, and the passes that use the stencil.
	blending, stencilling int
	// readers holds, for each target, the materials that name it.
	readers map[string]map[arbiter.ID]bool
	// clock counts frames, and resourcesChanged is the last in which a texture, a
	// shader or a buffer did.
	clock, resourcesChanged uint64
	// remeshed is true if a mesh in use has changed, or a material its Displacement or Billboard.
	remeshed bool
	// thicknesses counts the materials of each that is over a pixel, and thickest is the greatest.
	thicknesses map[float32]int
	thickest    float32
	// reshaped is true while some look is.
	reshaped bool
}

// look is a mesh with a material.
type look struct {
	// shape is the mesh's, copied here for the loops that run once an entity.
	shape          shape
	mesh, material arbiter.ID
	// users counts the entities that have it, and first is their lowest index.
	users, first uint32
	// reshaped says that entities bounded earlier have an outdated shape.
	reshaped bool
}

func newAssets(limits frame.Limits) assets {
	return assets{
		limits: limits, meshes: []mesh{{}}, looks: []look{{}}, programs: []program{{}},
		meshFaults: map[arbiter.ID]string{}, thicknesses: map[float32]int{}, readers: map[string]map[arbiter.ID]bool{},
		white: texture{image: &image.NRGBA{Pix: []byte{255, 255, 255, 255}, Stride: 4, Rect: image.Rect(0, 0, 1, 1)}},
	}
}

func (a *assets) apply(changes *arbiter.Assets, out *Output) {
	a.clock++
	for _, id := range changes.ReleasedMeshes {
		a.releaseMesh(id, out)
	}
	for _, id := range changes.ReleasedMaterials {
		a.releaseMaterial(id, out)
	}
	a.applyResources(changes, out)
	for _, m := range changes.Materials {
		a.applyMaterial(m)
	}
	for i := range changes.MaterialEdits {
		edited := a.materials[changes.MaterialEdits[i].ID].Material
		changes.MaterialEdits[i].Apply(&edited)
		a.applyMaterial(edited)
	}
	a.thickest = 1
	for thickness := range a.thicknesses {
		a.thickest = max(a.thickest, thickness)
	}
	for _, m := range changes.Meshes {
		a.arrived = append(a.arrived, &meshLoad{Mesh: m})
	}
	for i := range changes.MeshEdits {
		a.editMesh(&changes.MeshEdits[i], out)
	}
	for _, l := range changes.Drawables {
		*slot(&a.looks, l.ID) = look{mesh: l.Mesh, material: l.Material, first: nobody}
		a.newLooks = append(a.newLooks, l.ID)
	}
}

// updateLooks copies the meshes' shapes into the new looks and, if any mesh that
// was in use has changed, into the old ones.
func (a *assets) updateLooks() {
	for _, id := range a.newLooks {
		a.looks[id].shape = a.shapeOf(&a.looks[id])
	}
	a.newLooks = a.newLooks[:0]
	if !a.remeshed {
		return
	}
	a.remeshed = false
	for i := range a.looks {
		if l := &a.looks[i]; l.users > 0 && l.shape != a.shapeOf(l) {
			l.shape, l.reshaped, a.reshaped = a.shapeOf(l), true, true
		}
	}
}

func (a *assets) shapeOf(l *look) shape {
	s := a.meshes[l.mesh].shape
	if reach := float64(a.materials[l.material].Displacement); reach > 0 {
		s.radius, s.half = s.radius+reach, s.half.Add(mgl32.Vec3{1, 1, 1}.Mul(float32(reach)))
	}
	if a.materials[l.material].Billboard != 0 {
		radius := s.radius + s.center.Len()
		s = shape{radius: radius, solid: s.solid, half: mgl32.Vec3{1, 1, 1}.Mul(float32(radius))}
	}
	return s
}

func (a *assets) forgetReshaped() {
	for i := range a.looks {
		a.looks[i].reshaped = false
	}
	a.reshaped = false
}

func (a *assets) meshOf(look arbiter.ID) *mesh { return &a.meshes[a.looks[look].mesh] }

func (a *assets) materialOf(look arbiter.ID) *material { return &a.materials[a.looks[look].material] }

func (a *assets) blends(id arbiter.ID) bool {
	return a.materialOf(id).features.AlphaMode == asset.Blend
}

// mayDraw is false for a view that no material could appear in.
func (a *assets) mayDraw(action plan.Action) bool {
	return action != plan.DrawBlended || a.blending > 0
}

func (a *assets) sidesApart(id arbiter.ID) bool {
	l := &a.looks[id]
	return a.materials[l.material].features.SidesApart(a.meshes[l.mesh].topology)
}
