// Package churn edits a scene at random, for property tests.
package churn

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

// plainMaterials come first, and have no assets.
const plainMaterials = 4

// Churn is a scene and what edits it. The same seed makes the same edits.
type Churn struct {
	Scene  *frontend.Scene
	Camera ecs.Entity

	random    *rand.Rand
	entities  []ecs.Entity
	meshes    []*asset.Mesh
	materials []*asset.Material
	variety   *variety
}

// New returns a scene with a camera and this many random entities.
func New(seed uint64, entities int) *Churn {
	c := &Churn{Scene: frontend.NewScene(), random: rand.New(rand.NewPCG(seed, 1))}
	c.Camera = c.Scene.Spawn(components.Camera{Far: 40}, components.At(0, 0, 20))
	c.meshes = []*asset.Mesh{asset.Box(1, 1, 1), asset.Cone(0.5, 2, 5), {}, {}}
	c.reshape(c.meshes[2])
	for range plainMaterials {
		c.materials = append(c.materials, asset.NewMaterial(c.materialOptions()))
	}
	for range entities {
		c.spawn()
	}
	return c
}

// Alive returns the living entities, but for the camera, in order of index.
func (c *Churn) Alive() []ecs.Entity {
	c.entities = slices.DeleteFunc(c.entities, func(e ecs.Entity) bool { return !c.Scene.World().Alive(e) })
	return slices.SortedFunc(slices.Values(c.entities), func(a, b ecs.Entity) int { return int(a.Index()) - int(b.Index()) })
}

// Edit makes this many random edits, and moves the camera.
func (c *Churn) Edit(edits int) {
	for range edits {
		if e := c.pick(); e == 0 || c.random.IntN(5) == 0 {
			c.spawn()
		} else {
			c.edit(e)
		}
	}
	ecs.Set(c.Scene.World(), c.Camera, components.LookAt(c.vector(20), c.vector(5)))
	lens, at := ecs.Mut[components.Camera](c.Scene.World(), c.Camera), c.Scene.WorldPosition(c.Camera)
	lens.Orthographic, lens.Shift, lens.PixelAspect = c.random.IntN(4) == 0, at.Vec2().Mul(0.01), 1+at.Z()/100
}

// MoveAll nudges every transform.
func (c *Churn) MoveAll() {
	for rows := range ecs.NewQuery[components.Transform](c.Scene.World()).All() {
		for i := range rows.Len() {
			t := rows.A.Mut(i)
			t.Position = t.Position.Add(c.vector(0.5))
		}
	}
}

func (c *Churn) edit(e ecs.Entity) {
	w := c.Scene.World()
	switch roll := c.random.IntN(100); {
	case roll < 10:
		c.Scene.Destroy(e)
	case roll < 28:
		if parent := c.pick(); !slices.Contains(slices.Collect(c.Scene.Subtree(e)), parent) {
			c.Scene.SetParent(e, parent)
		}
	case roll < 34:
		c.Scene.SetParent(e, 0)
	case roll < 60:
		setOrRemove(c, e, c.transform())
	case roll < 70:
		setOrRemove(c, e, c.drawable())
	case roll < 80:
		setOrRemove(c, e, components.Tint(c.color()))
	case roll < 88:
		setOrRemove(c, e, components.Layers(c.random.IntN(4)))
	case roll < 95:
		c.Scene.SetHidden(e, c.random.IntN(3) == 0)
	case roll < 97:
		ecs.Set(w, e, components.At(math.NaN(), 0, 0))
	case roll < 99:
		c.materials[c.random.IntN(plainMaterials)].SetOptions(c.materialOptions())
	default:
		c.reshape(c.meshes[2])
	}
}

func setOrRemove[T any](c *Churn, e ecs.Entity, value T) {
	if c.random.IntN(8) == 0 {
		ecs.Remove[T](c.Scene.World(), e)
	} else {
		ecs.Set(c.Scene.World(), e, value)
	}
}

// pick returns a living entity, or sometimes zero.
func (c *Churn) pick() ecs.Entity {
	if len(c.entities) == 0 {
		return 0
	}
	if e := c.entities[c.random.IntN(len(c.entities))]; c.Scene.World().Alive(e) {
		return e
	}
	return 0
}

func (c *Churn) spawn() {
	e := c.Scene.Spawn(c.transform(), c.drawable())
	if c.random.IntN(3) == 0 {
		c.Scene.SetParent(e, c.pick())
	}
	c.entities = append(c.entities, e)
}

func (c *Churn) vector(reach float64) mgl64.Vec3 {
	return mgl64.Vec3{c.random.Float64()*2 - 1, c.random.Float64()*2 - 1, c.random.Float64()*2 - 1}.Mul(reach)
}

func (c *Churn) transform() components.Transform {
	t := components.Transform{
		Position: c.vector(15),
		Rotation: mgl64.QuatRotate(c.random.Float64()*7, c.vector(1).Normalize()),
		Scale:    c.vector(0.6).Add(mgl64.Vec3{1, 1, 1}),
	}
	if c.random.IntN(6) == 0 {
		t.Scale[c.random.IntN(3)] *= -1
	}
	return t
}

func (c *Churn) drawable() components.Drawable {
	return components.Drawable{Mesh: c.meshes[c.random.IntN(len(c.meshes))], Material: c.materials[c.random.IntN(len(c.materials))]}
}

func (c *Churn) color() asset.Color {
	return asset.RGB(c.random.Float32(), c.random.Float32(), c.random.Float32())
}

func (c *Churn) materialOptions() asset.MaterialOptions {
	o := asset.MaterialOptions{Shading: asset.Lambert, Color: c.color().WithAlpha(0.6)}
	if c.random.IntN(3) == 0 {
		o.AlphaMode = asset.Blend
	}
	return o
}

// reshape makes a mesh a plane somewhere off its own origin.
func (c *Churn) reshape(mesh *asset.Mesh) {
	g, _ := asset.Plane(1, 2).Geometry()
	g.Positions = slices.Clone(g.Positions)
	offset := c.random.Float32() * 6
	for i := range g.Positions {
		g.Positions[i][0] += offset
	}
	must(mesh.SetGeometry(g))
}
