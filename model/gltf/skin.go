package gltf

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl32"
)

// jointBytes is a pointer and an inverse bind.
const jointBytes = 72

type skinJSON struct {
	Joints              []whole
	InverseBindMatrices *whole
}

// addSkins runs once the scene's nodes exist, since a joint may come after what it moves.
func (l *loader) addSkins() error {
	for i := range l.doc.Nodes {
		n, node := &l.doc.Nodes[i], l.nodes[i]
		if n.Skin == nil || node == nil || len(node.Drawables) == 0 {
			continue
		}
		if err := l.addSkin(node, *n.Skin); err != nil {
			return fmt.Errorf("nodes[%d]: %w", i, err)
		}
		if len(node.Instances) > 0 {
			l.warn(fmt.Sprintf("nodes[%d]: its instances coincide, because a skin places its mesh", i))
		}
	}
	return nil
}

func (l *loader) addSkin(node *model.Node, index whole) (err error) {
	node.Skin, err = l.skins.Get(index, func() (*model.Skin, error) { return follow("skins", l.doc.Skins, index, l.skin) })
	if err != nil {
		return err
	}
	for _, drawable := range node.Drawables {
		if needed := l.jointsNeeded[drawable.Mesh]; needed > len(node.Skin.Joints) {
			return fmt.Errorf("its mesh uses joint %d, out of range for the %d of skins[%d]", needed-1, len(node.Skin.Joints), index)
		}
	}
	return nil
}

func (l *loader) skin(s *skinJSON) (skin *model.Skin, err error) {
	if err := l.geometryBudget.Spend(int64(len(s.Joints)), jointBytes); err != nil {
		return nil, err
	}
	skin = &model.Skin{Joints: make([]*model.Node, len(s.Joints)), InverseBinds: slices.Repeat([]mgl32.Mat4{mgl32.Ident4()}, len(s.Joints))}
	for i, joint := range s.Joints {
		if err := checkIndex("nodes", joint, len(l.nodes)); err != nil {
			return nil, fmt.Errorf("joints: %w", err)
		}
		if skin.Joints[i], err = l.joint(joint); err != nil {
			return nil, err
		}
	}
	if s.InverseBindMatrices == nil {
		return skin, nil
	}
	numbers, err := l.numbers(*s.InverseBindMatrices, "MAT4")
	if err != nil {
		return nil, err
	}
	if len(numbers) < 16*len(s.Joints) {
		return nil, fmt.Errorf("it has %d joints but %d inverseBindMatrices", len(s.Joints), len(numbers)/16)
	}
	for i := range 16 * len(s.Joints) {
		if i%4 < 3 { // the last row can only be the identity's
			skin.InverseBinds[i/16][i%16] = float32(numbers[i])
		}
	}
	return skin, nil
}

// joint returns a node. One that the scene leaves out, as some exporters do with a
// skeleton, is added with its ancestors, as transforms alone.
func (l *loader) joint(index whole) (*model.Node, error) {
	if l.nodes[index] != nil {
		return l.nodes[index], nil
	}
	siblings := &l.roots
	if l.parents[index] != absent {
		parent, err := l.joint(l.parents[index])
		if err != nil {
			return nil, err
		}
		siblings = &parent.Children
	}
	node, err := l.bareNode(index)
	if err != nil {
		return nil, fmt.Errorf("nodes[%d]: %w", index, err)
	}
	*siblings = append(*siblings, node)
	return node, nil
}

const (
	// influenceBytes is a vertex's four joints and weights.
	influenceBytes = 24
	// noticeableLoss is the share of a vertex's weight that is dropped without a warning.
	noticeableLoss = 0.01
)

// influenceSet is the accessors of one JOINTS_n and WEIGHTS_n.
type influenceSet struct{ joints, weights whole }

// influenceSets lists a primitive's, with absent for the missing half of a pair.
func influenceSets(p *primitiveJSON) (sets []influenceSet) {
	for n := 0; ; n++ {
		set := influenceSet{p.attribute(fmt.Sprint("JOINTS_", n)), p.attribute(fmt.Sprint("WEIGHTS_", n))}
		if set == (influenceSet{absent, absent}) {
			return sets
		}
		sets = append(sets, set)
	}
}

// addInfluences gives each vertex its four heaviest joints, with weights that sum to 1. One
// with no weight at all follows the first joint that it names.
func (l *loader) addInfluences(g *asset.Geometry, sets []influenceSet, from *vertexReader) error {
	if len(sets) == 0 {
		return nil
	}
	if err := l.vertexBudget().Spend(int64(from.count), int64(len(sets))*influenceBytes); err != nil {
		return err
	}
	g.Joints, g.Weights = make([][4]uint16, from.count), make([]mgl32.Vec4, from.count)
	totals := make([]float64, from.count)
	var first *elements
	for n, set := range sets {
		joints, weights, err := l.openInfluences(n, set, from)
		if err != nil {
			return err
		}
		first = cmp.Or(first, joints)
		for i := range totals {
			js, ws := joints.vector(from.source(i)), weights.vector(from.source(i))
			for k, weight := range ws {
				if weight > 0 && weight <= math.MaxFloat32 {
					totals[i] += float64(weight)
					keepHeaviest(&g.Joints[i], &g.Weights[i], uint16(js[k]), weight)
				}
			}
			if n == len(sets)-1 && totals[i] == 0 {
				g.Joints[i][0] = uint16(first.vector(from.source(i))[0])
			}
		}
	}
	if loss := normalizeWeights(g.Weights, totals); loss > noticeableLoss {
		from.warn(fmt.Sprintf("vertices keep only their four heaviest joints, and lose up to %.0f%% of their weight", 100*loss))
	}
	return nil
}

func (l *loader) openInfluences(n int, set influenceSet, from *vertexReader) (joints, weights *elements, err error) {
	if set.joints == absent || set.weights == absent {
		return nil, nil, fmt.Errorf("it has only one of JOINTS_%d and WEIGHTS_%d", n, n)
	}
	if joints, err = l.perVertex(fmt.Sprint("JOINTS_", n), set.joints, from.elements, "VEC4"); err != nil {
		return nil, nil, err
	}
	// Some old exporters write floats, which hold whole numbers just as well.
	if joints.normalized || joints.component != unsignedByte && joints.component != unsignedShort && joints.component != float {
		return nil, nil, fmt.Errorf("accessors[%d]: joints must be unsigned bytes or shorts, not normalized", set.joints)
	}
	weights, err = l.perVertex(fmt.Sprint("WEIGHTS_", n), set.weights, from.elements, "VEC4")
	return joints, weights, err
}

// keepHeaviest inserts a joint among four that are in order of falling weight.
func keepHeaviest(joints *[4]uint16, weights *mgl32.Vec4, joint uint16, weight float32) {
	for i := range weights {
		if weight > weights[i] {
			copy(joints[i+1:], joints[i:])
			copy(weights[i+1:], weights[i:])
			joints[i], weights[i] = joint, weight
			return
		}
	}
}

// normalizeWeights returns the largest share of a total that a vertex's weights lacked.
func normalizeWeights(all []mgl32.Vec4, totals []float64) (loss float64) {
	for i, w := range all {
		kept := float64(w[0]) + float64(w[1]) + float64(w[2]) + float64(w[3])
		if kept == 0 {
			all[i][0] = 1
			continue
		}
		for k := range w {
			all[i][k] = float32(float64(w[k]) / kept)
		}
		loss = max(loss, 1-kept/totals[i])
	}
	return loss
}

// countJoints returns how many joints a skin needs in order to move g.
func countJoints(g asset.Geometry) (count int) {
	for _, joints := range g.Joints {
		count = max(count, int(slices.Max(joints[:]))+1)
	}
	return count
}
