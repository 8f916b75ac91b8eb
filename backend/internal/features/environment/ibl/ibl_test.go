package ibl

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/x448/float16"
)

// A lamp near the pole and across the seam is where a blur by rows would go wrong.
func TestEveryLevelKeepsTheLightOfALampAndSpreadsItFurther(t *testing.T) {
	for _, row := range []int{20, 150} {
		panorama := newImage(600)
		for y := row; y < row+12; y++ {
			for x := -6; x < 6; x++ {
				panorama.row(y)[(x+600)%600] = mgl32.Vec3{100, 0, 0}
			}
		}
		want, brightest := meanRed(panorama), math.Inf(1)
		light := Prepare(panorama, 1.6, nil)
		for level, texels := 0, light.Texels; level < light.Levels; level++ {
			m, peak := newImage(light.Width>>level), 0.0
			for i := range m.Pixels {
				m.Pixels[i][0], texels = float16.Frombits(binary.LittleEndian.Uint16(texels)).Float32(), texels[8:]
				peak = max(peak, float64(m.Pixels[i][0]))
			}
			if got := meanRed(m); math.Abs(got/want-1) > 0.05 || peak > brightest {
				t.Errorf("row %d, level %d: the mean is %.4f and the peak %.2f, want %.4f and at most %.2f", row, level, got, peak, want, brightest)
			}
			brightest = peak
		}
	}
}

func meanRed(m Image) float64 {
	var sum, area float64
	for y := range m.Height {
		radius, _ := m.latitude(y)
		for _, p := range m.row(y) {
			sum, area = sum+radius*float64(p[0]), area+radius
		}
	}
	return sum / area
}

func speckled(width int) Image {
	m, random := newImage(width), rand.New(rand.NewPCG(1, 1))
	for i := range m.Pixels {
		m.Pixels[i] = mgl32.Vec3{random.Float32(), 100 * random.Float32(), float32(math.Pow(random.Float64(), 50))}
	}
	return m
}

func TestABlurIsTheMeanOverItsLobe(t *testing.T) {
	source := speckled(32)
	for _, width := range []int{32, 64} {
		for _, roughness := range []float64{0.3, 1} {
			got, alpha2 := source.blurred(width, roughness, nil), math.Pow(roughness, 4)
			for i, p := range got.Pixels {
				toward, _ := got.direction(i)
				var sum mgl32.Vec3
				var total float32
				for j, light := range source.Pixels {
					from, area := source.direction(j)
					cosine := float64(from.Dot(toward))
					spread := alpha2 / ((1+cosine)/2*(alpha2-1) + 1)
					if weight := float32(spread * spread * cosine); weight > negligible {
						sum, total = sum.Add(light.Mul(weight*area)), total+weight*area
					}
				}
				for c, want := range sum.Mul(1 / total) {
					if math.Abs(float64(p[c]-want)) > 1e-3*float64(want)+1e-4 {
						t.Fatalf("width %d, roughness %g: pixel %d is %v, want %v", width, roughness, i, p, sum.Mul(1/total))
					}
				}
			}
		}
	}
}

func BenchmarkPrepare(b *testing.B) {
	panorama := speckled(512)
	for b.Loop() {
		Prepare(panorama, 1.5, nil)
	}
}
