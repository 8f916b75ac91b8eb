package mesh

import (
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// maxSites bounds the origins of one model. With more, it is one wide thing rather than a few parts.
const maxSites = 64

// sites are the places of a model's distant parts, as offsets from its origin. The first is zero.
type sites []mgl64.Vec3

func (s sites) nearest(offset mgl32.Vec3) (site int) {
	p := affine.Widen(offset)
	for i := range s {
		if p.Sub(s[i]).LenSqr() < p.Sub(s[site]).LenSqr() {
			site = i
		}
	}
	return site
}

// WithOrigins returns the model that read makes, with its positions kept from an origin. If parts
// that nothing joins lie too far apart for one, it reads again, and gives each a node with its own.
func WithOrigins(read func(*Origin) (*model.Model, error)) (*model.Model, error) {
	var one Origin
	rough, err := read(&one)
	if err != nil || len(one.sites) < 2 || len(one.sites) > maxSites {
		return rough, err
	}
	homes, apart := one.sites.assign(rough)
	if !apart {
		return rough, nil
	}
	fine, err := read(&Origin{at: one.at, chosen: true, sites: one.sites, fromSites: true})
	if err != nil {
		return nil, err
	}
	for _, node := range slices.Collect(fine.Nodes()) {
		drawables := node.Drawables
		node.Drawables = nil
		for _, d := range drawables {
			g, _ := d.Mesh.Geometry()
			if len(homes) == 0 || len(homes[0]) != len(g.Positions) { // The file has changed.
				return rough, nil
			}
			if err := one.sites.attach(node, g, homes[0], d.Material); err != nil {
				return nil, err
			}
			homes = homes[1:]
		}
	}
	return fine, nil
}

// assign returns the site of each vertex of each drawable, unless a primitive joins two sites.
func (s sites) assign(m *model.Model) (homes [][]uint8, apart bool) {
	for node := range m.Nodes() {
		for _, d := range node.Drawables {
			g, _ := d.Mesh.Geometry()
			home := make([]uint8, len(g.Positions))
			for i, p := range g.Positions {
				home[i] = uint8(s.nearest(p))
			}
			size := map[asset.Topology]int{asset.Points: 1, asset.Lines: 2, asset.Triangles: 3}[g.Topology]
			corners := home
			if g.Indices != nil {
				corners = make([]uint8, len(g.Indices))
				for i, vertex := range g.Indices {
					corners[i] = home[vertex]
				}
			}
			for primitive := range slices.Chunk(corners, size) {
				if slices.Min(primitive) != slices.Max(primitive) {
					return nil, false
				}
			}
			homes = append(homes, home)
		}
	}
	return homes, true
}

// attach gives a node the part of a geometry that is at the origin, and a child for each other site's.
func (s sites) attach(node *model.Node, g asset.Geometry, home []uint8, material *asset.Material) error {
	parts, renumbered := make([]asset.Geometry, len(s)), make([]uint32, len(home))
	for i, site := range home {
		part := &parts[site]
		renumbered[i] = uint32(len(part.Positions))
		part.Positions, part.Normals = append(part.Positions, g.Positions[i]), appendAt(part.Normals, g.Normals, i)
		part.UVs[0], part.Colors = appendAt(part.UVs[0], g.UVs[0], i), appendAt(part.Colors, g.Colors, i)
	}
	for _, vertex := range g.Indices {
		parts[home[vertex]].Indices = append(parts[home[vertex]].Indices, renumbered[vertex])
	}
	for site, part := range parts {
		if part.Topology = g.Topology; part.Positions == nil || g.Indices != nil && part.Indices == nil {
			continue
		}
		drawable, err := Drawable(part, material)
		if err != nil {
			return err
		}
		holder := node
		if site > 0 {
			holder = &model.Node{Transform: new(components.At(s[site].Elem()))}
			node.Children = append(node.Children, holder)
		}
		holder.Drawables = append(holder.Drawables, drawable)
	}
	return nil
}

func appendAt[T any](to, from []T, i int) []T {
	if len(from) == 0 {
		return nil
	}
	return append(to, from[i])
}
