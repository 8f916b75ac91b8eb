package gltf

import (
	"slices"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/model"
)

// standJSON marks the node that stands a saved scan up in glTF's space, which has Y up and is in
// metres. It holds what that hides, so that the scan loads with its own axes and its map again.
type standJSON struct {
	ZUp    bool
	Survey *model.Survey
}

func (s standJSON) transform() components.Transform {
	stand := (&model.Model{ZUp: s.ZUp, Survey: s.Survey}).Upright()
	if s.Survey != nil && s.Survey.MapUnit != 0 {
		stand.Scale = stand.Scale.Mul(s.Survey.MapUnit)
	}
	return stand
}

// unstand takes that node away, unless another program has changed it or put it to use.
func (l *loader) unstand() {
	if len(l.roots) != 1 {
		return
	}
	root, index := l.roots[0], whole(slices.Index(l.nodes, l.roots[0]))
	if index < 0 || l.doc.Nodes[index].Extras.Stand == nil {
		return
	}
	stand, place := *l.doc.Nodes[index].Extras.Stand, valueOr(root.Transform, components.At(0, 0, 0))
	want := stand.transform()
	const rounding = 1e-6
	moved := !place.Matrix().ApproxFuncEqual(want.Matrix(), func(a, b float64) bool { return max(a-b, b-a) < rounding })
	used := len(root.Drawables) > 0 || root.Camera != nil || root.DirectionalLight != nil || root.PointLight != nil || root.SpotLight != nil
	if !moved && !used && !l.doc.movesOrJoins(index) {
		l.roots, l.stand = root.Children, stand
	}
}

func (d *document) movesOrJoins(node whole) bool {
	for _, a := range d.Animations {
		for _, c := range a.Channels {
			if c.Target.Node != nil && *c.Target.Node == node {
				return true
			}
		}
	}
	return slices.ContainsFunc(d.Skins, func(s skinJSON) bool { return slices.Contains(s.Joints, node) })
}
