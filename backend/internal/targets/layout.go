// Package targets sizes the images that a frame graph draws into, and shares a pool of them among
// its targets. The main picture is the target with no name, and each other window is one too.
package targets

import (
	"cmp"
	"image"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/go-gl/mathgl/mgl32"
)

// Picture is the size of what a frame draws.
type Picture struct {
	// Size is zero while the main window cannot be seen.
	Size image.Point
	// Crop, if not empty, is the only part of it that is wanted.
	Crop image.Rectangle
	// Windows holds the sizes of the other windows that are open.
	Windows map[string]image.Point
}

// Layout gives the sizes of a plan's targets, for one picture.
type Layout struct {
	Picture
	Plan arbiter.Plan
	// MaxSide is the GPU's limit, in pixels.
	MaxSide int
	// DepthLayers holds the targets whose number of layers a feature picks for each frame. They get no stencil.
	DepthLayers map[string]int
	// KeptDepth says which of those keep their images into the next frame.
	KeptDepth map[string]bool

	// margin and grid are what features ask of this frame's crop.
	margin, grid int

	options map[string]options
	// lastRuns is indexed by the plan's materials, and has the last step that may run each, or -1.
	// LastDraw is the last that draws entities.
	lastRuns []int
	lastDraw int
}

type options struct {
	plan.TargetOptions
	// window is the one whose size the target follows, and empty for the main one.
	window string
	// opening is the size of a window that is not open.
	opening image.Point
	// drawn says that a step has it as its target, and lastStep is the last that does, or has it as its shadows.
	drawn    bool
	lastStep int
}

// SetPlan replaces the plan.
func (l *Layout) SetPlan(p *arbiter.Plan) {
	// Only entities have edges to smooth.
	edges := slices.ContainsFunc(p.Steps, func(s plan.Step) bool { return s.Action.Draws() && s.Target == s.Window })
	picture := plan.PictureOptions(p.Antialias && edges, p.Linear)
	l.Plan, l.options, l.DepthLayers, l.KeptDepth = *p, map[string]options{"": {TargetOptions: picture}}, map[string]int{}, map[string]bool{}
	for _, t := range p.Targets {
		l.options[t.Name] = options{TargetOptions: t}
	}
	l.followSteps()
	for _, w := range p.Windows {
		l.options[w.Name] = options{TargetOptions: picture, window: w.Name, opening: image.Pt(w.Width, w.Height)}
	}
}

// followSteps notes when each target and each material is used, so that no frame has to search the steps.
func (l *Layout) followSteps() {
	l.lastRuns, l.lastDraw = slices.Repeat([]int{-1}, len(l.Plan.Materials)), -1
	for i := range l.Plan.Steps {
		s := &l.Plan.Steps[i]
		o := l.options[s.Target]
		if !o.drawn && s.Target != "" {
			o.window = s.Window
		}
		o.drawn, o.lastStep = true, i
		l.options[s.Target] = o
		if maps, ok := l.options[s.Shadows]; ok {
			maps.lastStep = i
			l.options[s.Shadows] = maps
		}
		if s.Action.Draws() {
			l.lastDraw = i
		} else if s.Action == plan.DrawScreen || s.Action == plan.Dispatch {
			l.lastRuns[s.Material] = i
		}
		for _, override := range s.Overrides {
			l.lastRuns[override] = i
		}
	}
}

// SetPicture starts a frame.
func (l *Layout) SetPicture(p Picture) { l.Picture, l.margin, l.grid = p, 0, 0 }

// MaxReach is what a poster's tile can afford.
const MaxReach = 1024

// Reach returns how many pixels away an effect may look, in a viewport of this height. It is a share
// of that, so that a picture looks the same at any size.
func Reach(height int) int { return min(height/5, MaxReach) }

// Widen has this frame's crop draw enough more for an effect that looks around in some steps, as far
// as [Reach] or a limit, and start at a multiple of a power of two. It must be called before there are views.
func (l *Layout) Widen(limit, grid int, looks func(*plan.Step) bool) {
	pixels := 0
	for i := 0; i < len(l.Plan.Steps) && !l.Crop.Empty(); i++ {
		if s := &l.Plan.Steps[i]; looks(s) && l.FollowsPicture(s.Target) {
			size, _ := l.Within(s.Target, image.Rectangle{})
			pixels = max(pixels, (min(Reach(s.Viewport.Pixels(size.X, size.Y).Dy()), limit)+2*grid)*l.Size.Y/max(size.Y, 1))
		}
	}
	if pixels > 0 {
		l.margin, l.grid = l.margin+pixels, max(l.grid, grid)
	}
}

// HasSteps reports whether any step that is on has a target, other than a window, as its own.
func (l *Layout) HasSteps(name string) bool { return l.options[name].drawn }

// Shown is false while no window can be seen, so that the frame graph has nothing to draw.
func (l *Layout) Shown() bool { return l.Size.X > 0 || len(l.Windows) > 0 }

// HasDepth reports whether a target has a depth image.
func (l *Layout) HasDepth(name string) bool { return !l.options[name].NoDepth }

// MayHaveTwin reports whether a target has depth and one colour image, of one layer and one sample, and starts each frame afresh.
func (l *Layout) MayHaveTwin(name string) bool {
	o := l.options[name]
	return !o.NoDepth && len(o.Colors) == 1 && o.Layers <= 1 && !o.Antialias && !o.Keep
}

// KeepsColor reports whether the frame graph has a target carry its picture from frame to frame.
func (l *Layout) KeepsColor(name string) bool { return l.options[name].Keep }

func (l *Layout) keeps(name string) bool { return l.KeepsColor(name) || l.KeptDepth[name] }

// WindowSize returns the size of the main picture, or of another window.
func (l *Layout) WindowSize(name string) image.Point {
	if size, ok := l.Windows[name]; ok {
		return size
	}
	return cmp.Or(l.options[name].opening, l.Size)
}

// FollowsPicture reports whether a target is the main picture, or in proportion to it.
func (l *Layout) FollowsPicture(name string) bool {
	o := l.options[name]
	return o.window == "" && o.Width == 0
}

// Within returns a target's size, and its pixels that go with some of the main picture's.
func (l *Layout) Within(name string, picture image.Rectangle) (size image.Point, part image.Rectangle) {
	o, whole := l.options[name], l.Size
	if window := l.WindowSize(o.window); window.X > 0 {
		size = o.Size(window)
	}
	if picture.Size() == whole || whole.X == 0 || !l.FollowsPicture(name) {
		return size, image.Rectangle{Max: size}
	}
	return size, image.Rect(picture.Min.X*size.X/whole.X, picture.Min.Y*size.Y/whole.Y,
		(picture.Max.X*size.X+whole.X-1)/whole.X, (picture.Max.Y*size.Y+whole.Y-1)/whole.Y)
}

// Extent returns a target's size, and the part of it that is drawn for the crop to be right.
func (l *Layout) Extent(name string) (size image.Point, part image.Rectangle) {
	size, part, _ = l.extent(name)
	return size, part
}

func (l *Layout) extent(name string) (size image.Point, part image.Rectangle, cutDown bool) {
	drawn := image.Rectangle{Max: l.Size}
	if !l.Crop.Empty() && l.Plan.CropMargin >= 0 {
		drawn = l.Crop.Inset(-l.Plan.CropMargin - l.margin).Intersect(drawn)
		// Derivatives are taken in squares of four pixels, which must be the same ones in every crop.
		grid := max(l.grid, 2)
		drawn.Min = drawn.Min.Div(grid).Mul(grid)
	}
	if size, part = l.Within(name, drawn); max(part.Dx(), part.Dy()) <= l.MaxSide {
		return size, part, false
	}
	size = image.Pt(min(size.X, l.MaxSide), min(size.Y, l.MaxSide))
	return size, image.Rectangle{Max: size}, true
}

// Fractions returns r's corner and size as fractions of unit.
func Fractions(r, unit image.Rectangle) mgl32.Vec4 {
	width, height, corner := float32(max(unit.Dx(), 1)), float32(max(unit.Dy(), 1)), r.Min.Sub(unit.Min)
	return mgl32.Vec4{float32(corner.X) / width, float32(corner.Y) / height, float32(r.Dx()) / width, float32(r.Dy()) / height}
}
