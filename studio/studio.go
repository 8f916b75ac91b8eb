// Package studio frames, lights and grounds models, and is all that the commands diorama render
// and diorama view do with them.
//
//   - A scene for one model: [NewScene].
//   - One for several, or for terrain, with its camera, root and bounds: [New].
//   - The same in a scene that is already running: [Prepare], [Plan.Build].
//   - A camera that fits anything: [Frame], [Corners].
//   - Its lights, for a scene of your own: [Sun], [Environment].
//
// A model is never changed, so any number of studios may share one.
package studio

import (
	"errors"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/model"
)

// Studio is some subjects in a scene, with a camera, lights and a ground.
type Studio struct {
	Scene *frontend.Scene
	// Camera has a [frontend.Orbit], unless it is a model's own. The studio's lights go with it.
	Camera ecs.Entity
	// Root is above the subjects and nothing else. Subjects has the root of each, in their order.
	Root     ecs.Entity
	Subjects []ecs.Entity
	// Bounds hold the subjects as they were framed, in the world.
	Bounds asset.Bounds

	// top is above all its entities, and turntable carries the camera.
	top, turntable ecs.Entity
	motion         *frontend.System
}

// New returns a new scene that shows the subjects. Nil options are the defaults.
func New(options *Options, subjects ...Subject) (*Studio, error) {
	plan, err := Prepare(options, subjects...)
	if err != nil {
		return nil, err
	}
	return plan.Build(frontend.NewScene())
}

// NewScene is [New] for one model at rest, and returns just the scene. A model with no size is an error.
func NewScene(m *model.Model, options *Options) (*frontend.Scene, error) {
	s, err := New(options, Subject{Model: m})
	if err != nil {
		return nil, err
	}
	if s.Bounds.Min == s.Bounds.Max {
		return nil, errors.New("the model is a single point, with nothing to see")
	}
	return s.Scene, nil
}

// Destroy takes all that the studio added out of its scene, but leaves the frame graph.
func (s *Studio) Destroy() {
	if s.motion != nil {
		s.motion.Remove()
	}
	s.Scene.Destroy(s.top)
}
