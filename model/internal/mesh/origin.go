package mesh

import (
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Origin is the point from which a file's positions are kept, so that float32
// holds their millimetres. The zero value is yet to be chosen.
type Origin struct {
	at     mgl64.Vec3
	chosen bool
	// lost is the most that rounding has moved a coordinate, if that is noticeable.
	lost float64
	// sites are gathered as positions are rounded, unless fromSites says to keep positions from them.
	sites     sites
	fromSites bool
}

// noticeable is the least rounding that matters, in the file's units.
const noticeable = 0.01

// Choose takes the origin from the first positions that it is given. On each axis
// that is their median, if they are gathered far from zero. So stray vertices do
// not move it, and an ordinary model has none.
func (o *Origin) Choose(positions []mgl64.Vec3) {
	const far, samples = 4096, 256
	if o.chosen {
		return
	}
	positions = slices.DeleteFunc(slices.Clone(positions), func(p mgl64.Vec3) bool { return !Finite(p) })
	if o.chosen = len(positions) > 0; !o.chosen {
		return
	}
	for axis := range o.at {
		var values []float64
		for i := 0; i < len(positions); i += len(positions)/samples + 1 {
			values = append(values, positions[i][axis])
		}
		slices.Sort(values)
		quarter := (len(values) + 1) / 4
		median, spread := values[len(values)/2], values[len(values)-1-quarter]-values[quarter]
		if math.Abs(median) > max(far, 4*spread) {
			o.at[axis] = math.Round(median)
		}
	}
}

// Offset returns a position as seen from the origin.
func (o *Origin) Offset(p mgl64.Vec3) (offset mgl32.Vec3) {
	o.setOffset(&offset, &p)
	return offset
}

// AppendOffsets appends those of many positions.
func (o *Origin) AppendOffsets(to []mgl32.Vec3, positions []mgl64.Vec3) []mgl32.Vec3 {
	for i := range positions {
		to = append(to, mgl32.Vec3{})
		o.setOffset(&to[len(to)-1], &positions[i])
	}
	return to
}

func (o *Origin) setOffset(offset *mgl32.Vec3, p *mgl64.Vec3) {
	at := &o.at
	if o.fromSites {
		site := o.at.Add(o.sites[o.sites.nearest(affine.Narrow(p.Sub(o.at)))])
		at = &site
	}
	for axis := range offset {
		exact := p[axis] - at[axis]
		offset[axis] = float32(exact)
		if lost := math.Abs(exact - float64(float32(exact))); lost >= noticeable && lost < math.Inf(1) {
			o.lost = max(o.lost, lost)
			o.addSite(p.Sub(o.at))
		}
	}
}

// rounding returns the most that float32 moves a finite coordinate.
func rounding(p mgl64.Vec3) (most float64) {
	for _, exact := range p {
		if lost := math.Abs(exact - float64(float32(exact))); lost > most && lost < math.Inf(1) {
			most = lost
		}
	}
	return most
}

// addSite adds one at an offset, unless another is near enough to serve.
func (o *Origin) addSite(offset mgl64.Vec3) {
	if o.fromSites || len(o.sites) > maxSites {
		return
	}
	if o.sites == nil {
		o.sites = sites{{}}
	}
	if Finite(offset) && rounding(offset.Sub(o.sites[o.sites.nearest(affine.Narrow(offset))])) >= noticeable {
		o.sites = append(o.sites, mgl64.Vec3{math.Round(offset.X()), math.Round(offset.Y()), math.Round(offset.Z())})
	}
}

// Warnings tell of positions so far apart that one origin could not serve them all.
func (o *Origin) Warnings() []string {
	if o.lost == 0 {
		return nil
	}
	return []string{fmt.Sprintf("its vertices lie so far apart that float32 rounds some by up to %.2g", o.lost)}
}

// Transform returns what puts offsets back in place, which is nil for no origin.
func (o *Origin) Transform() *components.Transform {
	if o.at == (mgl64.Vec3{}) {
		return nil
	}
	return new(components.At(o.at.Elem()))
}

// Finite reports whether a position, and its offset from any other, fits float32.
func Finite(p mgl64.Vec3) bool {
	return math.Abs(p[0])+math.Abs(p[1])+math.Abs(p[2]) <= math.MaxFloat32/2
}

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
			holder = &model.Node{Transform: new(components.At(s[site].Elem())), Noise: node.Noise}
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
