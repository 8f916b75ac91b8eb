package terrain

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/terrain/internal/heightfield"
	"github.com/go-gl/mathgl/mgl64"
)

// Raycast returns the first spot at which a ray meets the ground or the sea from above,
// at the finest level and whatever any camera sees. It waits for the Elevation, and fails
// if that does, or if the ray is not finite or has no direction.
func (t *Terrain) Raycast(ctx context.Context, origin, direction mgl64.Vec3) (spot Spot, hit bool, err error) {
	if !finite(origin) || !finite(direction) || direction.LenSqr() == 0 {
		return spot, false, fmt.Errorf("terrain: the ray from %v along %v is not finite, or has no direction", origin, direction)
	}
	c := t.cast(ctx, extension.Ray{Origin: origin, Direction: direction, Reach: math.Inf(1)})
	if c.failure != nil {
		return spot, false, fmt.Errorf("terrain: %w", c.failure)
	}
	if l := &t.description.Layout; c.hit {
		p := origin.Add(direction.Mul(c.Reach))
		spot = Spot{Point: p, Normal: c.normal, Up: l.Up(p), Height: l.FootOf(p).Height / t.exaggerate}
	}
	return spot, c.hit, nil
}

// rayNode is one cell of a level's mesh, which is a quadrant of a small patch. Rays descend
// these, which cost far less to make than tiles.
type rayNode struct {
	patch    *heightfield.Patch
	quadrant int
	box      heightfield.Box
	// members, in a node with no patch, are those that its box holds.
	members []rayNode
}

func (t *Terrain) appendNodes(nodes []rayNode, p *heightfield.Patch) []rayNode {
	l := &t.description.Layout
	for q := range 4 {
		if r := p.Quadrant(q); l.Holds(r) {
			nodes = append(nodes, rayNode{patch: p, quadrant: q, box: l.BoxOf(r, l.DeepRange(p, q))})
		}
	}
	return nodes
}

func (t *Terrain) cutRoots() (nodes []rayNode) {
	const cells = 2 * heightfield.Stride
	for _, root := range t.roots {
		for y := 0; y < root.Cells; y += cells {
			for x := 0; x < root.Cells; x += cells {
				p := root.Crop(heightfield.Region{Face: root.Face, X: x, Y: y, Cells: cells})
				if t.heights != nil {
					t.heights.Bound(p)
				}
				nodes = t.appendNodes(nodes, p)
			}
		}
	}
	return gather(nodes).members
}

// gather makes a tree of some nodes, so that a ray need not try each of the thousands of the first level.
func gather(nodes []rayNode) rayNode {
	const branches = 4
	bounds := asset.EmptyBounds()
	for i := range nodes {
		var reach mgl64.Vec3
		b := &nodes[i].box
		for n, axis := range b.Axes {
			reach = reach.Add(mgl64.Vec3{math.Abs(axis[0]), math.Abs(axis[1]), math.Abs(axis[2])}.Mul(b.Half[n]))
		}
		bounds.Extend(b.Middle.Sub(reach))
		bounds.Extend(b.Middle.Add(reach))
	}
	size := bounds.Size()
	group := rayNode{box: heightfield.Box{Middle: bounds.Center(), Half: size.Mul(0.501), Axes: [3]mgl64.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}}
	if len(nodes) <= branches {
		group.members = nodes
		return group
	}
	longest := max(slices.Index(size[:], slices.Max(size[:])), 0)
	slices.SortFunc(nodes, func(a, b rayNode) int { return cmp.Compare(a.box.Middle[longest], b.box.Middle[longest]) })
	for part := range slices.Chunk(nodes, (len(nodes)+branches-1)/branches) {
		group.members = append(group.members, gather(part))
	}
	return group
}

// casting is a ray on its way. Its Reach falls to each hit.
type casting struct {
	extension.Ray
	terrain *Terrain
	hit     bool
	normal  mgl64.Vec3
	// failure is why some ground was taken at a coarser level.
	failure error
}

func (t *Terrain) cast(ctx context.Context, ray extension.Ray) casting {
	c := casting{Ray: ray, terrain: t}
	c.search(ctx, t.rootNodes())
	return c
}

func (c *casting) search(ctx context.Context, nodes []rayNode) {
	type entry struct {
		node *rayNode
		at   float64
	}
	entered := make([]entry, 0, 4)
	for i := range nodes {
		if at, ok := nodes[i].box.Enter(c.Origin, c.Direction, c.Reach); ok {
			entered = append(entered, entry{&nodes[i], at})
		}
	}
	slices.SortFunc(entered, func(a, b entry) int { return cmp.Compare(a.at, b.at) })
	for _, e := range entered {
		if e.at <= c.Reach {
			c.descend(ctx, e.node)
		}
	}
}

func (c *casting) descend(ctx context.Context, n *rayNode) {
	if n.patch == nil {
		c.search(ctx, n.members)
		return
	}
	t, l, cell := c.terrain, &c.terrain.description.Layout, n.patch.Quadrant(n.quadrant)
	var finer *heightfield.Patch
	switch {
	case cell.Level < l.Sampled:
		if c.failure != nil {
			ctx = cancelled // One failure is enough to wait for.
		}
		var err error
		finer, err = t.sample(ctx, cell.Finer())
		c.failure = cmp.Or(c.failure, err)
	case cell.Level < l.Finest:
		finer = l.Refine(n.patch, cell.Finer())
	}
	if finer != nil {
		c.search(ctx, t.appendNodes(make([]rayNode, 0, 4), finer))
		return
	}
	corners := l.Corners(n.patch, cell)
	for _, triangle := range heightfield.Triangles {
		c.try(corners[triangle[0]], corners[triangle[1]], corners[triangle[2]])
	}
}

// try takes a triangle if the ray meets its front within reach.
func (c *casting) try(first, second, third mgl64.Vec3) {
	u, v := second.Sub(first), third.Sub(first)
	normal := u.Cross(v)
	facing := -normal.Dot(c.Direction)
	if facing <= 0 {
		return
	}
	at := c.Origin.Sub(first).Dot(normal) / facing
	within := c.Origin.Sub(first).Add(c.Direction.Mul(at))
	alongU, alongV := within.Cross(v).Dot(normal)/normal.LenSqr(), u.Cross(within).Dot(normal)/normal.LenSqr()
	// Rounding must not let a ray slip between two triangles.
	const slack = 1e-6
	if at >= 0 && at <= c.Reach && min(alongU, alongV, 1-alongU-alongV) >= -slack {
		c.hit, c.Reach, c.normal = true, at, normal.Normalize()
	}
}
