package gltf

import (
	"slices"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/cloud"
)

// standJSON marks the node that stands a saved scan up in glTF's space, which has Y up and is in
// metres. It holds what that hides, so that the scan loads with its own axes and its map again.
// It is part of a stored format: see [notesJSON].
type standJSON struct {
	ZUp    bool        `json:"zUp,omitempty"`
	Survey *surveyJSON `json:"survey,omitempty"`
}

type surveyJSON struct {
	EPSG       int        `json:"epsg,omitempty"`
	WKT        string     `json:"wkt,omitempty"`
	Origin     [3]float64 `json:"origin"`
	MapUnit    float64    `json:"mapUnit,omitempty"`
	HeightUnit float64    `json:"heightUnit,omitempty"`
	Degrees    bool       `json:"degrees,omitempty"`
}

func standOf(m *model.Model) standJSON {
	stand := standJSON{ZUp: m.ZUp}
	if s := m.Survey; s != nil {
		stand.Survey = &surveyJSON{s.EPSG, s.WKT, s.Origin, s.MapUnit, s.HeightUnit, s.Degrees}
	}
	return stand
}

func (s *surveyJSON) survey() *model.Survey {
	if s == nil {
		return nil
	}
	return &model.Survey{EPSG: s.EPSG, WKT: s.WKT, Origin: s.Origin, MapUnit: s.MapUnit, HeightUnit: s.HeightUnit, Degrees: s.Degrees}
}

func (s standJSON) transform() components.Transform {
	stand := (&model.Model{ZUp: s.ZUp, Survey: s.Survey.survey()}).Upright()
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
	if index < 0 {
		return
	}
	_, notes := l.splitExtras(l.doc.Nodes[index].Extras)
	if notes.Stand == nil {
		return
	}
	if s := notes.Stand.Survey; s != nil && s.Degrees {
		l.warn(cloud.InDegrees)
	}
	stand, place := *notes.Stand, valueOr(root.Transform, components.At(0, 0, 0))
	want := stand.transform()
	const rounding = 1e-6
	moved := !place.Matrix().ApproxFuncEqual(want.Matrix(), func(a, b float64) bool { return max(a-b, b-a) < rounding })
	used := len(root.Drawables)+len(root.Extras) > 0 || root.Camera != nil || root.DirectionalLight != nil || root.PointLight != nil || root.SpotLight != nil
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
