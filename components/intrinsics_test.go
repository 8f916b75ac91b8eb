package components_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama/components"
)

func ExampleCamera_WithIntrinsics() {
	kinect := components.Intrinsics{Width: 640, Height: 480, FX: 517.3, FY: 516.5, CX: 318.6, CY: 255.3}
	half := components.Camera{}.WithIntrinsics(kinect).Intrinsics(320, 240)
	fmt.Printf("%.2f %.2f %.2f %.2f\n", half.FX, half.FY, half.CX, half.CY)
	// Output: 258.65 258.25 159.05 127.40
}

func TestIntrinsicsComeBackAsTheyWereGiven(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 1000 {
		k := components.Intrinsics{
			Width: 1 + random.IntN(4000), Height: 1 + random.IntN(4000),
			FX: 10 + 5000*random.Float64(), FY: 10 + 5000*random.Float64(), CX: 2000 * random.NormFloat64(), CY: 2000 * random.NormFloat64(),
		}
		got := components.Camera{Orthographic: i%2 == 0}.WithIntrinsics(k).Intrinsics(k.Width, k.Height)
		if !(math.Abs(got.FX-k.FX)+math.Abs(got.FY-k.FY)+math.Abs(got.CX-k.CX)+math.Abs(got.CY-k.CY) < 1e-8) {
			t.Fatalf("%+v came back as %+v", k, got)
		}
	}
}

func TestAPlainCameraIsCentredBetweenItsMiddlePixels(t *testing.T) {
	k := components.Camera{FOV: math.Pi / 2}.Intrinsics(640, 480)
	if k.CX != 319.5 || k.CY != 239.5 || k.FX != k.FY || math.Abs(k.FY-240) > 1e-9 {
		t.Errorf("got %+v", k)
	}
}
