package asset_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl32"
)

func TestARangeThatCannotBeUsedBecomesOneThatCan(t *testing.T) {
	for scale, want := range map[*asset.ColorScale][2]float32{
		{}: {0, 1}, {Min: 5, Max: -1}: {-1, 5}, {Min: 10, Max: 10}: {9, 11}, {Min: -10, Max: -10}: {-11, -9},
		{Min: math.NaN(), Max: 3}: {0, 1}, {Max: math.Inf(1)}: {0, 1}, {Max: 1e-60}: {0, 1}, {Min: -1e300, Max: 1e300}: {-1e37, 1e37},
		{Log: true}: {1, 10}, {Log: true, Max: 500}: {0.5, 500}, {Log: true, Min: -4, Max: -1}: {1, 10}, {Log: true, Min: 1e-30, Max: 0x1p100}: {0x1p100 / 1e50, 0x1p100},
	} {
		if low, high := scale.Range(); [2]float32{float32(low), float32(high)} != want {
			t.Errorf("%+v has the range %g to %g, want %v", *scale, low, high, want)
		}
	}
}

func TestAnyScaleColoursAnyValue(t *testing.T) {
	odd := []float64{0, -1, 1e-320, 1e-40, 3, 3.0000001, 1e38, 1e300, -1e300, math.Inf(1), math.Inf(-1), math.NaN()}
	for i := range len(odd) * len(odd) * 2 {
		s := asset.ColorScale{Min: odd[i/2%len(odd)], Max: odd[i/2/len(odd)], Log: i%2 == 1, Bands: (i%5 - 1) * (i%7*100 + 1)}
		if low, high := s.Range(); !(low < high && high-low < math.MaxFloat32) {
			t.Errorf("%+v has the range %g to %g", s, low, high)
		}
		for _, value := range odd {
			if c := s.At(value); c.A != 1 {
				t.Errorf("%+v gives %v for %g", s, c, value)
			}
		}
	}
}

func TestAMaterialKeepsItsOwnScale(t *testing.T) {
	given := asset.ColorScale{Bands: 4}
	m := asset.NewMaterial(asset.MaterialOptions{ColorScale: &given})
	before := m.Options()
	if m.SetRange(2, 3); given.Max != 0 || before.ColorScale.Max != 0 || m.ColorScale() != (asset.ColorScale{Min: 2, Max: 3, Bands: 4}) {
		t.Errorf("the scales are %+v, %+v and %+v", given, before.ColorScale, m.ColorScale())
	}
}

func TestSmoothingKeepsEachCornersScalar(t *testing.T) {
	nan := float32(math.NaN())
	g := asset.Geometry{
		Positions: []mgl32.Vec3{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 0, 0}, {1, 1, 0}, {0, 1, 0}},
		Scalars:   []float32{nan, 1, 2, nan, 3, 4},
	}
	smooth := g.WithSmoothNormals(1)
	var corners []float32
	for _, v := range smooth.Indices {
		corners = append(corners, smooth.Scalars[v])
	}
	if slices.Compare(corners, g.Scalars) != 0 || len(smooth.Positions) != 5 {
		t.Errorf("%d vertices have the corners %v", len(smooth.Positions), corners)
	}
	if g.Scalars = g.Scalars[1:]; g.Validate() == nil {
		t.Error("too few scalars are valid")
	}
}

func ExampleMaterial_SetRange() {
	material := asset.NewMaterial(asset.MaterialOptions{Shading: asset.Unlit, ColorScale: &asset.ColorScale{Bands: 5}})
	material.SetRange(-20, 30)
	fmt.Println(material.ColorScale().At(4).SRGB())
	// Output: 33 145 140 255
}

func ExampleMaterial_Param() {
	material := asset.NewMaterial(asset.MaterialOptions{Params: asset.Params{"roughness": asset.Float(0.5)}})
	fmt.Println(material.Param("roughness"))
	material.DeleteParam("roughness")
	fmt.Println(material.Param("roughness"))
	// Output:
	// 0.5
	// <nil>
}

func TestAScaleWithNoRangeIsFitted(t *testing.T) {
	values := []float32{float32(math.NaN()), 7, -2, 0, float32(math.Inf(1)), 0.5}
	for _, c := range []struct{ given, want asset.ColorScale }{
		{asset.ColorScale{}, asset.ColorScale{Min: -2, Max: 7}},
		{asset.ColorScale{Log: true}, asset.ColorScale{Log: true, Min: 0.5, Max: 7}},
		{asset.ColorScale{Max: 3}, asset.ColorScale{Max: 3}},
	} {
		if got := c.given.Fitted(values); got != c.want || c.given.Fitted(values[:1]) != c.given {
			t.Errorf("%+v became %+v, or changed with no value to fit", c.given, got)
		}
	}
}
