package model

import (
	"cmp"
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
// the same way up. It shares their nodes, so give each model once. It has all their clips and
// notices, and variants of one name are one. The first survey among them gives it its axes and its map.
func Join(models ...*Model) *Model {
	joined := &Model{}
	if i := slices.IndexFunc(models, func(m *Model) bool { return m.Survey != nil }); i >= 0 {
		joined.ZUp, joined.Survey = models[i].ZUp, new(*models[i].Survey)
		joined.Survey.Origin[2] *= joined.Survey.Scale().Z()
		joined.Survey.HeightUnit = joined.Survey.MapUnit // Each has its own scale, below.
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
		joined.Variants, joined.Unread = append(joined.Variants, m.Variants...), append(joined.Unread, m.Unread...)
		for _, notice := range m.Notices {
			notice.Name = cmp.Or(notice.Name, m.Name)
			joined.Notices = append(joined.Notices, notice)
		}
	}
	itself := func(text string) string { return text }
	joined.Variants, joined.Unread = distinct(joined.Variants, itself), distinct(joined.Unread, itself)
	joined.Notices = distinct(joined.Notices, func(n Notice) [2]string { return [2]string{n.Copyright, string(n.Extras)} })
	if len(joined.Variants) > 0 {
		names, models := joined.Variants, slices.Clone(models)
		joined.LoadVariant = func(index int) Variant { return joinVariants(models, names[index]) }
	}
	return joined
}

// distinct keeps the first item with each key, in place.
func distinct[T any, K comparable](items []T, key func(T) K) []T {
	kept, seen := items[:0], map[K]bool{}
	for _, item := range items {
		if k := key(item); !seen[k] {
			kept, seen[k] = append(kept, item), true
		}
	}
	return kept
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
