package studio

import (
	"cmp"
	"errors"
	"iter"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl64"
)

// Subject is something to show: a Model, or else whatever Spawn makes, such as terrain.
type Subject struct {
	Model *model.Model
	// Clip, if not nil, poses the model, at the options' Time.
	Clip *model.Clip

	// Spawn adds the subject to a scene, with its place as the one component, and returns its root.
	// Outline is points that it lies among, in its own space.
	Spawn   func(scene *frontend.Scene, rootComponents ...any) ecs.Entity
	Outline []mgl64.Vec3
	Kind    Kind

	// Up is the axis of its own that points up.
	Up Axis
	// Place, if not nil, is where it goes, whatever Up is. Otherwise it stands upright at its own
	// coordinates, and a scan has its true shape.
	Place *components.Transform
	// Unit is the metres in one of its own units, unless it has a Place. Zero means 1.
	Unit float64
}

// Axis is one that may point up.
type Axis uint8

// The axes.
const (
	// OwnUp is Z for a model that has ZUp, and otherwise Y.
	OwnUp Axis = iota
	YUp
	ZUp
)

// Kind says how a subject is best seen and lit. A studio goes by the last in this list that it has.
type Kind uint8

// The kinds.
const (
	// Object stands on the ground, among soft boxes.
	Object Kind = iota
	// Land is seen from the south, as on a map, under a low sun that brings out its relief.
	Land
	// Region is land on a planet, whose own air takes the place of the soft boxes.
	Region
	// Globe is a whole planet.
	Globe
)

func (s *Subject) check() error {
	switch {
	case (s.Model == nil) == (s.Spawn == nil):
		return errors.New("a subject needs either a Model or a Spawn")
	case s.Model == nil && s.Clip != nil:
		return errors.New("a subject's Clip needs a Model")
	case s.Up > ZUp || s.Kind > Globe:
		return errors.New("a subject's Up and Kind must be among the named constants")
	case !(s.Unit >= 0) || math.IsInf(s.Unit, 0):
		return errors.New("a subject's Unit must be finite, and not negative")
	}
	return nil
}

func (s *Subject) place() components.Transform {
	if s.Place != nil {
		return *s.Place
	}
	m := *cmp.Or(s.Model, &model.Model{})
	m.ZUp = s.Up == ZUp || s.Up == OwnUp && m.ZUp
	upright := m.Upright()
	upright.Scale = upright.Scale.Mul(cmp.Or(s.Unit, 1))
	return upright
}

// corners yields points in the world that it lies among, at a time in its clip.
func (s *Subject) corners(seconds float64) iter.Seq[mgl64.Vec3] {
	outline := s.Outline
	if s.Model != nil {
		outline = s.Model.Pose(s.Clip, seconds).Outline()
	}
	return transformed(slices.Values(outline), s.place().Matrix())
}

// sweep returns the corners of its box in the world, at times spread over its clip.
func (s *Subject) sweep(steps int) (corners []mgl64.Vec3) {
	for step := range steps + 1 {
		corners = append(corners, Corners(boundsOf(s.corners(s.Clip.Duration()*float64(step)/float64(steps)), false))...)
	}
	return corners
}

// Corners returns the eight of a box, as an outline, or none if it is empty.
func Corners(box asset.Bounds) (corners []mgl64.Vec3) {
	ends := [2]mgl64.Vec3{box.Min, box.Max}
	for i := 0; i < 8 && !box.Empty(); i++ {
		corners = append(corners, mgl64.Vec3{ends[i&1].X(), ends[i>>1&1].Y(), ends[i>>2].Z()})
	}
	return corners
}

// census is what some subjects hold.
type census struct {
	kind              Kind
	triangles, points int
	// lights and camera say that the models have any, and the one that was sought. Others says
	// that a subject is no model, or has a mesh that is not yet loaded.
	lights, camera, others bool
}

func takeCensus(subjects []Subject, camera *model.Node) (c census) {
	for _, s := range subjects {
		c.kind, c.others = max(c.kind, s.Kind), c.others || s.Model == nil
	}
	for node := range nodesOf(subjects) {
		c.lights = c.lights || node.DirectionalLight != nil || node.PointLight != nil || node.SpotLight != nil
		c.camera = c.camera || node == camera && node.Camera != nil
		for _, d := range node.Drawables {
			if d.Mesh == nil {
				continue
			}
			g, loaded := d.Mesh.Geometry()
			c.others = c.others || !loaded
			switch count := g.FinitePrimitives() * max(len(node.Instances), 1); g.Topology {
			case asset.Triangles:
				c.triangles += count
			case asset.Points:
				c.points += count
			}
		}
	}
	return c
}

func nodesOf(subjects []Subject) iter.Seq[*model.Node] {
	var each []iter.Seq[*model.Node]
	for _, s := range subjects {
		if s.Model != nil {
			each = append(each, s.Model.Nodes())
		}
	}
	return joined(each...)
}

func joined[T any](each ...iter.Seq[T]) iter.Seq[T] {
	if len(each) == 1 {
		return each[0]
	}
	return func(yield func(T) bool) {
		for _, items := range each {
			for item := range items {
				if !yield(item) {
					return
				}
			}
		}
	}
}
