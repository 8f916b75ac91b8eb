package studio

import (
	"errors"
	"fmt"
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/model"
	"github.com/go-gl/mathgl/mgl64"
)

// Options describe a studio. The zero value has every effect on, and is for a square picture on a
// transparent background. Points and directions are in the world, where Y is up.
type Options struct {
	// A zero FOV is 35°.
	FrameOptions
	// Background is transparent if it is zero.
	Background asset.Color

	// Width and Height are the picture's, in pixels. They give the Aspect if that is zero, the
	// size of points, and how fine shadows need be.
	Width, Height int
	// Eye, if not nil, is where the camera is, in place of where it sees everything.
	Eye *mgl64.Vec3
	// Near and Far are the camera's, and zero fits them to the scene.
	Near, Far float64
	// Camera, if not nil, is a node of one of the models, whose camera is looked through.
	Camera *model.Node
	// Exposure is in stops: 1 doubles the light.
	Exposure float32

	// Sun is the way that the key light travels. Zero has it come over the camera's shoulder.
	Sun mgl64.Vec3
	// Lux, if not nil, is its strength. With a Panorama or OwnLights, it shines only if this or Sun is given.
	Lux *float32
	// A Panorama, or a clear Sky, takes the place of the soft boxes. ShowSurroundings shows the
	// light from all around in place of the Background.
	Panorama              *asset.Panorama
	Sky, ShowSurroundings bool
	// OwnLights has the models' lights take the place of the studio's.
	OwnLights bool

	// NoGround leaves out the ground, which shows nothing but shadows. There is none anyway under
	// terrain or a point cloud, or if the camera is within the subjects' bounds.
	NoGround bool
	// NoOcclusion leaves out ambient occlusion, and NoSoftShadows keeps the key light's sharp.
	NoOcclusion, NoSoftShadows bool
	// FourSamples is finer than the filter that otherwise smooths edges, and slow on a CPU.
	FourSamples bool
	// Plain shows the models as their files have them, under the key light alone: with no soft
	// boxes, shadows, occlusion, ground, smoothing, grey, tone mapping or filtering.
	Plain bool

	// Crease, if not nil, is the angle between faces, in radians, beyond which an edge stays sharp,
	// where an STL, OBJ or PLY file has no normals. Nil means 30°, and 0 leaves every face flat.
	Crease *float64
	// Detail, if not nil, is how many pixels a simplified mesh may be off. 0 draws every triangle.
	Detail *float64
	// PointSize is the width of points, up to 64 pixels. Zero makes them wider the fewer they are.
	PointSize float32
	// PointBudget is the most points that are drawn. Zero means four million.
	PointBudget int

	// Time is how far the subjects are into their clips, in seconds. Play has those loop from
	// there, and leaves room for all of them.
	Time float64
	Play bool
	// Turntable, if not zero, is the seconds in which the camera goes once around.
	Turntable float64
	// FPS, if not zero, is a video's. Each update is then exactly one frame, and the first shows the start.
	FPS float64
}

// withDefaults shares nothing that the caller may write to.
func (o Options) withDefaults() Options {
	if o.FOV == 0 {
		o.FOV = mgl64.DegToRad(35)
	}
	if o.Aspect == 0 && o.Height > 0 {
		o.Aspect = float64(o.Width) / float64(o.Height)
	}
	o.Target, o.Eye, o.Lux, o.Detail = copyOf(o.Target), copyOf(o.Eye), copyOf(o.Lux), copyOf(o.Detail)
	return o
}

func copyOf[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

func (o *Options) check() error {
	const widestPoint = 64
	faults := []error{o.FrameOptions.check()}
	need := func(ok bool, name string, value any, rule string) {
		if !ok {
			faults = append(faults, fmt.Errorf("the option %s is %v; it must be %s", name, value, rule))
		}
	}
	length := func(name string, value *float64) {
		if value != nil {
			need(*value >= 0 && *value < math.Inf(1), name, *value, "0 or more, and finite")
		}
	}
	vector := func(name string, v *mgl64.Vec3) {
		if v != nil {
			need(finite(v.Elem()), name, *v, "finite")
		}
	}
	vector("From", &o.From)
	vector("Target", o.Target)
	vector("Eye", o.Eye)
	vector("Sun", &o.Sun)
	length("Aspect", &o.Aspect)
	length("Near", &o.Near)
	length("Detail", o.Detail)
	length("Time", &o.Time)
	length("FPS", &o.FPS)
	if o.Lux != nil {
		length("Lux", new(float64(*o.Lux)))
	}
	if o.Crease != nil {
		need(*o.Crease >= 0 && *o.Crease <= math.Pi, "Crease", *o.Crease, "from 0 to π radians")
	}
	need(min(o.Width, o.Height) > 0 || o.Width == 0 && o.Height == 0, "Width", o.Width, "above 0, as must Height, unless both are 0")
	need(o.Far == 0 || o.Far > o.Near, "Far", o.Far, "0, or above Near")
	need(o.Exposure*0 == 0, "Exposure", o.Exposure, "finite")
	need(o.Turntable*0 == 0, "Turntable", o.Turntable, "finite")
	need(o.PointSize >= 0 && o.PointSize <= widestPoint, "PointSize", o.PointSize, fmt.Sprint("from 0 to ", widestPoint))
	need(o.PointBudget >= 0, "PointBudget", o.PointBudget, "0 or more")
	need(!o.Sky || o.Panorama == nil, "Sky", o.Sky, "false with a Panorama")
	if o.Camera != nil && (o.Eye != nil || o.Target != nil || o.Turntable != 0) {
		faults = append(faults, errors.New("the option Camera cannot go with Eye, Target or Turntable"))
	}
	return errors.Join(faults...)
}
