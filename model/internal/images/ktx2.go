package images

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/codec/ktx2"
	"github.com/diorama3d/diorama/internal/codec/packed"
	"github.com/diorama3d/diorama/model/internal/source"
)

// admitKTX2 starts from the first level that fits, since a blurred texture is better than none.
func (p *pending) admitKTX2(room *source.Budget) error {
	whole := p.reserve(room, p.size, p.ktx2.Memory(0))
	err := whole
	for err != nil && p.firstLevel+1 < p.ktx2.Levels() {
		p.firstLevel++
		err = p.reserve(room, p.ktx2.Size(p.firstLevel), p.ktx2.Memory(p.firstLevel))
	}
	if err != nil {
		return whole
	}
	if size := p.ktx2.Size(p.firstLevel); whole != nil {
		p.notes = append(p.notes, fmt.Sprintf("is reduced to its mipmap of %d×%d: %v", size.X, size.Y, whole))
	}
	// Far more of these are sRGB with the wrong label than are linear, and three.js takes them so.
	if p.use&Color != 0 && p.ktx2.Linear && !p.ktx2.Deep {
		p.notes = append(p.notes, "says that it is linear, but is read as sRGB, as every colour map of 8 bits is")
	}
	return nil
}

func (p *pending) decodeKTX2(ctx context.Context) error {
	var curve ktx2.Curve
	stored := p.ktx2.Description
	if p.use&Color != 0 && stored.Linear && stored.Deep {
		curve = toSRGB
	}
	var levels []*image.NRGBA
	for n := p.firstLevel; n < p.ktx2.Levels(); n++ {
		img, err := p.ktx2.Decode(ctx, n, curve)
		if err != nil {
			return err
		}
		levels = append(levels, img)
	}
	if areReductions(levels) {
		levels = levels[:1]
	}
	for _, img := range levels {
		interpret(img, stored, p.use)
	}
	return p.texture.SetLevels(levels...)
}

// interpret turns a level from what the file stores to what materials read.
func interpret(img *image.NRGBA, d ktx2.Description, use Use) {
	arrange(img.Pix, swizzleOf(d, use))
	switch {
	case d.Premultiplied && use&Color != 0 && (!d.Linear || d.Deep):
		unpremultiplySRGB(img.Pix)
	case d.Premultiplied:
		packed.Unpremultiply(img.Pix)
	}
	if use&Normals != 0 && (d.Channels == ktx2.RedGreen || d.Channels == ktx2.GreenInAlpha) {
		packed.AddZ(img.Pix)
	}
	turnUpright(img, d)
}

func toSRGB(light float32) uint8 {
	encoded, _, _, _ := asset.RGB(light, 0, 0).SRGB()
	return encoded
}

// swizzleOf returns which stored channel, or 0 or 1, each of a texture's should have.
func swizzleOf(d ktx2.Description, use Use) string {
	switch {
	case d.Channels == ktx2.Red:
		return cmp.Or(d.Swizzle, "rrr1") // as a grey PNG would be read
	case d.Channels == ktx2.GreenInAlpha && d.Swizzle != "":
		return strings.NewReplacer("g", "a", "b", "0").Replace(d.Swizzle)
	case d.Channels == ktx2.GreenInAlpha && use&Color == 0: // since as a colour it is grey and alpha
		return "ra01"
	}
	return d.Swizzle
}

func arrange(pix []byte, swizzle string) {
	if swizzle == "" {
		return
	}
	var shifts [4]uint8
	for i := range shifts {
		shifts[i] = uint8(8 * strings.IndexByte("rgba01", swizzle[i]))
	}
	for p := pix; len(p) >= 4; p = p[4:] {
		from := uint64(p[0]) | uint64(p[1])<<8 | uint64(p[2])<<16 | uint64(p[3])<<24 | 0xff<<40
		p[0], p[1], p[2], p[3] = uint8(from>>shifts[0]), uint8(from>>shifts[1]), uint8(from>>shifts[2]), uint8(from>>shifts[3])
	}
}

// unpremultiplySRGB divides colour by alpha in linear light, as it was multiplied.
func unpremultiplySRGB(pix []byte) {
	var light [256]float32
	for i := range light {
		light[i] = asset.SRGB(uint8(i), 0, 0).R
	}
	for p := pix; len(p) >= 4; p = p[4:] {
		for i, alpha := 0, p[3]; i < 3 && alpha != 0 && alpha != 255; i++ {
			p[i] = toSRGB(light[p[i]] * 255 / float32(alpha))
		}
	}
}

func turnUpright(img *image.NRGBA, d ktx2.Description) {
	texels := arrays.Cast[uint32](img.Pix)
	if d.Upward {
		slices.Reverse(texels) // which mirrors each row too
	}
	if d.Upward != d.Leftward {
		for row := range slices.Chunk(texels, img.Rect.Dx()) {
			slices.Reverse(row)
		}
	}
}

// areReductions reports whether the levels after the first are only smaller copies of it, as
// encoders make them. The engine's own are then truer, since they are not compressed again.
// Levels that were painted, to fade with distance say, show in the mean of some channel.
func areReductions(levels []*image.NRGBA) bool {
	// slack is for compression and ringing. The last few texels of a long chain drift
	// further, since a filter is wider than they are.
	const slack, fewTexels, longChain = 24, 16, 4
	if len(levels) == 1 {
		return true
	}
	// Averaging bytes keeps the mean, and averaging light raises it towards the root mean square.
	least, most := means(levels[0])
	for _, img := range levels[1:] {
		if len(levels) > longChain && len(img.Pix) < 4*fewTexels {
			break
		}
		mean, _ := means(img)
		for i := range mean {
			if mean[i] < least[i]-slack || mean[i] > most[i]+slack {
				return false
			}
		}
	}
	return true
}

// means returns each channel's mean and root mean square, over a sample if the image is large.
func means(img *image.NRGBA) (mean, rms [4]float64) {
	// Steps of the golden ratio, out of 2³², keep the sample out of step with any pattern.
	const mostSamples, step = 2048, 0x9e3779b9
	texels := len(img.Pix) / 4
	samples := min(texels, mostSamples)
	var sums, squares [4]int
	for n := range samples {
		at := n
		if texels > samples {
			at = int(uint64(uint32(n)*step) * uint64(texels) >> 32)
		}
		for i, v := range img.Pix[4*at:][:4] {
			sums[i], squares[i] = sums[i]+int(v), squares[i]+int(v)*int(v)
		}
	}
	for i := range mean {
		mean[i], rms[i] = float64(sums[i])/float64(samples), math.Sqrt(float64(squares[i])/float64(samples))
	}
	return mean, rms
}
