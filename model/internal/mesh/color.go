package mesh

import (
	"context"
	"math"
	"slices"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/parallel"
)

// DecodeColors converts colours in place from a file's sRGB, in which full means white. AlphaScale
// gives the alpha that means opaque from the highest, and is nil if the file has none.
//
// Alpha is not meant if it would hide nearly everything or nearly nothing: writers with none to
// give fill it with 0, with 1 whatever its type, or with 254 or 255.
func DecodeColors(ctx context.Context, colors []asset.Color, full float32, alphaScale func(peak float32) float32) error {
	const grain, slack = 1 << 16, 0.02
	opaque, meant := float32(1), false
	if alphaScale != nil {
		least, most := AlphaRange(colors)
		opaque = alphaScale(most)
		meant = most > slack*opaque && least < (1-slack)*opaque
	}
	return parallel.Runs(ctx, len(colors), grain, func(lo, hi int) error {
		some := colors[lo:hi]
		for i, c := range some {
			if some[i] = SRGB(c.R, c.G, c.B, full); meant && c.A < opaque {
				some[i].A = max(c.A/opaque, 0)
			}
		}
		return nil
	})
}

// AlphaRange returns the least and the most, passing over those that are not finite.
func AlphaRange(colors []asset.Color) (least, most float32) {
	least = math.MaxFloat32
	for _, c := range colors {
		if c.A < least {
			least = c.A
		}
		if c.A > most && c.A <= math.MaxFloat32 {
			most = c.A
		}
	}
	return least, most
}

// AlphaMode returns the one that shows some vertices' colours.
func AlphaMode(colors []asset.Color) asset.AlphaMode {
	if slices.ContainsFunc(colors, func(c asset.Color) bool { return c.A < 1 }) {
		return asset.Blend
	}
	return asset.Opaque
}

// PartByAlpha parts the solid points from those that blend. Points are not sorted, so
// only solid ones that are drawn first can hide what is behind them.
func PartByAlpha(g asset.Geometry) []asset.Geometry {
	if g.Topology != asset.Points || AlphaMode(g.Colors) == asset.Opaque {
		return []asset.Geometry{g}
	}
	var solid, blended []int
	for i, c := range g.Colors {
		if c.A < 1 {
			blended = append(blended, i)
		} else {
			solid = append(solid, i)
		}
	}
	if solid == nil {
		return []asset.Geometry{g}
	}
	other := g.Clone()
	return []asset.Geometry{PointsWithout(g, blended), PointsWithout(other, solid)}
}

// PointsWithout removes the points at some rising indices, in place.
func PointsWithout(g asset.Geometry, indices []int) asset.Geometry {
	return asset.Geometry{Topology: asset.Points, Positions: without(g.Positions, indices), Normals: without(g.Normals, indices), Colors: without(g.Colors, indices)}
}

func without[T any](items []T, indices []int) []T {
	if len(indices) == 0 {
		return items
	}
	kept := items[:0]
	for i, item := range items {
		if len(indices) > 0 && indices[0] == i {
			indices = indices[1:]
		} else {
			kept = append(kept, item)
		}
	}
	return kept
}
