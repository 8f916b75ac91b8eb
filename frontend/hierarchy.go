package frontend

import (
	"fmt"
	"iter"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl64"
)

// SpawnChild creates an entity with these components as parent's last child.
func (s *Scene) SpawnChild(parent ecs.Entity, components ...any) ecs.Entity {
	s.mustBeAlive(parent)
	child := s.world.Spawn(components...)
	s.tree.setParent(child, parent)
	return child
}

// SetParent makes child the last child of parent, or a root if parent is zero.
// Its Transform stays as it is, so it moves with its new parent. It panics if
// parent is in child's own subtree.
func (s *Scene) SetParent(child, parent ecs.Entity) {
	s.mustBeAlive(child)
	if parent != 0 {
		s.mustBeAlive(parent)
	}
	if s.tree.within(parent, child) {
		panic(fmt.Sprintf("frontend: %v cannot be a child of %v, which is in its own subtree; move that out first", child, parent))
	}
	s.tree.setParent(child, parent)
}

// Parent returns e's parent, or zero for a root.
func (s *Scene) Parent(e ecs.Entity) ecs.Entity {
	s.mustBeAlive(e)
	return s.tree.of(e).parent
}

// Children yields e's children in the order they were added. The loop may
// destroy or reparent any of them.
func (s *Scene) Children(e ecs.Entity) iter.Seq[ecs.Entity] {
	s.mustBeAlive(e)
	return s.surviving(e, func(list []ecs.Entity) []ecs.Entity {
		for child := s.tree.of(e).firstChild; child != 0; child = s.tree.nextSibling(child) {
			list = append(list, child)
		}
		return list
	})
}

// NextChild returns the child of e that follows another, the first for zero, and zero after the
// last. Unlike [Scene.Children], it lists none ahead, and so suits a few from very many.
// It panics if after is not a child of e.
func (s *Scene) NextChild(e, after ecs.Entity) ecs.Entity {
	if s.mustBeAlive(e); after == 0 {
		return s.tree.of(e).firstChild
	}
	if s.Parent(after) != e {
		panic(fmt.Sprintf("frontend: %v is not a child of %v", after, e))
	}
	return s.tree.nextSibling(after)
}

// Subtree yields root and then all its descendants, depth first. The loop may
// destroy or reparent any of them.
func (s *Scene) Subtree(root ecs.Entity) iter.Seq[ecs.Entity] {
	s.mustBeAlive(root)
	return s.surviving(root, func(list []ecs.Entity) []ecs.Entity {
		for e := root; e != 0; e = s.tree.after(e, root) {
			list = append(list, e)
		}
		return list
	})
}

// surviving yields the entities that collect lists, but for those that have died
// by their turn. If root has died, its place in the tree may be another's.
func (s *Scene) surviving(root ecs.Entity, collect func([]ecs.Entity) []ecs.Entity) iter.Seq[ecs.Entity] {
	return func(yield func(ecs.Entity) bool) {
		if !s.world.Alive(root) {
			return
		}
		for _, e := range collect(nil) {
			if s.world.Alive(e) && !yield(e) {
				return
			}
		}
	}
}

// SetHidden hides e and its descendants, or stops doing so, by adding or
// removing [components.Hidden].
func (s *Scene) SetHidden(e ecs.Entity, hidden bool) {
	s.mustBeAlive(e)
	if hidden {
		ecs.Set(s.world, e, components.Hidden{})
	} else {
		ecs.Remove[components.Hidden](s.world, e)
	}
}

// Hidden reports whether e or one of its ancestors is hidden.
func (s *Scene) Hidden(e ecs.Entity) bool {
	s.mustBeAlive(e)
	for ; e != 0; e = s.tree.of(e).parent {
		if ecs.Has[components.Hidden](s.world, e) {
			return true
		}
	}
	return false
}

// WorldMatrix returns the matrix from e's space to the world's. It is worked out
// from e's ancestors on each call, so it is never stale.
func (s *Scene) WorldMatrix(e ecs.Entity) mgl64.Mat4 {
	world := s.worldMatrix(e)
	return world.Mat4()
}

func (s *Scene) worldMatrix(e ecs.Entity) affine.Matrix {
	s.mustBeAlive(e)
	var local affine.Matrix
	world, placed := affine.Identity(), false
	for ; e != 0; e = s.tree.of(e).parent {
		t, ok := s.transforms.Lookup(e)
		if !ok {
			continue
		}
		if fillBlank(&t); placed {
			local.Compose(&t.Position, &t.Rotation, &t.Scale)
			local.Mul(&local, &world)
			world = local
		} else {
			world.Compose(&t.Position, &t.Rotation, &t.Scale)
			placed = true
		}
	}
	return world
}

// WorldPosition returns where e's origin is in the world.
func (s *Scene) WorldPosition(e ecs.Entity) mgl64.Vec3 {
	world := s.worldMatrix(e)
	return world.Column(3)
}

func (s *Scene) mustBeAlive(e ecs.Entity) {
	if !s.world.Alive(e) {
		panic(fmt.Sprintf("frontend: %v is not alive; check World().Alive first", e))
	}
}
