package gltf

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/model"
)

// primitive is a drawable as it is written, for any number of meshes.
type primitive struct {
	json  primitiveJSON
	shape *shape
	id    int
	// joints is how many its skin must have, or zero if it has none.
	joints int
}

type primitiveKey struct {
	components.Drawable
	skinned bool
	// variants spells out its material in each of those.
	variants string
}

// primitive returns nil for a drawable that shows nothing.
func (w *writer) primitive(n *model.Node, i int) (*primitive, error) {
	drawable := n.Drawables[i]
	if drawable.Mesh == nil {
		return nil, nil
	}
	g, err := w.geometry(drawable.Mesh)
	if err != nil || g.Primitives() == 0 {
		return nil, err
	}
	g = w.withScalarsAsColors(g, drawable)
	// Its own look comes first, and then one for each variant.
	looks := []*writtenMaterial{w.material(drawable.Material, g)}
	if looks[0] == nil {
		return nil, nil
	}
	var spelled []byte
	for _, variant := range w.variants {
		look, err := w.variantLook(variant.Drawable(n, i), g)
		if err != nil {
			return nil, err
		}
		if look == nil {
			look = looks[0]
		}
		looks, spelled = append(looks, look), binary.AppendVarint(spelled, int64(look.index))
	}
	key := primitiveKey{drawable, n.Skin != nil && len(g.Joints) > 0, string(spelled)}
	return w.primitives.Get(key, func() (*primitive, error) { return w.newPrimitive(g, looks, key.skinned) })
}

// geometry loads a lazy mesh once.
func (w *writer) geometry(mesh *asset.Mesh) (*asset.Geometry, error) {
	return w.geometries.Get(mesh, func() (*asset.Geometry, error) {
		if err := w.ctx.Err(); err != nil {
			return nil, err
		}
		g, err := mesh.Load(w.ctx)
		return new(withFinitePoints(g)), err
	})
}

// variantLook returns a variant's material for a mesh. Its own mesh may differ by the tangents that
// a loader adds, and will add again.
func (w *writer) variantLook(other components.Drawable, g *asset.Geometry) (*writtenMaterial, error) {
	own := &asset.Geometry{}
	if other.Mesh != nil {
		var err error
		if own, err = w.geometry(other.Mesh); err != nil {
			return nil, err
		}
	}
	if own != g && (own.Primitives() != g.Primitives() || !startAlike(own.Positions, g.Positions) ||
		!startAlike(own.UVs[0], g.UVs[0]) || !startAlike(own.UVs[1], g.UVs[1])) {
		w.warn("a variant can change only materials, so its other meshes and texture coordinates are left out")
	}
	return w.material(other.Material, g), nil
}

func startAlike[T comparable](a, b []T) bool {
	shorter := min(len(a), len(b))
	return slices.Equal(a[:shorter], b[:shorter])
}

func (w *writer) newPrimitive(g *asset.Geometry, looks []*writtenMaterial, skinned bool) (*primitive, error) {
	key, sets := shapeKey{geometry: g, tangents: plainLayout()}, 0
	for _, look := range looks {
		if sets = max(sets, look.uvSets); look.needsTangents && !hasTangents(g) && key.tangents.tangentUV < 0 {
			key.tangents = layoutOf(&w.doc.Materials[look.index])
		}
	}
	s, err := w.shapes.Get(key, func() (*shape, error) { return w.newShape(key) })
	if err != nil {
		return nil, err
	}
	p := &primitive{shape: s, id: len(w.primitives)}
	p.json = primitiveJSON{Attributes: maps.Clone(s.attributes), Indices: s.indices, Material: &looks[0].index, Targets: s.targets}
	if m := [...]mode{asset.Triangles: triangles, asset.Lines: lines, asset.Points: points}[g.Topology]; m != triangles {
		p.json.Mode = new(whole(m))
	}
	if len(g.UVs[1]) > 0 {
		sets = 2
	}
	// Sets may have no gaps, and a map reads zeros where its mesh has none.
	for set := range sets {
		if len(g.UVs[set]) == 0 {
			p.json.Attributes[fmt.Sprint("TEXCOORD_", set)] = s.zeroUVs()
		}
	}
	if skinned {
		bound := s.influences()
		p.json.Attributes["JOINTS_0"], p.json.Attributes["WEIGHTS_0"], p.joints = bound.joints, bound.weights, bound.needed
	}
	p.json.Extensions.Variants.Mappings = mappingsOf(looks)
	return p, nil
}

func mappingsOf(looks []*writtenMaterial) (mappings []mappingJSON) {
	places := map[*writtenMaterial]whole{}
	for variant, look := range looks[1:] {
		if look != looks[0] {
			at := cached(places, look, func() whole { return push(&mappings, mappingJSON{Material: &look.index}) })
			push(&mappings[at].Variants, whole(variant))
		}
	}
	return mappings
}

// morphedNode is a node whose mesh has this many targets.
type morphedNode struct {
	index   whole
	targets int
}

// addMesh gives one of the file's nodes some of n's primitives, with its weights, its skin and its marks.
func (w *writer) addMesh(n *model.Node, holder whole, primitives []*primitive) error {
	var key []byte
	targets := 0
	for _, p := range primitives {
		key, targets = binary.AppendVarint(key, int64(p.id)), max(targets, len(p.json.Targets))
	}
	weights := make([]float32, targets)
	copy(weights, n.Weights)
	weights = w.finite(weights)
	mesh := cached(w.meshes, string(key), func() whole { return push(&w.doc.Meshes, w.newMesh(primitives, weights)) })

	node := &w.doc.Nodes[holder]
	node.Mesh, w.doc.Meshes[mesh].Name = &mesh, cmp.Or(w.doc.Meshes[mesh].Name, remark(n.MeshName))
	if !slices.Equal(weights, w.doc.Meshes[mesh].Weights) {
		node.Weights = weights
	}
	if targets > 0 {
		w.morphed[n] = append(w.morphed[n], morphedNode{holder, targets})
	}
	if primitives[0].joints > 0 {
		w.skinned = append(w.skinned, skinnedNode{holder, n.Skin})
	}
	if !n.Bare && !n.Noise {
		return nil
	}
	return w.addNotes(&node.Extras, notesJSON{Bare: n.Bare, Noise: n.Noise})
}

// newMesh gives each primitive a target for each weight, as glTF demands.
func (w *writer) newMesh(primitives []*primitive, weights []float32) meshJSON {
	mesh, names := meshJSON{Weights: weights}, make([]string, len(weights))
	for _, p := range primitives {
		own := p.json
		for own.Targets = slices.Clip(own.Targets); len(own.Targets) < len(weights); {
			own.Targets = append(own.Targets, targetJSON{Position: new(w.storeMoves(p.shape, nil))})
		}
		for i, name := range p.shape.targetNames {
			if names[i] == "" {
				names[i] = name
			}
		}
		push(&mesh.Primitives, own)
	}
	mesh.Extras.TargetNames = unlessAll(names, "")
	return mesh
}

func hasTangents(g *asset.Geometry) bool { return len(g.Tangents) > 0 && len(g.Normals) > 0 }

// canHaveTangents reports whether g has them, or they can be made.
func canHaveTangents(g *asset.Geometry) bool {
	return hasTangents(g) || g.Topology == asset.Triangles && len(g.UVs[0]) > 0
}

// withTangents returns g with those that a loader would make.
func withTangents(g asset.Geometry, layout uvLayout) (asset.Geometry, error) {
	if len(g.Normals) == 0 {
		g = g.WithSmoothNormals(0)
	}
	if g = g.Clone(); len(g.UVs[layout.tangentUV]) == 0 {
		layout.tangentUV = 0
	}
	g.Tangents = nil
	for i := range g.Targets {
		g.Targets[i].Tangents = nil
	}
	err := addTangents(&g, layout, func(_, _ int64) error { return nil })
	return g, err
}
