package gltf

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl32"
)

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
	if err := l.geometryBudget.Spend(int64(from.count), int64(len(sets))*influenceBytes); err != nil {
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
