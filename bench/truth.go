//go:build unix

package main

import (
	"context"
	"image"
	"math"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
)

const (
	// The truth is drawn this many times as wide and as high.
	supersampling = 3
	blockSide     = 32
)

// pictureErrors are mean differences from the truth, in sRGB levels: over the picture, and in its
// worst block. The full ones are of every triangle, drawn with four samples a pixel.
type pictureErrors struct {
	Mean      float64 `json:"mean_error"`
	Block     float64 `json:"block_error"`
	FullMean  float64 `json:"full_mean_error"`
	FullBlock float64 `json:"full_block_error"`
}

// measureErrors draws the moment of a picture twice more. It changes the scene's graph and the engine's size.
func measureErrors(ctx context.Context, scene *frontend.Scene, engine *diorama.Engine, picture *image.NRGBA) (*pictureErrors, error) {
	if err := scene.SetFrameGraph(framegraph.Antialias(framegraph.Detail(0, framegraph.Default()))); err != nil {
		return nil, err
	}
	full, err := engine.Image(ctx)
	if err != nil {
		return nil, err
	}
	if err := engine.Resize(supersampling*picture.Rect.Dx(), supersampling*picture.Rect.Dy()); err != nil {
		return nil, err
	}
	large, err := engine.Image(ctx)
	if err != nil {
		return nil, err
	}
	var e pictureErrors
	truth := averaged(large)
	e.Mean, e.Block = differences(picture, truth)
	e.FullMean, e.FullBlock = differences(full, truth)
	return &e, nil
}

// averaged returns the red, green and blue of each pixel of a smaller picture, averaged in linear
// light. They are in sRGB levels, but not rounded.
func averaged(large *image.NRGBA) [][3]float64 {
	width := large.Rect.Dx() / supersampling
	small := make([][3]float64, width*large.Rect.Dy()/supersampling)
	for y := range large.Rect.Dy() {
		for x := range large.Rect.Dx() {
			p, sum := large.NRGBAAt(x, y), &small[y/supersampling*width+x/supersampling]
			c := asset.SRGB(p.R, p.G, p.B)
			sum[0], sum[1], sum[2] = sum[0]+float64(c.R), sum[1]+float64(c.G), sum[2]+float64(c.B)
		}
	}
	for i := range small {
		for channel, sum := range small[i] {
			light := sum / (supersampling * supersampling)
			small[i][channel] = 255 * min(12.92*light, 1.055*math.Pow(max(light, 0.0031308), 1/2.4)-0.055)
		}
	}
	return small
}

// differences leaves out of the blocks those that the picture's edge cuts.
func differences(picture *image.NRGBA, truth [][3]float64) (mean, worstBlock float64) {
	width, blocks := picture.Rect.Dx(), map[image.Point]float64{}
	for i, want := range truth {
		at, difference := image.Pt(i%width, i/width), 0.0
		for channel, level := range want {
			difference += math.Abs(float64(picture.Pix[picture.PixOffset(at.X, at.Y)+channel])-level) / 3
		}
		mean += difference / float64(len(truth))
		blocks[at.Div(blockSide)] += difference / (blockSide * blockSide)
	}
	for at, difference := range blocks {
		if at.X < width/blockSide && at.Y < picture.Rect.Dy()/blockSide {
			worstBlock = max(worstBlock, difference)
		}
	}
	return mean, worstBlock
}
