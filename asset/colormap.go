package asset

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"sync"

	"github.com/diorama3d/diorama/internal/palettes"
)

// ColormapKind is how numbers pick a [Colormap]'s colours.
type ColormapKind uint8

// The kinds of colour map.
const (
	// Continuous gives each colour an equal share of a range.
	Continuous ColormapKind = iota
	// Cyclic does too, and starts again beyond the range, as suits an angle.
	Cyclic
	// Categorical gives the nth colour to the whole number n, and starts again when they run out.
	Categorical
)

const maxColormap = 4096

// Colormap is a table of colours for a [ColorScale]. It does not change. Package colormap has the
// usual ones, and blends others from a few colours. Nil and the zero value are viridis.
type Colormap struct {
	kind ColormapKind
	row  *Texture
}

var viridis = sync.OnceValue(func() *Colormap { return NewColormap(Continuous, palettes.Colors(palettes.Viridis)) })

// NewColormap returns a map with exactly these colours. It panics unless there are 1 to 4,096.
func NewColormap(kind ColormapKind, colors []color.NRGBA) *Colormap {
	if kind > Categorical || len(colors) == 0 || len(colors) > maxColormap {
		panic(fmt.Sprintf("asset: a colour map has kind %d and %d colours; give a named kind, and 1 to %d", kind, len(colors), maxColormap))
	}
	row := image.NewNRGBA(image.Rect(0, 0, len(colors), 1))
	for i, c := range colors {
		row.SetNRGBA(i, 0, c)
	}
	return &Colormap{kind, NewTexture(row)}
}

func (m *Colormap) orDefault() *Colormap {
	if m == nil || m.row == nil {
		return viridis()
	}
	return m
}

// Kind returns how numbers pick its colours.
func (m *Colormap) Kind() ColormapKind { return m.orDefault().kind }

// Len returns the number of its colours.
func (m *Colormap) Len() int { return m.Texture().Size().X }

// Texture returns its colours as one row of texels, which must not be changed.
func (m *Colormap) Texture() *Texture { return m.orDefault().row }

// Reversed returns a map with the colours in the other order.
func (m *Colormap) Reversed() *Colormap {
	colors, row := make([]color.NRGBA, m.Len()), m.Texture().Image()
	for i := range colors {
		colors[i] = row.NRGBAAt(i, 0)
	}
	slices.Reverse(colors)
	return NewColormap(m.Kind(), colors)
}

func (m *Colormap) color(i int) Color {
	c := m.Texture().Image().NRGBAAt(i, 0)
	return SRGB(c.R, c.G, c.B).WithAlpha(float32(c.A) / 255)
}
