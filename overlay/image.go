package overlay

import (
	"bytes"
	"cmp"
	"image"

	"github.com/diorama3d/diorama/asset"
)

// mostImages may be shown at once. Each is a step of the frame graph.
const mostImages = 1024

// ImageStyle is how an image looks. The zero value is as it is, smoothly enlarged.
type ImageStyle struct {
	// Tint multiplies its colours and its alpha. Zero means white.
	Tint asset.Color
	// Nearest enlarges its pixels into squares.
	Nearest bool
}

// picture is what a rectangle shows: the user's texture, or else pixels.
type picture struct {
	texture *asset.Texture
	pixels  *image.NRGBA
	nearest bool
}

// Texture stretches one over a box, mirrored where a size is negative. If one of the box's sizes
// is zero, it follows from the texture's shape; if both are, they are the texture's. The texture
// may change at any time, from any goroutine. A nil or empty one draws nothing.
func (c Canvas) Texture(box Box, texture *asset.Texture, style ImageStyle) {
	if texture != nil {
		c.picture(box, &picture{texture: texture}, texture.Size(), style)
	}
}

// Image is like [Canvas.Texture] for an image, which it copies each time.
func (c Canvas) Image(box Box, img image.Image, style ImageStyle) {
	if img != nil && !img.Bounds().Empty() {
		c.picture(box, &picture{pixels: asset.NewTexture(img).Image()}, img.Bounds().Size(), style)
	}
}

func (c Canvas) picture(box Box, p *picture, texels image.Point, style ImageStyle) {
	switch size := vector2(texels); {
	case texels.X == 0 || texels.Y == 0:
		// Its first pixels must wake the engine, so the texture is bound all the same.
		box = Box{}
	case box.Width == 0 && box.Height == 0:
		box.Width, box.Height = size[0], size[1]
	case box.Width == 0:
		box.Width = max(box.Height, -box.Height) * size[0] / size[1]
	case box.Height == 0:
		box.Height = max(box.Width, -box.Width) * size[1] / size[0]
	}
	p.nearest = style.Nearest
	c.add(&shape{ShapeStyle: ShapeStyle{Fill: cmp.Or(style.Tint, asset.White())}, points: c.corners(box), picture: p})
}

func (g *group) picture() *picture {
	if g.shape == nil {
		return nil
	}
	return g.shape.picture
}

// apart gives each image a pass of its own, between those of what lies under and over it. It
// also returns how many it left out.
func apart(groups []group) (contents []content, dropped int) {
	start, images := 0, 0
	for i := range groups {
		if groups[i].picture() == nil {
			continue
		}
		contents, start = append(contents, content{groups: groups[start:i]}), i+1
		if images++; images <= mostImages {
			contents = append(contents, content{groups: groups[i:start]})
		}
	}
	return append(contents, content{groups: groups[start:]}), max(images-mostImages, 0)
}

// bind changes only what differs, since any change wakes the engine.
func (s *sheet) bind(p *picture) {
	bound := asset.Map{Texture: p.texture, Sampler: asset.Sampler{WrapU: asset.Clamp, WrapV: asset.Clamp, NearestMag: p.nearest}}
	if p.texture == nil {
		bound.Texture = &s.own
		if old := s.own.Image(); old.Rect != p.pixels.Rect || !bytes.Equal(old.Pix, p.pixels.Pix) {
			_ = s.own.SetLevels(p.pixels) // They are a texture's own, and so valid.
		}
	}
	if bound != s.bound {
		s.bound = bound
		s.material.SetParam("picture", bound)
	}
}
