package gltf

import (
	"fmt"
	"slices"

	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/lookup"
	"github.com/diorama3d/diorama/model"
)

// scene builds the trees of a scene: the one with this name or index, or the default one.
func (l *loader) scene(choice string) (err error) {
	if l.parents, err = findParents(l.doc.Nodes); err != nil {
		return err
	}
	if err := checkAncestry(l.parents); err != nil {
		return err
	}
	roots, err := l.sceneRoots(choice)
	if err != nil {
		return err
	}
	if len(roots) == 0 {
		l.warn("the scene has no nodes: there is nothing to draw")
	}
	if err := l.decodeDraco(roots); err != nil {
		return err
	}
	l.nodes = make([]*model.Node, len(l.doc.Nodes))
	if l.roots, err = l.trees(roots, affine.Identity()); err != nil {
		return err
	}
	if err := l.addSkins(); err != nil {
		return err
	}
	if err := l.rejoin(roots); err != nil {
		return err
	}
	l.unstand()
	return nil
}

// rejoin puts a scene's roots back under their parents, where a skin has brought in the tree
// that they are from: its joints fit together only in that tree.
func (l *loader) rejoin(roots []whole) error {
	moved := map[*model.Node]bool{}
	for _, root := range roots {
		top := root
		for l.parents[top] != absent {
			top = l.parents[top]
		}
		if top == root || l.nodes[top] == nil {
			continue
		}
		parent, err := l.joint(l.parents[root])
		if err != nil {
			return err
		}
		parent.Children, moved[l.nodes[root]] = append(parent.Children, l.nodes[root]), true
	}
	l.roots = slices.DeleteFunc(l.roots, func(node *model.Node) bool { return moved[node] })
	return nil
}

// findParents returns each node's parent, or absent.
func findParents(nodes []nodeJSON) ([]whole, error) {
	parents := slices.Repeat([]whole{absent}, len(nodes))
	for i := range nodes {
		for _, child := range nodes[i].Children {
			if err := checkIndex("nodes", child, len(nodes)); err != nil {
				return nil, fmt.Errorf("nodes[%d].children: %w", i, err)
			}
			if parents[child] != absent {
				return nil, fmt.Errorf("nodes[%d] has two parents, nodes[%d] and nodes[%d]", child, parents[child], i)
			}
			parents[child] = whole(i)
		}
	}
	return parents, nil
}

// checkAncestry refuses cycles and trees that are too deep, visiting each node once.
func checkAncestry(parents []whole) error {
	const climbing = -1
	depths := make([]int, len(parents)) // zero until known
	var path []whole
	for start := range parents {
		path = path[:0]
		node := whole(start)
		for ; node != absent && depths[node] == 0; node = parents[node] {
			depths[node] = climbing
			path = append(path, node)
		}
		depth := 0
		if node != absent {
			depth = depths[node]
		}
		if depth == climbing {
			return fmt.Errorf("nodes[%d] is its own ancestor: the nodes form a cycle", node)
		}
		if depth+len(path) > maxNodeDepth {
			return fmt.Errorf("nodes[%d] is nested deeper than the limit of %d", start, maxNodeDepth)
		}
		for i, below := range path {
			depths[below] = depth + len(path) - i
		}
	}
	return nil
}

func (d *document) sceneNames() (names []string) {
	for _, s := range d.Scenes {
		names = append(names, s.Name)
	}
	return names
}

func (l *loader) sceneRoots(choice string) ([]whole, error) {
	index := valueOr(l.doc.Scene, 0)
	if choice != "" {
		i, err := lookup.NameOrIndex("scene", "the file", l.doc.sceneNames(), choice)
		if err != nil {
			return nil, err
		}
		index = whole(i)
	}
	if l.doc.Scene != nil || len(l.doc.Scenes) > 0 {
		return follow("scenes", l.doc.Scenes, index, func(s *sceneJSON) ([]whole, error) {
			return s.Nodes, checkRoots(s.Nodes, l.parents)
		})
	}
	var roots []whole
	for i, parent := range l.parents {
		if parent == absent {
			roots = append(roots, whole(i))
		}
	}
	return roots, nil
}

// checkRoots lets a root have a parent that the scene leaves out, as exporters for Unity write.
func checkRoots(roots, parents []whole) error {
	listed := make([]bool, len(parents))
	for _, root := range roots {
		if err := checkIndex("nodes", root, len(parents)); err != nil {
			return err
		}
		if listed[root] {
			return fmt.Errorf("nodes[%d] is listed twice", root)
		}
		listed[root] = true
	}
	for _, root := range roots {
		for above := parents[root]; above != absent; above = parents[above] {
			if listed[above] {
				return fmt.Errorf("nodes[%d] has two parents, the scene and nodes[%d]", root, parents[root])
			}
		}
	}
	return nil
}

// trees builds these nodes and their descendants, whose indices are known to be good.
func (l *loader) trees(indices []whole, parent affine.Matrix) ([]*model.Node, error) {
	var built []*model.Node
	for _, index := range indices {
		node, err := l.node(index)
		if err != nil {
			return nil, fmt.Errorf("nodes[%d]: %w", index, err)
		}
		world := parent
		if t := node.Transform; t != nil {
			world.ComposeUnder(&parent, &t.Position, &t.Rotation, &t.Scale)
		}
		if !world.Finite() {
			return nil, fmt.Errorf("nodes[%d]: its transform, with its ancestors', is too large to be finite", index)
		}
		if node.Children, err = l.trees(l.doc.Nodes[index].Children, world); err != nil {
			return nil, err
		}
		built = append(built, node)
	}
	return built, nil
}
