package ply

import (
	"fmt"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/model/internal/mesh"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// splats is what a file of Gaussian splats needs beside its vertices.
type splats struct {
	// areSplats says that the vertices' alpha is a splat's opacity.
	areSplats bool
	chunks    []chunk
	// faint counts the splats that are left out.
	faint int
}

// splatColors returns a function that appends the colours of a record's run, or nil if these are not splats.
// They are what the spherical harmonics give on average, with no regard to direction.
func splatColors(e *element) func([]asset.Color, *record) []asset.Color {
	const firstHarmonic = 0.5 / math.SqrtPi
	channels, logit := e.findAll("f_dc_0 f_dc_1 f_dc_2"), e.find(false, "opacity")
	if channels == nil {
		return nil
	}
	channel := func(v float64) float32 { return float32(0.5 + firstHarmonic*v) }
	return func(to []asset.Color, r *record) []asset.Color {
		red, green, blue := r.columns(channels)
		for values := r.run; len(values) > 0; values = values[len(r.values):] {
			c := asset.RGB(channel(values[red]), channel(values[green]), channel(values[blue]))
			if logit != absent {
				c.A = float32(1 / (1 + math.Exp(-values[r.starts[logit]])))
			}
			to = append(to, c)
		}
		return to
	}
}

// chunkSplats is how many share a chunk, in PlayCanvas's compressed files.
const chunkSplats = 256

// chunk is the ranges over which its splats' packed numbers run.
type chunk struct{ position, color asset.Bounds }

func (s *splats) chunkTaker(e *element) func(*record) error {
	position, color := e.findAll("min_x min_y min_z max_x max_y max_z"), e.findAll("min_r min_g min_b max_r max_g max_b")
	if position == nil {
		return nil
	}
	return func(r *record) error {
		bounds := func(properties []int) (b asset.Bounds) {
			for i := range 3 {
				b.Min[i], b.Max[i] = r.value(properties[i]), r.value(properties[3+i])
			}
			return b
		}
		c := chunk{bounds(position), asset.Bounds{Max: mgl64.Vec3{1, 1, 1}}}
		if color != nil { // which older files lack
			c.color = bounds(color)
		}
		s.chunks = append(s.chunks, c)
		return nil
	}
}

// packedTaker reads the vertices of a compressed file, from the properties of their positions and colours.
func (v *vertices) packedTaker(e *element, position, color int) func(*record) error {
	g := &v.geometry
	v.areSplats, g.Colors = true, roomIf[asset.Color](true, e.count)
	return func(r *record) error {
		if need := (e.count + chunkSplats - 1) / chunkSplats; len(v.chunks) != need {
			return fmt.Errorf("%d compressed splats need %d chunk records before them, and there are %d", e.count, need, len(v.chunks))
		}
		for values := r.run; len(values) > 0; values = values[len(r.values):] {
			in, p, c := &v.chunks[len(g.Colors)/chunkSplats], uint32(int64(values[r.starts[position]])), uint32(int64(values[r.starts[color]]))
			v.fresh = append(v.fresh, within(&in.position, fraction(p>>21, 11), fraction(p>>11, 10), fraction(p, 11)))
			rgb := within(&in.color, fraction(c>>24, 8), fraction(c>>16, 8), fraction(c>>8, 8))
			g.Colors = append(g.Colors, asset.Color{R: float32(rgb[0]), G: float32(rgb[1]), B: float32(rgb[2]), A: float32(fraction(c, 8))})
		}
		return nil
	}
}

// fraction reads a word's lowest bits as a number from 0 to 1.
func fraction(word uint32, bits int) float64 {
	return float64(word&(1<<bits-1)) / float64(int(1)<<bits-1)
}

func within(b *asset.Bounds, x, y, z float64) mgl64.Vec3 {
	return mgl64.Vec3{b.Min[0] + x*(b.Max[0]-b.Min[0]), b.Min[1] + y*(b.Max[1]-b.Min[1]), b.Min[2] + z*(b.Max[2]-b.Min[2])}
}

// unseen returns the vertices that a cloud leaves out, in rising order: those that are lost,
// and the splats that are so faint beside the strongest that as solid points they would be fog.
func (v *vertices) unseen() []int {
	const faintShare = 0.1
	if !v.areSplats {
		return v.lost
	}
	var unseen []int
	_, strongest := mesh.AlphaRange(v.geometry.Colors)
	lost := v.lost
	for i, c := range v.geometry.Colors {
		switch {
		case len(lost) > 0 && lost[0] == i:
			unseen, lost = append(unseen, i), lost[1:]
		case c.A < faintShare*strongest:
			unseen = append(unseen, i)
			v.faint++
		}
	}
	return unseen
}

// splatPieces parts the strays from the subject. A capture has splats far out, for the sky and the
// background, and a picture that held them all would show the subject as a speck.
func splatPieces(g asset.Geometry) []piece {
	middle, reach := core(g.Positions)
	const strayBeyond = 3
	var strays []int
	far := asset.Geometry{Topology: asset.Points}
	for i, p := range g.Positions {
		if reach > 0 && affine.Widen(p).Sub(middle).Len() > strayBeyond*reach {
			strays, far.Positions = append(strays, i), append(far.Positions, p)
			far.Colors = append(far.Colors, g.Colors[i])
		}
	}
	if strays == nil {
		return cloudPieces(g)
	}
	return append(cloudPieces(mesh.PointsWithout(g, strays)), piece{Geometry: far, noise: true})
}

// core returns the median of some points, and the distance from it within which nineteen in twenty lie.
func core(points []mgl32.Vec3) (middle mgl64.Vec3, reach float64) {
	const samples = 4096
	ranked := func(share float64, measure func(mgl64.Vec3) float64) float64 {
		var values []float64
		for i := 0; i < len(points); i += len(points)/samples + 1 {
			values = append(values, measure(affine.Widen(points[i])))
		}
		slices.Sort(values)
		return values[int(share*float64(len(values)))]
	}
	for axis := range middle {
		middle[axis] = ranked(0.5, func(p mgl64.Vec3) float64 { return p[axis] })
	}
	return middle, ranked(0.95, func(p mgl64.Vec3) float64 { return p.Sub(middle).Len() })
}

func (s *splats) splatWarning() string {
	text := "its Gaussian splats are drawn as points in their colours, and are not splatted"
	if s.faint > 0 {
		text += fmt.Sprintf("; those that are nearly invisible are left out: %d of them", s.faint)
	}
	return text
}
