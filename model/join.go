package model

import (
	"maps"
	"math"
	"slices"

	"github.com/diorama3d/diorama/components"
	"github.com/go-gl/mathgl/mgl64"
)

// Upright returns what stands the model up in a world where +Y is, and gives a survey its true shape.
func (m *Model) Upright() components.Transform {
	stand := components.Transform{Rotation: mgl64.QuatIdent(), Scale: m.Survey.Scale()}
	if m.ZUp {
		stand.Rotation = mgl64.QuatRotate(-math.Pi/2, mgl64.Vec3{1, 0, 0})
	}
	return stand
}

// Join returns the models as one, each under a node with its name, at its own coordinates and with
// the same way up. It shares their nodes, so give each model once. It has all their clips, and
// variants of one name are one. The first survey among them gives it its axes and its map.
func Join(models ...*Model) *Model {
	joined := &Model{}
	if i := slices.IndexFunc(models, func(m *Model) bool { return m.Survey != nil }); i >= 0 {
		joined.ZUp, joined.Survey = models[i].ZUp, new(*models[i].Survey)
		joined.Survey.Origin[2] *= joined.Survey.Scale().Z()
		joined.Survey.HeightUnit = joined.Survey.MapUnit // Each has its own scale, below.
	}
	if len(models) > 0 && !slices.ContainsFunc(models, func(m *Model) bool { return m.Format != models[0].Format }) {
		joined.Format = models[0].Format
	}
	layDown := joined.Upright().Rotation.Conjugate()
	for _, m := range models {
		place := m.Upright()
		if place.Rotation = layDown.Mul(place.Rotation); m.ZUp == joined.ZUp {
			place.Rotation = mgl64.QuatIdent()
		}
		joined.Roots = append(joined.Roots, &Node{Name: m.Name, Transform: &place, Children: m.Roots})
		joined.Clips, joined.Files = append(joined.Clips, m.Clips...), append(joined.Files, m.Files...)
		joined.Warnings = append(joined.Warnings, m.Warnings...)
		for _, name := range m.Variants {
			if !slices.Contains(joined.Variants, name) {
				joined.Variants = append(joined.Variants, name)
			}
		}
	}
	if len(joined.Variants) > 0 {
		names, models := joined.Variants, slices.Clone(models)
		joined.LoadVariant = func(index int) Variant { return joinVariants(models, names[index]) }
	}
	return joined
}

func joinVariants(models []*Model, name string) Variant {
	joined := Variant{Drawables: map[*Node][]components.Drawable{}}
	for _, m := range models {
		if i := slices.Index(m.Variants, name); i >= 0 && m.LoadVariant != nil {
			own := m.LoadVariant(i)
			maps.Copy(joined.Drawables, own.Drawables)
			joined.Warnings = append(joined.Warnings, own.Warnings...)
		}
	}
	return joined
}

// Freeze leaves the model's nodes as a clip has them at a time, and takes its clips away.
func (m *Model) Freeze(clip *Clip, seconds float64) {
	pose := m.Pose(clip, seconds)
	for node, posed := range pose.nodes {
		node.Transform, node.Weights = &posed.local, posed.weights
	}
	if m.Clips = nil; *pose.top.Transform != components.At(0, 0, 0) {
		m.Roots = []*Node{pose.top}
	}
}
