package gltf

import (
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl32"
)

type skinnedNode struct {
	index whole
	skin  *model.Skin
}

func (w *writer) readSkin(skin *model.Skin) error {
	for i, joint := range skin.Joints {
		root := w.tree.rootOf[joint]
		if root == nil || i >= len(skin.InverseBinds) {
			return fmt.Errorf("joint %d of its skin is not one of the model's nodes, or has no inverse bind", i)
		}
		// glTF wants one tree to hold them all.
		w.tree.needsTop = w.tree.needsTop || root != w.tree.rootOf[skin.Joints[0]]
	}
	return nil
}

func (w *writer) addSkins() error {
	skins := map[*model.Skin]whole{}
	for _, s := range w.skinned {
		index := cached(skins, s.skin, func() whole { return push(&w.doc.Skins, w.skin(s.skin)) })
		w.doc.Nodes[s.index].Skin = &index
	}
	return nil
}

func (w *writer) skin(skin *model.Skin) (j skinJSON) {
	listed := map[*model.Node]bool{}
	for _, joint := range skin.Joints {
		index := w.nodes[joint]
		if listed[joint] { // which a skin may not do twice
			index = w.child(index, components.At(0, 0, 0))
		}
		j.Joints, listed[joint] = append(j.Joints, index), true
	}
	binds := slices.Clone(skin.InverseBinds[:len(skin.Joints)])
	for i := range binds {
		binds[i].SetRow(3, mgl32.Vec4{3: 1})
	}
	j.InverseBindMatrices = new(store(w, accessorOf("MAT4", float), 0, arrays.Cast[mgl32.Mat4](w.finite(arrays.Cast[float32](binds)))))
	return j
}

// influences are the accessors of a geometry's joints and weights.
type influences struct {
	joints, weights whole
	// needed is one more than the highest joint that has any weight.
	needed int
}

func (w *writer) storeInfluences(g *asset.Geometry) (stored influences) {
	sound := asset.Geometry{Joints: make([][4]uint16, len(g.Joints)), Weights: make([]mgl32.Vec4, len(g.Joints))}
	for i := range g.Joints {
		sound.Joints[i], sound.Weights[i] = soundInfluences(g.Joints[i], g.Weights[i])
	}
	stored.weights = store(w, accessorOf("VEC4", float), vertexTarget, sound.Weights)
	if stored.needed = countJoints(sound); stored.needed > math.MaxUint8+1 {
		stored.joints = store(w, accessorOf("VEC4", unsignedShort), vertexTarget, sound.Joints)
		return stored
	}
	small := make([][4]uint8, len(sound.Joints))
	for i, j := range sound.Joints {
		small[i] = [4]uint8{uint8(j[0]), uint8(j[1]), uint8(j[2]), uint8(j[3])}
	}
	stored.joints = store(w, accessorOf("VEC4", unsignedByte), vertexTarget, small)
	return stored
}

// soundInfluences names each joint once, the heaviest first, with weights that sum to 1. As in
// drawing, a vertex with no weight follows its first joint.
func soundInfluences(given [4]uint16, shares mgl32.Vec4) (joints [4]uint16, weights mgl32.Vec4) {
	// The GPU has 16 bits for a weight, so a lesser one may name a joint that is not there.
	const least = 0.5 / math.MaxUint16
	total := float64(shares[0]) + float64(shares[1]) + float64(shares[2]) + float64(shares[3])
	if total == 0 {
		return [4]uint16{given[0]}, mgl32.Vec4{1}
	}
	var merged [4]float64
	for k, joint := range given {
		if share := float64(shares[k]) / total; share >= least {
			merged[slices.Index(given[:], joint)] += share
		}
	}
	for k, share := range merged {
		keepHeaviest(&joints, &weights, given[k], float32(share))
	}
	weights[0] = float32(1 - float64(weights[1]) - float64(weights[2]) - float64(weights[3]))
	return joints, weights
}
