package colormap_test

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/colormap"
)

func TestValuesGetMatplotlibsColours(t *testing.T) {
	data, err := os.ReadFile("testdata/matplotlib.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[2:] {
		var (
			name  string
			s     asset.ColorScale
			value float64
			want  [3]float64
		)
		if _, err := fmt.Sscan(line, &name, &s.Min, &s.Max, &s.Log, &s.Bands, &value, &want[0], &want[1], &want[2]); err != nil {
			t.Fatal(err)
		}
		if s.Map, err = colormap.Named(name); err != nil {
			t.Fatal(err)
		}
		r, g, b, _ := s.At(value).SRGB()
		for i, got := range [...]uint8{r, g, b} {
			if math.Abs(float64(got)-255*want[i]) > 0.52 {
				t.Errorf("%s: got %d, %d, %d", line, r, g, b)
			}
		}
	}
}

func TestEachNameGivesItsMap(t *testing.T) {
	all := []func() *asset.Colormap{
		colormap.Cividis, colormap.Coolwarm, colormap.Grey, colormap.Inferno, colormap.Magma,
		colormap.Plasma, colormap.Tab10, colormap.Turbo, colormap.Twilight, colormap.Viridis,
	}
	for i, name := range colormap.Names() {
		if m, err := colormap.Named(strings.ToUpper(name)); err != nil || m.Texture() != all[i]().Texture() {
			t.Errorf("%s is another map, or %v", name, err)
		}
	}
	if _, err := colormap.Named("jet"); err == nil || !strings.Contains(err.Error(), "turbo") {
		t.Errorf("got %v, want a list of the maps", err)
	}
}

func TestOwnMaps(t *testing.T) {
	red, green, blue := asset.RGB(1, 0, 0), asset.RGB(0, 1, 0), asset.RGB(0, 0, 1)
	for name, c := range map[string]struct {
		m     *asset.Colormap
		value float64
		want  asset.Color
	}{
		"first":            {colormap.New(red, green, blue), 0, red},
		"between":          {colormap.New(red, green, blue), 0.2, asset.SRGB(153, 102, 0)},
		"last":             {colormap.New(red, green, blue), 1, blue},
		"one colour":       {colormap.New(green), 0.7, green},
		"no colour":        {colormap.New(), 0, asset.SRGB(68, 1, 84)},
		"a category":       {colormap.Categories(red, green, blue), 1.2, green},
		"past the last":    {colormap.Categories(red, green, blue), 3, red},
		"before the first": {colormap.Categories(red, green, blue), -1, blue},
		"no category":      {colormap.Categories(), 0, asset.SRGB(31, 119, 180)},
	} {
		if got := (asset.ColorScale{Map: c.m}).At(c.value); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestRangePassesOverWhatIsNotFinite(t *testing.T) {
	for want, values := range map[[2]float64][]float64{
		{-2, 7}: {math.NaN(), 7, math.Inf(1), -2, math.Inf(-1), 3}, {4, 4}: {4}, {0, 0}: {math.NaN()},
	} {
		if low, high := colormap.Range(values); [2]float64{low, high} != want {
			t.Errorf("%v run from %g to %g", values, low, high)
		}
	}
}

func Example() {
	temperatures := []float32{12.5, 31, float32(math.NaN()), 18}
	scale := asset.ColorScale{Map: colormap.Inferno()}
	scale.Min, scale.Max = colormap.Range(temperatures)
	fmt.Println(scale.Range())
	fmt.Println(scale.At(31).SRGB())
	// Output:
	// 12.5 31
	// 252 255 164 255
}
