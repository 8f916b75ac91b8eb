package mesh

import (
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/internal/affine"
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
	at := &o.at
	if o.fromSites {
		site := o.at.Add(o.sites[o.sites.nearest(affine.Narrow(p.Sub(o.at)))])
		at = &site
	}
	for axis := range offset {
		exact := p[axis] - at[axis]
		offset[axis] = float32(exact)
		if lost := math.Abs(exact - float64(offset[axis])); lost >= noticeable && lost < math.Inf(1) {
			o.lost = max(o.lost, lost)
			o.addSite(p.Sub(o.at))
		}
	}
	return offset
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
