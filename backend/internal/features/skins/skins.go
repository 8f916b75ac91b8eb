// Package skins is the feature that bends meshes, by joints and by morph targets. An entity's pose
// follows its record in the log, so entities in different poses still share a draw.
package skins

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/backend/internal/views"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/spatial"
	"github.com/go-gl/mathgl/mgl32"
)

// The bits of a pose's variant.
const (
	skinned = 1 << iota
	morphed
)

var (
	//go:embed skins.wgsl
	source string
	chunk  = shader.MustParse(source, nil)
)

type skins struct {
	tree   *rendertree.Tree
	skins  *rendertree.Modifying[components.Skin]
	morphs *rendertree.Modifying[components.Morph]
	// broken are the skins that have lost a joint.
	broken map[uint32]bool
}

// New returns the feature.
func New(tree *rendertree.Tree, shaders *shader.Library) feature.Feature {
	s := &skins{
		tree: tree, broken: map[uint32]bool{},
		skins:  rendertree.NewModifying[components.Skin](tree, rendertree.NotInherited),
		morphs: rendertree.NewModifying[components.Morph](tree, rendertree.FromGroups),
	}
	shaders.Add(chunk)
	skinOption, morphOption := shaders.AddOption("Skinned", shader.Geometry), shaders.AddOption("MoveKinds", shader.Geometry)
	return feature.Feature{
		Apply:  s.apply,
		Meshes: resources.MeshHooks{Load: measure},
		Bounds: rendertree.Modifier{Outdated: s.jointsMoved, Modify: s.modify},
		Views: views.Hooks{Draw: func(d *views.MeshDraw) {
			if d.Pose&skinned != 0 && !d.Key.OneRecord {
				d.Key.Options[skinOption], d.Key.Billboard = 1, 0
			}
			if d.Pose&morphed != 0 && !d.Key.OneRecord {
				d.Key.Options[morphOption], d.Key.Table = d.Vertices.MoveKinds, true
				d.Groups[d.Key.TableGroup()].Group = d.Vertices.Targets
			}
		}},
	}
}

func (s *skins) apply(b *arbiter.Batch) {
	changes := arbiter.Skins.In(b)
	s.skins.Apply(changes)
	s.morphs.Apply(arbiter.Morphs.In(b))
	for _, entities := range [...][]ecs.Entity{changes.Removed, changes.Entities} {
		for _, e := range entities {
			delete(s.broken, e.Index())
		}
	}
	for _, e := range b.BrokenSkins {
		s.broken[e.Index()] = true
		s.tree.Invalidate(e.Index())
	}
}

func (s *skins) jointsMoved(i uint32) bool {
	skin := s.skins.Of(i)
	return skin != nil && !s.broken[i] && slices.ContainsFunc(skin.Joints, func(joint ecs.Entity) bool { return s.tree.Stale(joint.Index()) })
}

// reach is where a pose can take a mesh's vertices.
type reach struct {
	// joints has the bounds of each one's vertices, up to the last that has any.
	joints []resources.Bounds
	// targets has the longest move of each.
	targets []float64
}

func (*reach) Release(*frame.Builder) {}

// measure gives a mesh its reach, if it can be posed.
func measure(l *resources.MeshLoad) {
	g, r := &l.Upload, &reach{}
	if len(g.Joints)+len(g.Targets) == 0 {
		return
	}
	var owned [][]mgl32.Vec3
	for i, packed := range resources.PackJoints(g) {
		for _, word := range packed {
			if word != 0 {
				own := arrays.At(&owned, word>>16)
				*own = append(*own, g.Positions[i])
			}
		}
	}
	for _, positions := range owned {
		r.joints = append(r.joints, resources.Enclose(positions))
	}
	for _, t := range g.Targets {
		longest := 0.0
		for _, move := range t.Positions {
			longest = max(longest, affine.Widen(move).LenSqr())
		}
		r.targets = append(r.targets, math.Sqrt(longest))
	}
	l.Parts = append(l.Parts, r)
}

// modify gives an entity its pose, and a sphere that holds the posed mesh.
func (s *skins) modify(i uint32, m *rendertree.Modified) error {
	d := s.tree.Drawable(i)
	p, _ := m.Pose.(*pose)
	r, skin, morph := resources.PartOf[*reach](d.Mesh), s.skins.Of(i), s.morphs.Of(cmp.Or(s.morphs.Above(i), i))
	if m.Pose = nil; !m.Visible || r == nil {
		return nil
	}
	if p == nil {
		p = &pose{}
	}
	*p = pose{vectors: p.vectors[:0], joints: p.joints[:0]}
	moved := 0.0
	if morph != nil && len(r.targets) > 0 {
		if moved = p.addMorph(morph.Weights, r); !(moved < spatial.MaxRadius) {
			return errors.New("its morph weights are not finite")
		}
		world := s.tree.World(s.tree.Entity(i))
		m.Pose, m.Radius = p, (d.Bounds.Radius+moved)*world.Stretch()
	}
	switch {
	case skin == nil || len(r.joints) == 0:
		return nil
	case s.broken[i]:
		return errors.New("one of its skin's joints has been destroyed")
	case len(skin.Joints) != len(skin.InverseBinds):
		return skin.Validate()
	case len(skin.Joints) < len(r.joints):
		return fmt.Errorf("its mesh needs %d joints, and its skin has %d", len(r.joints), len(skin.Joints))
	}
	m.Pose, m.Mirrored = p, p.addJoints(s.tree, skin, r, moved+max(float64(d.Material.Displacement), 0))
	if m.Center, m.Radius = p.sphere(); !(m.Center.Len()+m.Radius < spatial.MaxRadius) {
		return errors.New("a joint or an inverse bind of its skin is not finite")
	}
	return nil
}
