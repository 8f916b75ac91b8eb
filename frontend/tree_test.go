package frontend_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

// treeModel edits a scene and a naive copy of its tree together.
type treeModel struct {
	*rand.Rand
	scene *frontend.Scene
	// nodes has the roots' parent at zero.
	nodes map[ecs.Entity]*modelNode
}

type modelNode struct {
	parent   ecs.Entity
	children []ecs.Entity
	local    mgl64.Mat4
	hidden   bool
}

func (m *treeModel) subtree(e ecs.Entity) []ecs.Entity {
	list := []ecs.Entity{e}
	for _, child := range m.nodes[e].children {
		list = append(list, m.subtree(child)...)
	}
	return list
}

func (m *treeModel) detach(e ecs.Entity) {
	parent := m.nodes[m.nodes[e].parent]
	parent.children = slices.DeleteFunc(parent.children, func(child ecs.Entity) bool { return child == e })
}

func (m *treeModel) attach(e, parent ecs.Entity) {
	m.nodes[e].parent, m.nodes[parent].children = parent, append(m.nodes[parent].children, e)
}

func (m *treeModel) spawn(parent ecs.Entity) {
	node, parts := &modelNode{local: mgl64.Ident4()}, []any{components.Name("node")}
	if m.IntN(4) > 0 {
		x, angle, axis := m.NormFloat64(), m.NormFloat64(), mgl64.Vec3{m.NormFloat64(), m.NormFloat64(), 1}.Normalize()
		parts = append(parts, components.Transform{Position: mgl64.Vec3{x, 1, 2}, Rotation: mgl64.QuatRotate(angle, axis), Scale: mgl64.Vec3{-1, 0.9, 1.1}})
		node.local = mgl64.Translate3D(x, 1, 2).Mul4(mgl64.HomogRotate3D(angle, axis)).Mul4(mgl64.Scale3D(-1, 0.9, 1.1))
	}
	var e ecs.Entity
	if parent == 0 {
		e = m.scene.Spawn(parts...)
	} else {
		e = m.scene.SpawnChild(parent, parts...)
	}
	m.nodes[e] = node
	m.attach(e, parent)
}

func (m *treeModel) destroy(a, b ecs.Entity) {
	w, doomed := m.scene.World(), []ecs.Entity{a}
	switch m.IntN(4) {
	case 0:
		m.scene.Destroy(a)
	case 1:
		w.Destroy(a)
	case 2:
		doomed = append(doomed, b, a)
		w.DestroyBatch(doomed)
	case 3:
		doomed = append(doomed, b)
		for range ecs.NewQuery[components.Name](w).All() {
			w.Defer(func() { w.DestroyBatch(doomed) })
		}
	}
	for _, root := range doomed {
		if m.nodes[root] != nil {
			m.detach(root)
			for _, e := range m.subtree(root) {
				delete(m.nodes, e)
			}
		}
	}
}

func (m *treeModel) edit(t *testing.T) {
	all := m.subtree(0)
	anyOrNone := all[m.IntN(len(all))]
	choice := m.IntN(20)
	if choice < 9 || len(all) == 1 {
		m.spawn(anyOrNone)
		return
	}
	e := all[1+m.IntN(len(all)-1)]
	switch {
	case choice < 11:
		m.destroy(e, all[1+m.IntN(len(all)-1)])
	case choice < 13:
		m.nodes[e].hidden = m.IntN(2) == 0
		m.scene.SetHidden(e, m.nodes[e].hidden)
	case slices.Contains(m.subtree(e), anyOrNone):
		mustPanic(t, "its own subtree", func() { m.scene.SetParent(e, anyOrNone) })
	default:
		m.scene.SetParent(e, anyOrNone)
		m.detach(e)
		m.attach(e, anyOrNone)
	}
}

func (m *treeModel) check(t *testing.T, e ecs.Entity, world mgl64.Mat4, hidden bool) {
	node, s := m.nodes[e], m.scene
	world, hidden = world.Mul4(node.local), hidden || node.hidden
	if e != 0 {
		mirrored, _ := ecs.Lookup[arbiter.Parent](s.World(), e)
		equal(t, "parent and its component", [2]ecs.Entity{s.Parent(e), ecs.Entity(mirrored)}, [2]ecs.Entity{node.parent, node.parent})
		equal(t, "children", slices.Collect(s.Children(e)), append([]ecs.Entity(nil), node.children...))
		equal(t, "subtree", slices.Collect(s.Subtree(e)), m.subtree(e))
		equal(t, "hidden", s.Hidden(e), hidden)
		if got := s.WorldMatrix(e); !got.ApproxFuncEqual(world, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
			t.Fatalf("world matrix: got %v, want %v", got, world)
		}
	}
	for _, child := range node.children {
		m.check(t, child, world, hidden)
	}
}

func TestTreeMatchesAModel(t *testing.T) {
	for seed := range uint64(8) {
		m := treeModel{rand.New(rand.NewPCG(seed, 1)), frontend.NewScene(), map[ecs.Entity]*modelNode{0: {local: mgl64.Ident4()}}}
		for range 300 {
			m.edit(t)
			equal(t, "entities", m.scene.World().Len(), len(m.nodes)-1)
			m.check(t, 0, mgl64.Ident4(), false)
		}
	}
}

func TestDeepChain(t *testing.T) {
	const depth = 100_000
	s := frontend.NewScene()
	root := s.Spawn()
	leaf := root
	for range depth {
		leaf = s.SpawnChild(leaf, components.At(1, 0, 0))
	}
	equal(t, "position", s.WorldPosition(leaf), mgl64.Vec3{depth, 0, 0})
	equal(t, "subtree", len(slices.Collect(s.Subtree(root))), depth+1)
	s.Destroy(root)
	equal(t, "entities", s.World().Len(), 0)
}

func TestLoopsMayEditTheTree(t *testing.T) {
	s := frontend.NewScene()
	root := s.Spawn()
	a, b, c := s.SpawnChild(root), s.SpawnChild(root), s.SpawnChild(root)
	var seen []ecs.Entity
	for e := range s.Children(root) {
		seen = append(seen, e)
		s.SetParent(e, 0)
		s.World().DestroyBatch([]ecs.Entity{b})
	}
	equal(t, "seen", seen, []ecs.Entity{a, c})
}

func TestIteratorsOfADeadRootAreEmpty(t *testing.T) {
	s := frontend.NewScene()
	root := s.Spawn()
	children, subtree := s.Children(root), s.Subtree(root)
	s.Destroy(root)
	heir := s.Spawn()
	equal(t, "index", heir.Index(), root.Index())
	s.SpawnChild(heir)
	equal(t, "children", slices.Collect(children), nil)
	equal(t, "subtree", slices.Collect(subtree), nil)
}

func TestDestroyCascadesAfterAHookPanicked(t *testing.T) {
	s := frontend.NewScene()
	first, second := s.Spawn(), s.Spawn()
	s.SpawnChild(first)
	child := s.SpawnChild(second)
	s.World().OnDestroy(func(e ecs.Entity) {
		if e == first {
			panic("hook")
		}
	})
	mustPanic(t, "hook", func() { s.Destroy(first) })
	s.Destroy(second)
	equal(t, "child alive", s.World().Alive(child), false)
}

func TestFind(t *testing.T) {
	s, wheel := frontend.NewScene(), components.Name("wheel")
	s.Destroy(s.Spawn(wheel))
	first, car := s.Spawn(wheel, components.Hidden{}), s.Spawn()
	axle := s.SpawnChild(car)
	s.SpawnChild(car, wheel)
	inner := s.SpawnChild(axle, wheel)
	found, _ := s.Find("wheel")
	equal(t, "lowest index", found, first)
	found, _ = s.FindIn(car, "wheel")
	equal(t, "depth first", found, inner)
	_, anywhere := s.Find("door")
	_, inside := s.FindIn(s.Spawn(), "wheel")
	equal(t, "missing", anywhere || inside, false)
}

func TestTreeMisusePanics(t *testing.T) {
	s := frontend.NewScene()
	a, b, dead := s.Spawn(components.Name("a")), s.Spawn(), s.Spawn()
	s.Destroy(dead)
	for _, misuse := range []func(){
		func() { s.SpawnChild(dead) },
		func() { s.SetParent(dead, a) },
		func() { s.SetParent(a, dead) },
		func() { s.Parent(dead) },
		func() { s.Children(dead) },
		func() { s.Subtree(0) },
		func() { s.FindIn(dead, "a") },
		func() { s.Hidden(dead) },
		func() { s.SetHidden(dead, true) },
		func() { s.SetHidden(dead, false) },
		func() { s.WorldMatrix(dead) },
	} {
		mustPanic(t, "is not alive; check", misuse)
	}
	for range ecs.NewQuery[components.Name](s.World()).All() {
		mustPanic(t, "Defer", func() { s.SetParent(a, b) })
	}
	equal(t, "parent after a refusal", s.Parent(a), 0)
	equal(t, "entities", s.World().Len(), 2)
}

// BenchmarkChainOfSubtrees hangs each pair of entities under the last.
func BenchmarkChainOfSubtrees(b *testing.B) {
	for b.Loop() {
		s := frontend.NewScene()
		last := s.Spawn()
		for range 30_000 {
			e := s.Spawn()
			s.SpawnChild(e)
			s.SetParent(e, last)
			last = e
		}
	}
}
