// Package colormap has the usual colour maps, for an [asset.ColorScale]. They are matplotlib's, to
// eight bits. docs/colormaps.md says who made each.
package colormap

import (
	"fmt"
	"image/color"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/palettes"
)

// blended is the number of colours that [New] makes.
const blended = 256

var named = map[string]func() *asset.Colormap{
	"viridis":  Viridis,
	"plasma":   table(asset.Continuous, palettes.Plasma),
	"inferno":  table(asset.Continuous, palettes.Inferno),
	"magma":    table(asset.Continuous, palettes.Magma),
	"cividis":  table(asset.Continuous, palettes.Cividis),
	"turbo":    table(asset.Continuous, palettes.Turbo),
	"coolwarm": table(asset.Continuous, palettes.Coolwarm),
	"grey":     sync.OnceValue(func() *asset.Colormap { return New(asset.RGB(0, 0, 0), asset.White()) }),
	"twilight": table(asset.Cyclic, palettes.Twilight),
	"tab10":    table(asset.Categorical, palettes.Tab10),
}

func table(kind asset.ColormapKind, colors string) func() *asset.Colormap {
	return sync.OnceValue(func() *asset.Colormap { return asset.NewColormap(kind, palettes.Colors(colors)) })
}

// Viridis runs from purple through green to yellow, and is the default.
func Viridis() *asset.Colormap { return &asset.Colormap{} }

// Plasma runs from blue through pink to yellow.
func Plasma() *asset.Colormap { return named["plasma"]() }

// Inferno runs from black through red to yellow.
func Inferno() *asset.Colormap { return named["inferno"]() }

// Magma runs from black through purple to cream.
func Magma() *asset.Colormap { return named["magma"]() }

// Cividis runs from blue to yellow, and looks much the same to the colour-blind.
func Cividis() *asset.Colormap { return named["cividis"]() }

// Turbo is a smooth rainbow, which shows small differences.
func Turbo() *asset.Colormap { return named["turbo"]() }

// Coolwarm runs from blue through grey to red, for values on both sides of a middle.
func Coolwarm() *asset.Colormap { return named["coolwarm"]() }

// Grey runs from black to white.
func Grey() *asset.Colormap { return named["grey"]() }

// Twilight is cyclic, for angles and phases.
func Twilight() *asset.Colormap { return named["twilight"]() }

// Tab10 has ten colours for categories.
func Tab10() *asset.Colormap { return named["tab10"]() }

// Names returns those of the maps, in order.
func Names() []string { return slices.Sorted(maps.Keys(named)) }

// Named returns the map of a name, in any case. As in matplotlib, "_r" at its end reverses it,
// and "gray" is "grey".
func Named(name string) (*asset.Colormap, error) {
	plain, reversed := strings.CutSuffix(strings.ToLower(name), "_r")
	switch m := named[strings.Replace(plain, "gray", "grey", 1)]; {
	case m == nil:
		return nil, fmt.Errorf("colormap: there is no %.40q; there are %s", name, strings.Join(Names(), ", "))
	case reversed:
		return m().Reversed(), nil
	default:
		return m(), nil
	}
}

// New returns a map that blends evenly spaced colours, in sRGB as matplotlib does. With none it is viridis.
func New(colors ...asset.Color) *asset.Colormap {
	if len(colors) == 0 {
		return Viridis()
	}
	stops, all := encoded(colors), make([]color.NRGBA, blended)
	for i := range all {
		whole, share := math.Modf(float64(i*(len(stops)-1)) / (blended - 1))
		from, to := stops[int(whole)], stops[min(int(whole)+1, len(stops)-1)]
		mix := func(a, b uint8) uint8 { return uint8(math.Round(float64(a)*(1-share) + float64(b)*share)) }
		all[i] = color.NRGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: mix(from.A, to.A)}
	}
	return asset.NewColormap(asset.Continuous, all)
}

// Categories returns a map that gives the first colour to 0, the next to 1, and so on. With none it
// is [Tab10]. It panics if there are over 4,096.
func Categories(colors ...asset.Color) *asset.Colormap {
	if len(colors) == 0 {
		return Tab10()
	}
	return asset.NewColormap(asset.Categorical, encoded(colors))
}

func encoded(colors []asset.Color) []color.NRGBA {
	all := make([]color.NRGBA, len(colors))
	for i, c := range colors {
		all[i].R, all[i].G, all[i].B, all[i].A = c.SRGB()
	}
	return all
}

// Range returns the least and the greatest of the values that are finite, or zeros if none is.
func Range[T ~float32 | ~float64](values []T) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, value := range values {
		if v := float64(value); (v < low || v > high) && !math.IsInf(v, 0) {
			low, high = min(low, v), max(high, v)
		}
	}
	if low > high {
		return 0, 0
	}
	return low, high
}
