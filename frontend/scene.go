package frontend

import (
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/framegraph"
)

// Scene is what an engine draws. It belongs to one goroutine at a time, which
// while an engine runs it is the one that runs its systems; only [Scene.Post]
// and [Scene.PostContext] are for the others. Misuse, such as naming a dead
// entity, panics.
type Scene struct {
	world *ecs.World
	ports
	// These three are the parts of the ports.
	port       *arbiter.ScenePort
	engine     *arbiter.EnginePort
	waker      *arbiter.Waker
	tree       tree
	graph      graph
	cameras    cameras
	transforms *ecs.Map[components.Transform]
	names      *ecs.Index[components.Name]

	density  float64
	elapsed  time.Duration
	updating bool
	systems  []*System
	// stepping is the fixed system that is running, or nil.
	stepping *System
	shows    []func()
	posted   chan func()
	// held is the input as a system added now would find it.
	held         Input
	interceptors []*func(Event) bool
	gestures     gestures
	debug        debugLines

	animator animator
	smoother smoother
	emitters emitters

	extensions []extension.Extension
	captures   []captured
}

type ports = arbiter.Private[arbiter.Ports]

// NewScene returns an empty scene with the default frame graph.
func NewScene() *Scene {
	s := &Scene{world: ecs.NewWorld(), waker: arbiter.NewWaker(), posted: make(chan func(), maxPosted)}
	s.graph.on = map[string]bool{}
	p := arbiter.Inside(&s.ports)
	p.Scene, p.Waker = arbiter.ScenePort{World: s.world, Listener: listener{s}, Cameras: s.cameras.list, SwitchedOn: s.graph.on}, s.waker
	s.port, s.engine = &p.Scene, &p.Engine
	s.OnShow(func() { s.debug.show(s) })
	ecs.SetResource(s.world, s)
	s.tree.init(s.world)
	s.transforms, s.names = ecs.NewMap[components.Transform](s.world), ecs.NewIndex[components.Name](s.world)
	fillDefaults(s.world)
	s.cameras.init(s.world)
	s.animator.init(s)
	s.smoother.init(s)
	s.emitters.init(s)
	if err := s.SetFrameGraph(framegraph.Default()); err != nil {
		panic(err)
	}
	s.gestures.init(s, s.AddSystemWith(SystemOptions{Passive: true}, newControls(s).update))
	return s
}

// World returns the scene's entities and components. The Scene is one of its resources.
func (s *Scene) World() *ecs.World { return s.world }

// Density returns how many times larger than usual the main window's display wants its text: 2
// on many laptops, and 1 with no window.
func (s *Scene) Density() float64 { return max(s.density, 1) }

// SetDensity sets what Density returns. Package window does that by itself; call it when
// drawing into another toolkit's window.
func (s *Scene) SetDensity(density float64) { s.density = density }

// Spawn creates a root entity with these components. For many, an [ecs.Map] on
// [Scene.World] is faster.
func (s *Scene) Spawn(components ...any) ecs.Entity { return s.world.Spawn(components...) }

// Destroy ends an entity and all its descendants, as destroying it through the
// world does. Inside a deferred function, the descendants last until the functions
// already deferred have run.
func (s *Scene) Destroy(e ecs.Entity) { s.world.Destroy(e) }
