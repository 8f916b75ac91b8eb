package replica

import (
	"image"
	"slices"
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend"
	"github.com/diorama3d/diorama/internal/gpu"
	"github.com/go-gl/mathgl/mgl64"
)

// Outcome is what came of a frame, in the backend and on the GPU.
type Outcome struct {
	arbiter.Feedback
	Warnings []string
	// Picture is nil unless it was read. It and the captures' images await [Outcome.MakeImages].
	Picture *image.NRGBA
	// Buffers are those that [backend.Backend.ReadBuffers] asked for.
	Buffers []arbiter.Buffer
	// Stale says that the window could not show the frame.
	Stale bool
	// Encode and Wait are as in [gpu.Result].
	Encode, Wait time.Duration
	Err          error

	// pixels are still premultiplied.
	pixels []gpu.Pixels
}

// collect keeps nothing of out's memory.
func collect(out *backend.Output, drawn gpu.Result) Outcome {
	o := Outcome{Feedback: out.Feedback, Warnings: out.Warnings, Stale: drawn.Stale, Encode: drawn.Encode, Wait: drawn.Wait, Err: drawn.Err, pixels: drawn.Pixels}
	for _, fault := range drawn.Faults {
		o.AddProblem(arbiter.Problem{Message: backend.ExplainFault(fault.Label, fault.Source, fault.Message)})
	}
	for _, buffer := range drawn.Buffers {
		if buffer.Tag >= backend.BufferTag {
			o.Buffers = append(o.Buffers, arbiter.Buffer{ID: arbiter.ID(buffer.Tag - backend.BufferTag), Bytes: buffer.Data})
		} else {
			o.Captures[buffer.Tag-1].Bytes = buffer.Data
		}
	}
	return o
}

// AddProblem adds one, unless the outcome has it already.
func (o *Outcome) AddProblem(p arbiter.Problem) {
	if !slices.Contains(o.Problems, p) {
		o.Problems = append(o.Problems, p)
	}
}

// MakeImages fills in the picture and the captures. It is too slow for the GPU's goroutine.
func (o *Outcome) MakeImages() {
	for _, pixels := range o.pixels {
		switch plane, tag := pixels.Tag/backend.PlaneTag, pixels.Tag%backend.PlaneTag; {
		case tag == backend.PictureTag:
			o.Picture = unpremultiply(pixels)
		case plane == 0:
			o.Captures[tag-1].Image = unpremultiply(pixels)
		default:
			o.Captures[tag-1].Sensed[0].Planes[plane-1] = pixels.Data
		}
	}
	o.pixels = nil
}

// unpremultiply turns pixels that were premultiplied in linear light into an image
// with straight alpha, in place.
func unpremultiply(pixels gpu.Pixels) *image.NRGBA {
	for p := pixels.Data; len(p) >= 4; p = p[4:] {
		switch alpha := p[3]; {
		case alpha == 0 || alpha == 255:
		case pixels.Linear:
			for i, value := range p[:3] {
				p[i] = uint8(min(float32(value)*255/float32(alpha)+0.5, 255))
			}
		default:
			c, scale := asset.SRGB(p[0], p[1], p[2]), 255/float32(alpha)
			p[0], p[1], p[2], _ = asset.RGB(c.R*scale, c.G*scale, c.B*scale).SRGB()
		}
	}
	return &image.NRGBA{Pix: pixels.Data, Stride: 4 * pixels.Width, Rect: image.Rect(0, 0, pixels.Width, pixels.Height)}
}

// Remote draws an engine's frames on other machines. A wall's master puts one in its engine's options.
type Remote struct {
	// Send is called before the engine's own backend builds the frame, and may set the
	// request's Room. Wait is called after, and adds what the other machines drew.
	Send func(*backend.Request) (wait func(*Outcome))
	// Surround is for the [arbiter.EnginePort].
	Surround func(mgl64.Vec3) (mgl64.Vec2, bool)
}
