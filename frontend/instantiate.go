package frontend

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/model"
)

// InstanceOptions say what a copy of a model includes. The zero value has its
// lights and not its cameras. The nodes that carry them are spawned either way.
// All the copies of a model share its directional lights: only the first copy's shine.
type InstanceOptions struct {
	// NoLights leaves the model's lights out.
	NoLights bool
	// Cameras gives its camera nodes their Camera components. As with any others,
	// the oldest in the scene that is not hidden is the default one.
	Cameras bool
	// Variant picks one of the model's Variants, by name or else by index. An unknown one is a
	// panic that lists them: for a name from a user, call [Scene.SetVariant], which returns that error.
	Variant string
}

// origin is the node that an entity is a copy of, by which clips find it.
type origin struct {
	node  *model.Node
	model *model.Model
}

// part marks a child that draws one of its parent's several drawables or instances.
type part struct{}

// Instantiate spawns a copy of a model's tree under a new root, which it
// returns. The root has the model's name and a Transform, and then the given
// components, which replace those. It panics if a skin has a joint from elsewhere.
func (s *Scene) Instantiate(m *model.Model, rootComponents ...any) ecs.Entity {
	return s.InstantiateWith(InstanceOptions{}, m, rootComponents...)
}

// InstantiateWith is like Instantiate, with options.
func (s *Scene) InstantiateWith(options InstanceOptions, m *model.Model, rootComponents ...any) ecs.Entity {
	variant, err := m.Variant(options.Variant)
	if err != nil {
		panic("frontend: cannot instantiate: " + err.Error())
	}
	root := s.Spawn(rootComponents...)
	if !ecs.Has[components.Transform](s.world, root) {
		ecs.Set(s.world, root, components.Transform{})
	}
	if m.Name != "" && !ecs.Has[components.Name](s.world, root) {
		ecs.Set(s.world, root, components.Name(m.Name))
	}
	c := copier{scene: s, options: options, entities: map[*model.Node]ecs.Entity{}, model: m, variant: variant}
	c.spawn(m.Roots, root)
	c.attachSkins()
	ecs.Set(s.world, root, instance{m, c.parts})
	return root
}

// copier makes one copy of a model.
type copier struct {
	scene    *Scene
	options  InstanceOptions
	model    *model.Model
	variant  model.Variant
	parts    []drawnPart
	entities map[*model.Node]ecs.Entity
	// skinned wait until all their joints exist.
	skinned []skinnedEntity
}

type skinnedEntity struct {
	entity ecs.Entity
	skin   *model.Skin
}

func (c *copier) spawn(nodes []*model.Node, parent ecs.Entity) {
	w := c.scene.world
	for _, node := range nodes {
		e := c.scene.SpawnChild(parent, components.Transform{}, origin{node, c.model})
		c.entities[node] = e
		if node.Transform != nil {
			ecs.Set(w, e, literal(*node.Transform))
		}
		if node.Name != "" {
			ecs.Set(w, e, components.Name(node.Name))
		}
		if c.options.Cameras {
			setIfAny(w, e, node.Camera)
		}
		if !c.options.NoLights {
			setIfAny(w, e, c.sunOf(node))
			setIfAny(w, e, node.PointLight)
			setIfAny(w, e, node.SpotLight)
		}
		c.spawnDrawables(node, e)
		c.spawn(node.Children, e)
	}
}

// sunOf returns a node's directional light, if any, with a Source that is the same in every copy.
// A sun lights the whole scene, so a hundred instances would otherwise give a hundred times the light.
func (c *copier) sunOf(node *model.Node) *components.DirectionalLight {
	if node.DirectionalLight == nil {
		return nil
	}
	sun, hash := *node.DirectionalLight, fnv.New64a()
	_, _ = fmt.Fprint(hash, c.model.Name, len(c.entities), node.Name, node.Transform, sun)
	sun.Source = cmp.Or(sun.Source, hash.Sum64())
	return &sun
}

// literal fills in a zero rotation, which can only mean none, but not a zero scale
// beside a rotation, which hides a node.
func literal(t components.Transform) components.Transform {
	fillBlank(&t)
	t.Rotation = t.WithDefaults().Rotation
	return t
}

func setIfAny[T any](w *ecs.World, e ecs.Entity, component *T) {
	if component != nil {
		ecs.Set(w, e, *component)
	}
}

func (c *copier) spawnDrawables(node *model.Node, e ecs.Entity) {
	for i := range node.Drawables {
		drawable := c.variant.Drawable(node, i)
		finish := func(drawn ecs.Entity) {
			c.deform(node, drawable, drawn)
			if len(c.model.Variants) > 0 {
				c.parts = append(c.parts, drawnPart{drawn, node, i, drawable})
			}
		}
		for n, place := range node.Instances {
			child := c.scene.SpawnChild(e, part{}, drawable, components.Transform{})
			ecs.Set(c.scene.world, child, literal(place))
			if n < len(node.Tints) {
				// A zero Tint would mean white.
				ecs.Set(c.scene.world, child, components.Tint(cmp.Or(node.Tints[n], asset.Color{A: math.SmallestNonzeroFloat32})))
			}
			finish(child)
		}
		switch {
		case len(node.Instances) > 0:
		case len(node.Drawables) == 1:
			ecs.Set(c.scene.world, e, drawable)
			finish(e)
		default:
			finish(c.scene.SpawnChild(e, part{}, drawable))
		}
	}
}

// deform gives e what its mesh can use of the node's skin and weights.
func (c *copier) deform(node *model.Node, drawable components.Drawable, e ecs.Entity) {
	if drawable.Mesh == nil {
		return
	}
	g, loaded := drawable.Mesh.Geometry()
	if node.Skin != nil && (!loaded || len(g.Joints) > 0) {
		c.skinned = append(c.skinned, skinnedEntity{e, node.Skin})
	}
	if len(g.Targets) > 0 {
		weights := make([]float32, len(g.Targets))
		copy(weights, node.Weights)
		ecs.Set(c.scene.world, e, components.Morph{Weights: weights})
	} else if !loaded && len(node.Weights) > 0 {
		ecs.Set(c.scene.world, e, components.Morph{Weights: slices.Clone(node.Weights)})
	}
}

// attachSkins gives the entities of one skin the same slices, so that the engine
// can tell that they move alike.
func (c *copier) attachSkins() {
	joints := map[*model.Skin][]ecs.Entity{}
	for _, s := range c.skinned {
		if joints[s.skin] == nil {
			joints[s.skin] = c.joints(s.skin)
		}
		ecs.Set(c.scene.world, s.entity, components.Skin{Joints: joints[s.skin], InverseBinds: s.skin.InverseBinds})
	}
}

func (c *copier) joints(skin *model.Skin) []ecs.Entity {
	joints := make([]ecs.Entity, len(skin.Joints))
	for i, node := range skin.Joints {
		if joints[i] = c.entities[node]; joints[i] == 0 {
			panic(fmt.Sprintf("frontend: joint %d of a skin is not one of the model's nodes; add it to the tree", i))
		}
	}
	return joints
}
