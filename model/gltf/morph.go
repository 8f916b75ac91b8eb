package gltf

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl32"
)

// targetBytes is an empty MorphTarget, and weightBytes its weight in one node.
const targetBytes, weightBytes = 88, 4

type targetJSON struct {
	Position *whole `json:"POSITION"`
	Normal   *whole `json:"NORMAL"`
	Tangent  *whole `json:"TANGENT"`
	TexCoord *whole `json:"TEXCOORD_0"`
	Color    *whole `json:"COLOR_0"`
}

func (t targetJSON) accessors() [3]whole {
	return [3]whole{valueOr(t.Position, absent), valueOr(t.Normal, absent), valueOr(t.Tangent, absent)}
}

// meshExtras holds the names of a mesh's targets, which is where exporters agree to put
// them. Extras may be anything, so whatever else is there is no error.
type meshExtras struct {
	TargetNames []string
	// others says that there is more than that.
	others bool
}

func (e *meshExtras) UnmarshalJSON(text []byte) error {
	var extras struct{ TargetNames list[string] }
	if json.Unmarshal(text, &extras) == nil {
		e.TargetNames = extras.TargetNames
	}
	var members map[string]present
	e.others = json.Unmarshal(text, &members) != nil || len(members) > 1 || len(members) == 1 && !bool(members["targetNames"])
	return nil
}

// firstWithTargetNames returns the first mesh whose targets have the names that this one's do, so
// that meshes which differ only in their materials can share their geometry.
func (l *loader) firstWithTargetNames(mesh whole) whole {
	if l.sameNames == nil {
		firsts := map[string]whole{}
		for i := range l.doc.Meshes {
			names := fmt.Sprintf("%q", l.doc.Meshes[i].Extras.TargetNames)
			l.sameNames = append(l.sameNames, cached(firsts, names, func() whole { return whole(i) }))
		}
	}
	return l.sameNames[mesh]
}

func (l *loader) addTargets(g *asset.Geometry, targets []targetJSON, names []string, from *vertexReader) error {
	if err := l.geometryBudget.Spend(int64(len(targets)), targetBytes); err != nil {
		return err
	}
	g.Targets = slices.Grow(g.Targets, len(targets))
	for i, t := range targets {
		var moves [3][]mgl32.Vec3
		// Flat shading and generated tangents need no displacements.
		wanted := [3]bool{true, len(g.Normals) > 0, len(g.Tangents) > 0}
		for a, index := range t.accessors() {
			if index == absent || !wanted[a] {
				continue
			}
			var err error
			if moves[a], err = l.displacements(attribute(a), index, from); err != nil {
				return fmt.Errorf("targets[%d]: %w", i, err)
			}
		}
		if t.TexCoord != nil || t.Color != nil {
			from.warn("its morph targets' texture coordinates and colours are not applied")
		}
		g.Targets = append(g.Targets, asset.MorphTarget{Positions: moves[position], Normals: moves[normal], Tangents: moves[tangent]})
		if i < len(names) {
			g.Targets[i].Name = names[i]
		}
	}
	return nil
}

// displacements returns nil if no vertex moves, as most primitives of a face do not for
// most of its targets.
func (l *loader) displacements(a attribute, index whole, from *vertexReader) ([]mgl32.Vec3, error) {
	e, err := l.perVertex(a.String(), index, from.elements, "VEC3")
	if err != nil || e.stored.stride == 0 && len(e.replaced) == 0 {
		return nil, err
	}
	if err := l.geometryBudget.Spend(int64(from.count), position.bytes()); err != nil {
		return nil, fmt.Errorf("accessors[%d]: %w", index, err)
	}
	moves := gather(from, e, a, vec3)
	if from.err != nil {
		return nil, fmt.Errorf("accessors[%d]: %w", index, from.err)
	}
	if !slices.ContainsFunc(moves, func(move mgl32.Vec3) bool { return move != mgl32.Vec3{} }) {
		return nil, nil
	}
	return moves, nil
}
