package sensor

import (
	"cmp"
	"context"
	"errors"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/parallel"
	"github.com/go-gl/mathgl/mgl32"
)

// develop makes pictures of what a frame sensed, in one piece or in a poster's tiles or a wall's screens.
func (s *Sensor) develop(c *arbiter.Capture) (*Pictures, error) {
	if c.Failure != "" {
		return nil, errors.New(c.Failure)
	}
	p := &Pictures{Width: c.Whole.X, Height: c.Whole.Y, Color: c.Image}
	// Where two screens share pixels, the first is seen.
	for i := range slices.Backward(c.Sensed) {
		piece := &c.Sensed[i]
		paste(p, &p.Depth, arrays.Cast[float32](piece.Planes[arbiter.DepthPlane]), piece.Rect)
		paste(p, &p.Normals, unfold(arrays.Cast[uint32](piece.Planes[arbiter.NormalPlane])), piece.Rect)
		slots := arrays.Cast[uint32](piece.Planes[arbiter.SlotPlane])
		p.Objects = s.identify(p.Objects, slots, piece)
		paste(p, &p.IDs, slots, piece.Rect)
		p.addViews(piece.Views)
	}
	if s.ids.exhausted {
		return nil, errors.New("sensor: the scene has more instances and particles than there are 32-bit ids")
	}
	slices.SortFunc(p.Objects, func(a, b Object) int { return cmp.Compare(a.ID, b.ID) })
	p.Objects = slices.CompactFunc(p.Objects, func(a, b Object) bool { return a.ID == b.ID })
	return p, nil
}

// addViews puts each that is new before those that lie over it, since a piece lists only its own.
func (p *Pictures) addViews(views []arbiter.SensedView) {
	before := len(p.Views)
	for _, v := range slices.Backward(views) {
		if i := slices.Index(p.Views, View(v)); i >= 0 {
			before = min(before, i)
		} else {
			p.Views = slices.Insert(p.Views, before, View(v))
		}
	}
}

// paste keeps the memory of a piece that is the whole.
func paste[T any](p *Pictures, whole *[]T, piece []T, at image.Rectangle) {
	switch {
	case len(piece) == 0:
		return
	case len(piece) == p.Width*p.Height:
		*whole = piece
		return
	case *whole == nil:
		*whole = make([]T, p.Width*p.Height)
	}
	for y := range at.Dy() {
		copy((*whole)[(at.Min.Y+y)*p.Width+at.Min.X:], piece[y*at.Dx():][:at.Dx()])
	}
}

// unfold decodes normals from their places on an octahedron.
func unfold(words []uint32) []mgl32.Vec3 {
	const middle, steps, grain = 32768, 32767, 1 << 17
	normals := arrays.Resized[mgl32.Vec3](nil, len(words))
	_ = parallel.Runs(context.Background(), len(words), grain, func(lo, hi int) error { // It cannot fail.
		// The last normal is three variables, since copying an array that was just filled stalls the CPU.
		var last uint32
		var nx, ny, nz float32
		for i, word := range words[lo:hi] {
			if word == 0 {
				continue
			}
			if word != last {
				x, y := int32(word&0xffff)-middle, int32(word>>16)-middle
				z := steps - max(x, -x) - max(y, -y)
				if z < 0 {
					x, y = x+z*(x>>31|1), y+z*(y>>31|1)
				}
				scale := 1 / float32(math.Sqrt(float64(float32(x*x+y*y+z*z))))
				last, nx, ny, nz = word, float32(x)*scale, float32(y)*scale, float32(z)*scale
			}
			n := &normals[lo+i]
			n[0], n[1], n[2] = nx, ny, nz
		}
		return nil
	})
	return normals
}

// identify replaces a piece's slots with ids, and appends their objects.
func (s *Sensor) identify(objects []Object, slots []uint32, piece *arbiter.Sensed) []Object {
	if len(slots) == 0 {
		return objects
	}
	most := uint32(0)
	for _, o := range piece.Objects {
		most = max(most, o.Slot+1)
	}
	// Ids is indexed as the plane is. It first marks what is seen.
	ids := make([]uint32, most+1)
	for i, slot := range slots {
		if slot > most {
			slots[i] = 0
		} else {
			ids[slot] = 1
		}
	}
	ids[0] = 0
	s.ids.enrol(piece.Groups)
	paths, named := make([]string, len(piece.Nodes)), make([]uint32, len(ids))
	for _, o := range piece.Objects {
		if node := &piece.Nodes[o.Node]; ids[o.Slot+1] != 0 && named[o.Slot+1] == 0 {
			named[o.Slot+1] = s.ids.of(node.Entity, o.Instance)
			objects = append(objects, Object{named[o.Slot+1], node.Entity, max(o.Instance, 0), node.Name, pathOf(int(o.Node), piece.Nodes, paths)})
		}
	}
	for i, slot := range slots {
		slots[i] = named[slot]
	}
	return objects
}

// longestPath is in bytes. Beyond it a path loses its start, or a chain's would take memory by the square of its length.
const longestPath = 1024

// pathOf remembers its answers in known.
func pathOf(i int, nodes []arbiter.SensedNode, known []string) string {
	if i < 0 {
		return ""
	}
	if node := &nodes[i]; known[i] == "" {
		above := pathOf(node.Parent, nodes, known)
		if len(above) > longestPath {
			above = "…" + strings.ToValidUTF8(above[len(above)-longestPath:], "")
		}
		if known[i] = above + "/" + node.Name; node.Name == "" {
			known[i] += "#" + strconv.Itoa(int(node.Entity.Index()))
		}
	}
	return known[i]
}
