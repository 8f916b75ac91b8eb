package framegraph

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/diorama3d/diorama/internal/plan"
)

// Format is what each pixel of a colour image holds.
type Format uint8

// The formats.
const (
	// SRGB8 is 8 bits a channel, for colours, and Linear8 the same for plain numbers.
	SRGB8 Format = iota
	Linear8
	// Float16 is four half floats, which can exceed 1.
	Float16
	// Float32 is one float, which cannot be filtered, blended or antialiased.
	Float32
)

// The limits that every GPU meets.
const (
	maxColors = 4
	maxLayers = 256
)

// TargetOptions describe images to draw into. With only a name, that is a colour
// image and a depth image of the picture's size.
type TargetOptions struct {
	// Name is how an [asset.Attachment] finds the target.
	Name string
	// Colors are up to four images, which a shader writes at locations 0 to 3.
	// Nil means one of SRGB8, unless DepthOnly is set.
	Colors []Format
	// NoDepth leaves out the depth and the stencil.
	DepthOnly, NoDepth bool
	// Width and Height are in pixels. If both are zero, the size is that of the picture,
	// or of the enclosing Window, times Scale, of which zero means 1.
	Width, Height int
	Scale         float64
	// Layers, up to 256, makes each image an array: see [Layer]. Zero means 1.
	Layers int
	// Antialias takes four samples a pixel. The depth cannot then be read.
	Antialias bool
	// Keep has it hold its contents from frame to frame, until its size changes or the
	// graph loses it, so that it can be read in frames that do not draw into it.
	Keep bool
	// Pickable says that its pixels end up where they are in the picture, as a
	// G-buffer's do, so that picking looks through its views.
	Pickable bool

	// Croppable lets a crop of the picture, for a poster or a wall, keep only that part
	// of a target that is sized by Scale. Its readers must go by the pixel, or through
	// its NAME_crop parameter, and look at most Margin of the picture's pixels away.
	// Unless all such targets allow it, each crop is cut from the whole picture.
	Croppable bool
	Margin    int
}

func (o TargetOptions) twin() plan.TargetOptions {
	return plan.TargetOptions{
		Name: o.Name, Colors: converted[plan.Format](o.Colors), DepthOnly: o.DepthOnly, NoDepth: o.NoDepth, Width: o.Width, Height: o.Height, Scale: o.Scale,
		Layers: o.Layers, Antialias: o.Antialias, Keep: o.Keep, Pickable: o.Pickable, Croppable: o.Croppable, Margin: o.Margin,
	}
}

func (o TargetOptions) validate() error {
	const largestScale, largestMargin = 16, 4096
	switch {
	case o.Name == "":
		return errors.New("the target needs a name")
	case len(o.Colors) > maxColors || len(o.Colors) > 0 && slices.Max(o.Colors) > Float32:
		return fmt.Errorf("a target has up to %d colour images, of the named formats", maxColors)
	case o.DepthOnly && (o.NoDepth || len(o.Colors) > 0):
		return errors.New("a DepthOnly target can have neither Colors nor NoDepth")
	case min(o.Width, o.Height) < 0 || (o.Width == 0) != (o.Height == 0) || !(o.Scale >= 0 && o.Scale <= largestScale):
		return fmt.Errorf("give both a Width and a Height above 0, or a Scale of up to %d", largestScale)
	case o.Margin < 0 || o.Margin > largestMargin:
		return fmt.Errorf("a target's Margin is from 0 to %d", largestMargin)
	case o.Layers < 0 || o.Layers > maxLayers:
		return fmt.Errorf("a target has up to %d layers", maxLayers)
	case o.Antialias && (o.Layers > 1 || slices.Contains(o.Colors, Float32)):
		return errors.New("a target with layers or a Float32 image cannot be antialiased")
	}
	return nil
}

// Target has its children draw into images that later steps of the frame can
// read, starting with the whole viewport and layer 0. Unless it is kept, it starts
// each frame transparent and empty. Nodes that name the same target must describe it alike.
func Target(options TargetOptions, children ...Node) Node {
	if options.Colors = slices.Clone(options.Colors); len(options.Colors) == 0 && !options.DepthOnly {
		options.Colors = []Format{SRGB8}
	}
	twin := options.twin()
	return branch("Target", children, func(r *resolver, s *place) error {
		s.Target, s.Layer, s.Offscreen, s.Viewport = options.Name, 0, s.Offscreen || !options.Pickable, plan.Whole()
		s.Smoothed = false
		if known := r.plan.Target(options.Name); known == nil {
			r.plan.AddTarget(twin)
		} else if !reflect.DeepEqual(*known, twin) {
			return fmt.Errorf("the target is %+v here, and %+v earlier", options, *known)
		}
		return options.validate()
	}).Named(options.Name)
}

// Layer has its children draw into one layer of the enclosing target.
func Layer(layer int, children ...Node) Node {
	return branch("Layer", children, func(r *resolver, s *place) error {
		s.Layer = layer
		if t := r.plan.Target(s.Target); t == nil || layer < 0 || layer >= max(t.Layers, 1) {
			return fmt.Errorf("it is not inside a Target with a layer %d", layer)
		}
		return nil
	})
}

// WindowOptions describe a window beside the main one.
type WindowOptions struct {
	// Name is its title, and how events and the engine name it.
	Name string
	// Width and Height are the size at which it opens, in pixels. Zero means 640×360.
	Width, Height int
}

// Window has its children draw into a window of their own, which is open while the
// graph has it. An engine with no such window draws them into a target of its name
// and size, which can be captured and read.
func Window(options WindowOptions, children ...Node) Node {
	options.Width, options.Height = cmp.Or(options.Width, 640), cmp.Or(options.Height, 360)
	return branch("Window", children, func(r *resolver, s *place) error {
		switch {
		case options.Name == "" || r.plan.Target(options.Name) != nil:
			return errors.New("it needs a name that no other window or target has")
		case options.Width < 1 || options.Height < 1:
			return fmt.Errorf("it cannot be %d×%d pixels", options.Width, options.Height)
		}
		r.plan.Windows = append(r.plan.Windows, plan.WindowOptions(options))
		r.plan.AddTarget(plan.TargetOptions{Name: options.Name, Colors: []plan.Format{plan.SRGB8}})
		s.Window, s.Target, s.Layer, s.Offscreen, s.Viewport = options.Name, options.Name, 0, false, plan.Whole()
		s.Smoothed = false
		return nil
	}).Named(options.Name)
}
