// Package wall describes the screens of a display wall or a CAVE, and which machine draws each.
//
//   - From a TOML file: [Load], or [Parse].
//   - Equal windows, to try a program on: [Grid].
//   - In code: fill in a [Wall], and call [Wall.Validate].
//
// The room is right-handed with Y up, in metres, and its viewer faces −Z.
package wall

import (
	"fmt"
	"image"
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"
)

// DefaultName is that of a wall that is given none.
const DefaultName = "wall"

// Wall is a set of screens that show one picture.
type Wall struct {
	// Name tells it from other walls on one NATS server. Empty means DefaultName.
	Name    string
	Screens []Screen
	// Viewer is nil for a flat wall whose picture is as the scene's camera frames it.
	Viewer *Viewer
	// Deadline is how long a frame waits for the rest of the nodes once half are ready.
	// Zero means 100 ms.
	Deadline time.Duration
}

// Viewer makes each screen a window on the scene, with an off-axis projection that takes
// the place of the camera's lens.
type Viewer struct {
	// Position is the point of the room at which the scene's camera stands.
	Position mgl64.Vec3
	// Head is the Name of an entity whose own Transform is the head's place in the room.
	// While there is none, the head is at Position.
	Head string
	// EyeSeparation is for stereo. Zero means 0.064.
	EyeSeparation float64
}

// Screen is one monitor or projection.
type Screen struct {
	// Name is unique in the wall, and Node names the process that draws it.
	Name, Node string
	// These are corners of the lit area, as its viewer sees them.
	LowerLeft, LowerRight, UpperLeft mgl64.Vec3
	// Pixels is its resolution.
	Pixels image.Point
	Eye    Eye
	// Monitor and GPU are each part of a name, or a number from 0. Empty means the first
	// monitor, and the fastest GPU.
	Monitor, GPU string
	// Position, if not nil, is that of a window of Pixels on the monitor. Nil fills the monitor.
	Position *image.Point
}

// Eye says whose view a screen shows.
type Eye uint8

// The choices of eye. All but Mono need a [Viewer].
const (
	Mono Eye = iota
	Left
	Right
	// SideBySide squeezes the left eye's picture into the left half, and TopBottom into the top.
	SideBySide
	TopBottom
)

var eyeNames = []string{"mono", "left", "right", "side-by-side", "top-bottom"}

// String returns the word for it in a wall file.
func (e Eye) String() string {
	if int(e) < len(eyeNames) {
		return eyeNames[e]
	}
	return fmt.Sprintf("eye %d", uint8(e))
}

// Nodes returns the names of the nodes, in the order of their first screens.
func (w *Wall) Nodes() (names []string) {
	for _, s := range w.Screens {
		if !slices.Contains(names, s.Node) {
			names = append(names, s.Node)
		}
	}
	return names
}

// Grid returns a flat wall with no bezels and this many pixels in all, whose screens are
// windows side by side on one monitor. Each has a node of its own name: r1c1 is the top left.
func Grid(columns, rows, width, height int) (*Wall, error) {
	if err := checkGrid(columns, rows); err != nil {
		return nil, err
	}
	if width < columns || height < rows {
		return nil, fmt.Errorf("%d×%d pixels are too few for %d×%d screens", width, height, columns, rows)
	}
	// They share one machine, and so take turns.
	w := &Wall{Deadline: time.Second}
	for row := range rows {
		for column := range columns {
			r := image.Rect(column*width/columns, row*height/rows, (column+1)*width/columns, (row+1)*height/rows)
			s := flatScreen(row, column, mgl64.Vec2{float64(r.Min.X), -float64(r.Max.Y)}.Mul(1e-3), mgl64.Vec2{float64(r.Dx()), float64(r.Dy())}.Mul(1e-3))
			s.Pixels, s.Position = r.Size(), &r.Min
			w.Screens = append(w.Screens, s)
		}
	}
	if err := w.Validate(); err != nil {
		return nil, err
	}
	return w, nil
}

func checkGrid(columns, rows int) error {
	if min(columns, rows) < 1 || max(columns, rows) > maxScreens || columns*rows > maxScreens {
		return fmt.Errorf("a grid of %d×%d must have from 1 to %d screens", columns, rows, maxScreens)
	}
	return nil
}

func flatScreen(row, column int, lowerLeft, size mgl64.Vec2) Screen {
	name, corner := fmt.Sprintf("r%dc%d", row+1, column+1), lowerLeft.Vec3(0)
	return Screen{Name: name, Node: name, LowerLeft: corner, LowerRight: corner.Add(mgl64.Vec3{size[0], 0, 0}), UpperLeft: corner.Add(mgl64.Vec3{0, size[1], 0})}
}

func (s *Screen) across() mgl64.Vec3 { return s.LowerRight.Sub(s.LowerLeft) }

func (s *Screen) down() mgl64.Vec3 { return s.LowerLeft.Sub(s.UpperLeft) }

// normal points to the viewer's side.
func (s *Screen) normal() mgl64.Vec3 { return s.down().Cross(s.across()).Normalize() }

func (s *Screen) size() mgl64.Vec2 { return mgl64.Vec2{s.across().Len(), s.down().Len()} }

// Size returns that of the wall's picture, bezels and all, at the density of its finest
// screen. The wall must be valid.
func (w *Wall) Size() image.Point {
	_, extent := w.unfold()
	var density mgl64.Vec2
	for i := range w.Screens {
		s := &w.Screens[i]
		density = mgl64.Vec2{max(density[0], float64(s.Pixels.X)/s.size()[0]), max(density[1], float64(s.Pixels.Y)/s.size()[1])}
	}
	return image.Pt(round(extent[0]*density[0]), round(extent[1]*density[1]))
}

// Layout returns each screen's part of a picture of this size. Screens that are not in one
// plane lie as they would if unfolded. The wall must be valid.
func (w *Wall) Layout(size image.Point) []image.Rectangle {
	corners, extent := w.unfold()
	pixel := func(p mgl64.Vec2) image.Point {
		return image.Pt(round(p[0]/extent[0]*float64(size.X)), round(p[1]/extent[1]*float64(size.Y)))
	}
	parts, native := make([]image.Rectangle, len(corners)), size == w.Size()
	for i, corner := range corners {
		s := &w.Screens[i]
		r := image.Rectangle{pixel(corner), pixel(corner.Add(s.size()))}
		// Rounding must not cost a screen its pixel for pixel picture.
		if off := r.Size().Sub(s.Pixels); native && max(off.X, -off.X, off.Y, -off.Y) == 1 {
			r.Min = image.Pt(min(r.Min.X, size.X-s.Pixels.X), min(r.Min.Y, size.Y-s.Pixels.Y))
			r.Max = r.Min.Add(s.Pixels)
		}
		parts[i] = r.Intersect(image.Rectangle{Max: size})
	}
	return parts
}

// round takes halves up even when arithmetic has left them a little short, so that two
// screens agree on the edge that they share.
func round(v float64) int { return int(math.Floor(min(v, math.MaxInt32) + 0.5 + 1e-6)) }

// unfold returns each screen's top left corner on a plane whose Y is down, and the extent
// of them all. From the screen that most faces the viewer, it adds the nearest again and again.
func (w *Wall) unfold() (corners []mgl64.Vec2, extent mgl64.Vec2) {
	gaps, placed, next := make([]float64, len(w.Screens)), make([]bool, len(w.Screens)), 0
	for i := range w.Screens {
		if gaps[i] = math.Inf(1); w.Screens[i].normal().Z() > w.Screens[next].normal().Z()+slack {
			next = i
		}
	}
	corners = make([]mgl64.Vec2, len(w.Screens))
	var least mgl64.Vec2
	for next >= 0 {
		from, at := &w.Screens[next], corners[next]
		far := at.Add(from.size())
		least, extent = mgl64.Vec2{min(least[0], at[0]), min(least[1], at[1])}, mgl64.Vec2{max(extent[0], far[0]), max(extent[1], far[1])}
		placed[next], next = true, -1
		for i := range w.Screens {
			if placed[i] {
				continue
			}
			if offset, gap := beside(from, &w.Screens[i]); gap < gaps[i]-1e-6 {
				corners[i], gaps[i] = at.Add(offset), gap
			}
			if next < 0 || gaps[i] < gaps[next] {
				next = i
			}
		}
	}
	for i := range corners {
		corners[i] = corners[i].Sub(least)
	}
	return corners, extent.Sub(least)
}

// beside returns where b's corner goes from a's, and how far apart the edges that face are.
func beside(a, b *Screen) (offset mgl64.Vec2, gap float64) {
	if apart := b.UpperLeft.Sub(a.UpperLeft); flush(a, b) {
		return mgl64.Vec2{apart.Dot(a.across().Normalize()), apart.Dot(a.down().Normalize())}, 0
	}
	gap = math.Inf(1)
	for _, way := range [...]mgl64.Vec2{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
		inRoomA, flatA := a.edge(way)
		inRoomB, flatB := b.edge(way.Mul(-1))
		if apart := inRoomB.Sub(inRoomA).Len(); apart < gap {
			offset, gap = flatA.Add(way.Mul(apart)).Sub(flatB), apart
		}
	}
	return offset, gap
}

// edge returns the middle of the edge that lies one way, in the room and from the screen's own corner.
func (s *Screen) edge(way mgl64.Vec2) (inRoom mgl64.Vec3, flat mgl64.Vec2) {
	x, y := (1+way[0])/2, (1+way[1])/2
	return s.UpperLeft.Add(s.across().Mul(x)).Add(s.down().Mul(y)), mgl64.Vec2{x * s.size()[0], y * s.size()[1]}
}
