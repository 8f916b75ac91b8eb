package studio

import (
	"cmp"
	"errors"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
)

// Plan is a studio that is worked out, and not yet in a scene.
type Plan struct {
	options  Options
	subjects []Subject
	census
	framing
	// dressed has, for each subject, what is drawn in place of its model's drawables.
	dressed []map[components.Drawable]components.Drawable
	around  *asset.Panorama
}

// Prepare does the slow part of [New], on any goroutine. The models must stay as they are until it is built.
func Prepare(options *Options, subjects ...Subject) (*Plan, error) {
	p := &Plan{options: cmp.Or(options, &Options{}).withDefaults(), subjects: slices.Clone(subjects)}
	err := p.options.check()
	for i := range p.subjects {
		err = cmp.Or(err, p.subjects[i].check())
		p.subjects[i].Place = copyOf(p.subjects[i].Place)
	}
	if err != nil {
		return nil, err
	}
	switch p.census = takeCensus(p.subjects, p.options.Camera); {
	case p.options.OwnLights && !p.lights:
		return nil, errors.New("it has no lights of its own to be lit by")
	case p.options.Camera != nil && !p.camera:
		return nil, errors.New("the option Camera is not a node of the models that has one")
	}
	if err := p.frame(); err != nil {
		return nil, err
	}
	p.around = p.surroundings()
	return p, p.dress()
}

// Build adds the studio to a scene, on the scene's goroutine, and replaces its frame graph. The scene
// may have no other Environment when it is drawn, and is seen through its oldest camera.
func (p *Plan) Build(scene *frontend.Scene) (*Studio, error) {
	s := &Studio{Scene: scene, Bounds: p.bounds, top: scene.Spawn()}
	s.turntable = scene.SpawnChild(s.top, components.At(0, 0, 0))
	lens := components.Camera{FOV: p.options.FOV, Near: p.options.Near, Far: p.options.Far, Exposure: p.options.Exposure}
	s.Camera = scene.SpawnChild(s.turntable, lens, components.LookAt(p.eye, p.target))
	s.Root = scene.SpawnChild(s.top, components.At(0, 0, 0))
	for i := range p.subjects {
		s.Subjects = append(s.Subjects, p.spawn(scene, i))
		scene.SetParent(s.Subjects[i], s.Root)
	}
	p.animate(s)
	if p.options.Camera == nil {
		ecs.Set(scene.World(), s.Camera, frontend.Orbit{Target: p.target})
	} else {
		p.lookThroughOwnCamera(s)
	}
	p.light(s)
	p.spawnGround(s)
	if err := scene.SetFrameGraph(p.graph(s)); err != nil {
		s.Destroy()
		return nil, err
	}
	return s, nil
}

func (p *Plan) spawn(scene *frontend.Scene, index int) ecs.Entity {
	subject, w := &p.subjects[index], scene.World()
	if subject.Model == nil {
		return subject.Spawn(scene, subject.place())
	}
	root := scene.InstantiateWith(frontend.InstanceOptions{NoLights: !p.options.OwnLights, Cameras: p.options.Camera != nil}, subject.Model, subject.place())
	for e := range scene.Subtree(root) {
		own, _ := ecs.Lookup[components.Drawable](w, e)
		if dressed, ok := p.dressed[index][own]; ok {
			ecs.Set(w, e, dressed)
		}
	}
	return root
}

// lookThroughOwnCamera hangs the studio's camera, and so its lights, on a model's.
func (p *Plan) lookThroughOwnCamera(s *Studio) {
	w := s.Scene.World()
	var cameras []ecs.Entity
	for i, root := range s.Subjects {
		for e := range s.Scene.Subtree(root) {
			if p.subjects[i].Model != nil && ecs.Has[components.Camera](w, e) {
				cameras = append(cameras, e)
			}
		}
	}
	// The entities come in the order of their nodes.
	for node := range nodesOf(p.subjects) {
		if node == p.options.Camera {
			break
		}
		if node.Camera != nil {
			cameras = cameras[1:]
		}
	}
	lens := *p.options.Camera.Camera
	lens.Exposure += p.options.Exposure
	s.Scene.SetParent(s.Camera, cameras[0])
	ecs.Set(w, s.Camera, components.At(0, 0, 0))
	ecs.Set(w, s.Camera, lens)
}

// shadowSize is the side of the key light's map. Softening takes time for each texel, and hides
// any that are finer than the picture's pixels.
func (p *Plan) shadowSize() int {
	const least, usual, most = 1024, 2048, 4096
	if p.kind != Object || p.options.NoSoftShadows {
		return most
	}
	side := least
	for side < min(cmp.Or(max(p.options.Width, p.options.Height), usual), most) {
		side *= 2
	}
	return side
}

func (p *Plan) graph(s *Studio) framegraph.Node {
	o := &p.options
	parts := framegraph.DefaultOptions{AmbientOcclusion: !o.NoOcclusion, DepthShading: p.points > 0}
	// One large map suits a model seen whole, and fitted cascades one seen from within.
	if size := p.bounds.Size().Len(); size > 0 && s.Scene.WorldPosition(s.Camera).Sub(p.bounds.Center()).Len() >= size/2 {
		parts.Shadows = framegraph.ShadowOptions{Size: p.shadowSize(), Bounds: p.bounds, Cascades: 3}
	}
	if o.Plain {
		parts = framegraph.DefaultOptions{NoShadows: true, Edges: framegraph.Jagged, ToneMap: framegraph.Clip, NoAnisotropicFiltering: true}
	}
	if o.FourSamples {
		parts.Edges = framegraph.FourSamples
	}
	if !o.ShowSurroundings {
		parts.Background = &o.Background
	}
	graph := framegraph.DefaultWith(parts)
	if o.Detail != nil {
		graph = framegraph.Detail(*o.Detail, graph)
	}
	if o.PointBudget > 0 {
		graph = framegraph.PointBudget(o.PointBudget, graph)
	}
	return graph
}
