package gltf

import (
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl32"
)

// jointBytes is a pointer and an inverse bind.
const jointBytes = 72

type skinJSON struct {
	Joints              []whole
	InverseBindMatrices *whole
}

// addSkins runs once the scene's nodes exist, since a joint may come after what it moves.
func (l *loader) addSkins() error {
	for i := range l.doc.Nodes {
		n, node := &l.doc.Nodes[i], l.nodes[i]
		if n.Skin == nil || node == nil || len(node.Drawables) == 0 {
			continue
		}
		if err := l.addSkin(node, *n.Skin); err != nil {
			return fmt.Errorf("nodes[%d]: %w", i, err)
		}
		if len(node.Instances) > 0 {
			l.warn(fmt.Sprintf("nodes[%d]: its instances coincide, because a skin places its mesh", i))
		}
	}
	return nil
}

func (l *loader) addSkin(node *model.Node, index whole) (err error) {
	node.Skin, err = l.skins.Get(index, func() (*model.Skin, error) { return follow("skins", l.doc.Skins, index, l.skin) })
	if err != nil {
		return err
	}
	for _, drawable := range node.Drawables {
		if needed := l.jointsNeeded[drawable.Mesh]; needed > len(node.Skin.Joints) {
			return fmt.Errorf("its mesh uses joint %d, out of range for the %d of skins[%d]", needed-1, len(node.Skin.Joints), index)
		}
	}
	return nil
}

func (l *loader) skin(s *skinJSON) (skin *model.Skin, err error) {
	if err := l.geometryBudget.Spend(int64(len(s.Joints)), jointBytes); err != nil {
		return nil, err
	}
	skin = &model.Skin{Joints: make([]*model.Node, len(s.Joints)), InverseBinds: slices.Repeat([]mgl32.Mat4{mgl32.Ident4()}, len(s.Joints))}
	for i, joint := range s.Joints {
		if err := checkIndex("nodes", joint, len(l.nodes)); err != nil {
			return nil, fmt.Errorf("joints: %w", err)
		}
		if skin.Joints[i], err = l.joint(joint); err != nil {
			return nil, err
		}
	}
	if s.InverseBindMatrices == nil {
		return skin, nil
	}
	numbers, err := l.numbers(*s.InverseBindMatrices, "MAT4")
	if err != nil {
		return nil, err
	}
	if len(numbers) < 16*len(s.Joints) {
		return nil, fmt.Errorf("it has %d joints but %d inverseBindMatrices", len(s.Joints), len(numbers)/16)
	}
	for i := range 16 * len(s.Joints) {
		if i%4 < 3 { // the last row can only be the identity's
			skin.InverseBinds[i/16][i%16] = float32(numbers[i])
		}
	}
	return skin, nil
}

// joint returns a node. One that the scene leaves out, as some exporters do with a
// skeleton, is added with its ancestors, as transforms alone.
func (l *loader) joint(index whole) (*model.Node, error) {
	if l.nodes[index] != nil {
		return l.nodes[index], nil
	}
	siblings := &l.roots
	if l.parents[index] != absent {
		parent, err := l.joint(l.parents[index])
		if err != nil {
			return nil, err
		}
		siblings = &parent.Children
	}
	node, err := l.bareNode(index)
	if err != nil {
		return nil, fmt.Errorf("nodes[%d]: %w", index, err)
	}
	*siblings = append(*siblings, node)
	return node, nil
}
