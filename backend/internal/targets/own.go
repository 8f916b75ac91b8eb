package targets

import (
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
)

// HoldOwn returns images for a feature's own use, until the frame ends. They may be asked for at
// any step, and are the same for the same purpose and shape. They hold anything at first, which is when fresh is true.
func (p *Pool) HoldOwn(purpose string, shape Shape) (_ *Target, fresh bool) {
	shape.purpose = purpose
	if t := p.own[shape]; t != nil {
		return t, false
	}
	t := arrays.Next(&p.held)
	*t, p.own[shape] = Target{Images: p.take(shape)}, t
	t.lent = true
	return t, true
}

// HoldDepth is [Pool.HoldOwn] for an image like the depth of one of the plan's targets.
func (p *Pool) HoldDepth(purpose, like string) *Target {
	shape := p.Shape(like)
	shape.Colors, shape.Layers = [frame.MaxColors]frame.Format{}, 1
	t, _ := p.HoldOwn(purpose, shape)
	return t
}

// Mix returns a target with the colour images of one, and the depth of another. With nil it has none.
func (p *Pool) Mix(colors, depth *Target) *Target {
	images, t := arrays.Next(&p.mixed), arrays.Next(&p.held)
	*images, *t = Images{Shape: depth.Shape}, Target{Images: images}
	if images.Colors = ([frame.MaxColors]frame.Format{}); colors != nil {
		*images = *colors.Images
	}
	images.DepthImage = depth.DepthImage
	return t
}
