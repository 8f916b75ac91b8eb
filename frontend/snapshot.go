package frontend

import (
	"cmp"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/model"
)

// Model returns root and its descendants as they are now or, for the zero entity, the whole scene.
// The model can be saved or instantiated, on any goroutine, while the scene moves on; it shares only
// its meshes, materials and textures. Root keeps its own Transform, and not those of its ancestors.
//
// It has the clips, variants and notices of the models that were instantiated there, and the clips
// that play there. Tints become part of materials. Its Warnings tell of what a model cannot hold.
func (s *Scene) Model(root ecs.Entity) *model.Model {
	c := &snapshot{
		scene: s, world: s.world, model: &model.Model{}, root: root,
		nodes: map[ecs.Entity]*model.Node{}, drawn: map[ecs.Entity]drawnAt{}, tinted: tintedMaterials{}, suns: map[uint64]bool{},
		repeated: map[*model.Node]bool{}, isSource: map[*model.Model]bool{},
	}
	if root != 0 {
		s.mustBeAlive(root)
		c.model.Roots = []*model.Node{c.node(root, c.inheritedBy(root))}
		c.model.Name = c.model.Roots[0].Name
	} else {
		c.addRoots()
	}
	c.addSkins()
	c.addClips()
	c.joinSources()
	return c.model
}

// snapshot makes one model of a scene's entities.
type snapshot struct {
	scene *Scene
	world *ecs.World
	model *model.Model
	root  ecs.Entity

	nodes map[ecs.Entity]*model.Node
	// drawn has where each entity's Drawable went, but for those that a group repeats.
	drawn map[ecs.Entity]drawnAt
	// skinned wait until all their joints exist. Animated may have clips: models' roots, and what clips play on.
	skinned, animated []ecs.Entity
	// outside stands for the world, if joints are needed from beyond the root.
	outside *model.Node
	// repeated are the nodes whose drawables went to the group that repeats them.
	repeated map[*model.Node]bool
	tinted   tintedMaterials
	suns     map[uint64]bool
	// sources are the models that its entities are copies of.
	sources  []*model.Model
	isSource map[*model.Model]bool
}

// drawnAt is one of a node's drawables.
type drawnAt struct {
	node  *model.Node
	index int
	tint  asset.Color
}

// inherited is what an entity takes from the groups above it, which are ancestors with no Drawable.
type inherited struct {
	tint  asset.Color
	morph *components.Morph
	// repeater is the group whose Instances repeat it, or zero. Emitted says that an Emitter does.
	repeater ecs.Entity
	emitted  bool
}

func (c *snapshot) warn(message string) {
	if !slices.Contains(c.model.Warnings, message) {
		c.model.Warnings = append(c.model.Warnings, message)
	}
}

func (c *snapshot) addRoots() {
	if len(c.scene.extensions) > 0 {
		c.warn(extensionsLeftOut)
	}
	c.nodes, c.drawn = make(map[ecs.Entity]*model.Node, c.world.Len()), make(map[ecs.Entity]drawnAt, c.world.Len())
	for index := range c.world.IndexLimit() {
		if e, alive := c.world.At(index); alive && c.scene.tree.of(e).parent == 0 {
			c.model.Roots = c.appendNode(c.model.Roots, e, inherited{tint: asset.White()})
		}
	}
}

// inheritedBy returns the look that a root has from above, so that it keeps that.
func (c *snapshot) inheritedBy(root ecs.Entity) inherited {
	from := inherited{tint: asset.White()}
	for e := c.scene.tree.of(root).parent; e != 0; e = c.scene.tree.of(e).parent {
		if c.noteClips(e); !ecs.Has[components.Drawable](c.world, e) {
			from.tint, from.morph = c.tintOf(e, from.tint), cmp.Or(from.morph, lookUp[components.Morph](c.world, e))
		}
	}
	return from
}

// lookUp returns a copy of a component, or nil.
func lookUp[T any](w *ecs.World, e ecs.Entity) *T {
	if !ecs.Has[T](w, e) {
		return nil
	}
	return new(ecs.Get[T](w, e))
}

// appendNode leaves out what is not shown, and entities that hold only a program's own data.
func (c *snapshot) appendNode(nodes []*model.Node, e ecs.Entity, from inherited) []*model.Node {
	if ecs.Has[components.Hidden](c.world, e) {
		c.warn("hidden entities are left out")
		return nodes
	}
	if lod, _ := ecs.Lookup[components.LOD](c.world, e); lod.From > 0 {
		c.warn("of the levels of a LOD, only the nearest is kept")
		return nodes
	}
	n := c.node(e, from)
	if n.Transform == nil && n.Name == "" && len(n.Drawables)+len(n.Children) == 0 && !seesOrShines(n) {
		delete(c.nodes, e)
		return nodes
	}
	return append(nodes, n)
}

func seesOrShines(n *model.Node) bool {
	return n.Camera != nil || n.DirectionalLight != nil || n.PointLight != nil || n.SpotLight != nil
}

// bareNode has an entity's name and transform.
func (c *snapshot) bareNode(e ecs.Entity) *model.Node {
	name, _ := ecs.Lookup[components.Name](c.world, e)
	n := &model.Node{Name: string(name), Transform: lookUp[components.Transform](c.world, e)}
	if from, ok := ecs.Lookup[origin](c.world, e); ok {
		n.Extras = from.node.Extras
	}
	holder := e
	if ecs.Has[part](c.world, e) {
		holder = c.scene.tree.of(e).parent
	}
	if from, ok := ecs.Lookup[origin](c.world, holder); ok {
		n.Noise, n.Bare, n.MeshName = from.node.Noise, from.node.Bare, from.node.MeshName
		c.noteSource(from.model)
	}
	c.nodes[e] = n
	return n
}

func (c *snapshot) node(e ecs.Entity, from inherited) *model.Node {
	n := c.bareNode(e)
	if from.repeater != 0 {
		c.repeated[n] = true
	}
	c.noteClips(e)
	c.addCameraAndLights(e, n)
	c.warnOfOthers(e)
	own := from
	own.tint, own.emitted = c.tintOf(e, from.tint), from.emitted || ecs.Has[components.Emitter](c.world, e)
	if drawable, ok := ecs.Lookup[components.Drawable](c.world, e); ok {
		own.morph = cmp.Or(from.morph, lookUp[components.Morph](c.world, e))
		c.addDrawable(e, drawable, own)
	} else {
		own.morph = cmp.Or(lookUp[components.Morph](c.world, e), from.morph)
		if from = own; ecs.Has[components.Instances](c.world, e) && from.repeater == 0 {
			from.repeater = e
		}
	}
	for child := c.scene.tree.of(e).firstChild; child != 0; child = c.scene.tree.nextSibling(child) {
		n.Children = c.appendNode(n.Children, child, from)
	}
	if from.repeater == e {
		c.addInstances(e, n)
	} else if len(n.Drawables) == 0 {
		c.foldParts(e, n, own.tint)
	}
	return n
}

const extensionsLeftOut = "what extensions draw, such as terrain, is left out"

func (c *snapshot) warnOfOthers(e ecs.Entity) {
	for _, other := range [...]struct {
		present bool
		warning string
	}{
		{ecs.Has[components.AmbientLight](c.world, e), "ambient light is left out"},
		{ecs.Has[components.Environment](c.world, e), "the environment is left out"},
		{ecs.Has[components.Fog](c.world, e), "fog is left out"},
		{ecs.Has[components.Grid](c.world, e), "grids are left out"},
		{ecs.Has[components.Edges](c.world, e), "edges are left out, and wireframes are solid"},
		{ecs.Has[components.Emitter](c.world, e), "particles are left out"},
		{ecs.Has[components.Clip](c.world, e), "clipping planes are left out, so what they cut is whole"},
		{ecs.Has[components.Extent](c.world, e), extensionsLeftOut},
		{ecs.Has[components.Layers](c.world, e), "layers are left out, so the entities of them all are shown"},
	} {
		if other.present {
			c.warn(other.warning)
		}
	}
}

func (c *snapshot) addCameraAndLights(e ecs.Entity, n *model.Node) {
	n.Camera = lookUp[components.Camera](c.world, e)
	if l := lookUp[components.DirectionalLight](c.world, e); l != nil && !c.suns[l.Source] {
		c.suns[l.Source] = l.Source != 0
		n.DirectionalLight, l.Source = l, 0
		keepOff(&l.Color, l.Lux)
	}
	if n.PointLight = lookUp[components.PointLight](c.world, e); n.PointLight != nil {
		keepOff(&n.PointLight.Color, n.PointLight.Candela)
	}
	if n.SpotLight = lookUp[components.SpotLight](c.world, e); n.SpotLight != nil {
		keepOff(&n.SpotLight.Color, n.SpotLight.Candela)
	}
}

// keepOff blackens a light that has faded out, since in a model its zero would mean the default.
func keepOff(color *asset.Color, strength float32) {
	if strength == 0 || *color == (asset.Color{}) {
		*color = asset.RGB(0, 0, 0)
	}
}
