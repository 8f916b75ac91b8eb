package tiles_test

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/jobs"
	"github.com/diorama3d/diorama/terrain"
	"github.com/go-gl/mathgl/mgl64"
)

func differing(a, b *image.NRGBA) (pixels int) {
	for i := 0; i < len(a.Pix); i += 4 {
		if !bytes.Equal(a.Pix[i:i+4], b.Pix[i:i+4]) {
			pixels++
		}
	}
	return pixels
}

func TestCullingNeverChangesThePicture(t *testing.T) {
	for name, options := range map[string]terrain.Options{"hills": hills, "planet": planet} {
		t.Run(name, func(t *testing.T) {
			r, random, behindHills, drawn, all := start(t, options, diorama.Options{}), rand.New(rand.NewPCG(7, 8)), 0, 0, 0
			sun := r.scene.Spawn(components.DirectionalLight{Direction: mgl64.Vec3{-1, -0.6, -0.7}})
			for i := range 10 {
				ecs.Mut[components.DirectionalLight](r.scene.World(), sun).Shadows = i%3 == 2
				ecs.Set(r.scene.World(), r.camera, components.Camera{Near: 0.01, FOV: 0.9, Orthographic: i == 9, Height: max(900, options.Radius)}.WithDefaults())
				over, along := direction(random).Mul(800), direction(random)
				up := r.land.GroundNow(over).Up
				r.stand(over, math.Pow(3, float64(i%5+1)), along.Sub(up.Mul(along.Dot(up)+0.1)))
				culled := r.picture()
				if drawn += r.land.Stats().Quads; i%3 != 2 {
					behindHills += r.system.Leaves() - r.land.Stats().Quads
				}
				r.spy.seesAll = true
				if n := differing(culled, r.picture()); n > 0 {
					t.Errorf("%d pixels of view %d differ", n, i)
				}
				all += r.land.Stats().Quads
				r.spy.seesAll = false
			}
			if drawn > all/2 || name == "hills" && behindHills == 0 {
				t.Errorf("%d of %d quads were drawn, and hills hid %d", drawn, all, behindHills)
			}
		})
	}
}

func TestAPlanetHidesItsFarSide(t *testing.T) {
	r := start(t, planet, diorama.Options{NoGPU: true})
	r.stand(mgl64.Vec3{0.1, 1, 0.2}, 1e5, mgl64.Vec3{0, -1, 0})
	ecs.Mut[components.Camera](r.scene.World(), r.camera).FOV = 0.01
	r.step()
	for _, p := range r.system.Patches() {
		if p != nil && p.Level > 0 && p.Face != 0 {
			t.Fatalf("it made %+v", p.Region)
		}
	}
}

func TestThePictureHasNoHistory(t *testing.T) {
	var want *image.NRGBA
	for _, workers := range []int{1, 5} {
		pool := jobs.NewPool(workers)
		t.Cleanup(pool.Close)
		options := planet
		options.CacheBytes = 4 << 20
		r, random := start(t, options, diorama.Options{Jobs: pool}), rand.New(rand.NewPCG(uint64(workers), 2))
		for visit := range 3 {
			r.stand(mgl64.Vec3{1, 1, 1.001}, 300, mgl64.Vec3{-1, -1, 0.5})
			before, got := r.land.Stats().Produced, r.picture()
			if want == nil {
				want = got
			}
			if n := differing(got, want); n > 0 || r.land.Stats().Produced == before {
				t.Errorf("with %d workers, %d pixels differ on visit %d, which has %+v", workers, n, visit, r.land.Stats())
			}
			stale := r.land.Stats().Produced + 400
			testkit.Until(t, "other tiles to fill the cache", func() bool {
				r.stand(direction(random), 3, direction(random))
				r.step()
				return r.land.Stats().Produced >= stale
			})
		}
	}
}

func TestASettledCameraRepeatsItsFrame(t *testing.T) {
	r := start(t, hills, diorama.Options{})
	r.stand(mgl64.Vec3{}, 20, mgl64.Vec3{1, -0.3, 0})
	still := r.picture()
	r = start(t, hills, diorama.Options{})
	r.stand(mgl64.Vec3{}, 20, mgl64.Vec3{1, -0.3, 0})
	r.spy.live = true
	r.settle()
	for range 3 {
		if n := differing(r.picture(), still); n > 0 || len(r.spy.steps) > 0 {
			t.Fatalf("%d pixels differ from a still's, after %d writes and dispatches", n, len(r.spy.steps))
		}
	}
}

func TestLateTilesLeaveNoGap(t *testing.T) {
	for _, options := range []terrain.Options{sampled, planet} {
		r, random := start(t, options, diorama.Options{Width: 200, Height: 150}), rand.New(rand.NewPCG(9, 1))
		r.spy.live = true
		for frame := range 60 {
			if frame%15 == 0 {
				// From this high the view is all ground, however coarse that is.
				over := [...]mgl64.Vec3{{1, 1, 1}, {0, 1, 1}}[frame/15%2].Add(direction(random).Mul(1e-3)).Mul(100)
				r.stand(over, max(150, options.Radius/200), r.land.GroundNow(over).Up.Mul(-3).Add(direction(random)))
			}
			if gap := testkit.Extent(r.picture(), testkit.Is(color.NRGBA{R: 255, B: 255, A: 255})); !gap.Empty() {
				t.Fatalf("frame %d shows the background in %v", frame, gap)
			}
		}
	}
}

// readout draws the low 24 bits of a number that a test's shader works out for each pixel.
func readout(t *testing.T, options terrain.Options, size image.Point, number string) (r *rig, read func(which int) []uint32) {
	options.Surface = asset.NewShader("readout", `
var<uniform> which: u32;
fn surface(in: Fragment) -> Surface {
    let n = `+number+`;
    var s = terrain_surface(in);
    s.color = engine_linear(unpack4x8unorm(n).rgb);
    return s;
}`)
	r = start(t, options, diorama.Options{Width: size.X, Height: size.Y})
	unlit := r.land.Material().Options()
	unlit.Shading = asset.Unlit
	r.land.Material().SetOptions(unlit)
	return r, func(which int) (numbers []uint32) {
		r.land.Material().SetParam("which", asset.Int(which))
		for pixels := r.picture().Pix; len(pixels) > 0; pixels = pixels[4:] {
			numbers = append(numbers, uint32(pixels[0])|uint32(pixels[1])<<8|uint32(pixels[2])<<16)
		}
		return numbers
	}
}

func TestTheGPUMakesTheSameHeights(t *testing.T) {
	const side, across = 37, 16
	options := planet
	options.CacheBytes = int64(across * across * 16 * side * side)
	r, read := readout(t, options, image.Pt(across*side, across*side),
		"bitcast<u32>(terrain_height(u32(in.clip.x / 37.0) + 16u * u32(in.clip.y / 37.0), floor(in.clip.xy % 37.0) - 2.0)) >> which")
	corner := mgl64.Vec3{1, 1, -1}
	r.stand(corner, 2, corner.Mul(-1))
	low, high := read(0), read(24)

	type point struct {
		level int
		at    mgl64.Vec3
	}
	l, heights, shared, worst := r.system.Layout(), map[point]float32{}, 0, 0.0
	for slot, p := range r.system.Patches() {
		for i := 0; p != nil && i < side*side; i++ {
			pixel, x, y := (slot/across*side+i/side)*across*side+slot%across*side+i%side, i%side-2, i/side-2
			h := math.Float32frombits(low[pixel] | high[pixel]<<24)
			worst = max(worst, math.Abs(float64(h-p.Heights[i])))
			if min(x, y) < 0 || max(x, y) > p.Cells {
				continue
			}
			key := point{p.Level, l.Cube(p.Face, p.Level, float64(p.X+x), float64(p.Y+y))}
			if other, ok := heights[key]; ok {
				if shared++; other != h {
					t.Fatalf("%v is both %v and %v", key, other, h)
				}
			}
			heights[key] = h
		}
	}
	if !(worst < 0.005) || shared < 3*l.Finest*side || r.land.Stats().Level != l.Finest {
		t.Errorf("the GPU is up to %v m from the CPU; %d samples are shared, in %+v", worst, shared, r.land.Stats())
	}
}

func TestGroundIsPreciseUnderfoot(t *testing.T) {
	const micrometres = 1e6
	r, read := readout(t, planet, image.Pt(24, 24), "u32((in.from_eye[which] + 8.0) * 1e6)")
	for _, over := range []mgl64.Vec3{{0.3, 0.5, 1}, {1, 1, 1}, {-0.9, 0.2, -0.4}} {
		eye := r.stand(over, 2, over.Mul(-1))
		x, y, z := read(0), read(1), read(2)
		for i := range x {
			drawn := eye.Add(mgl64.Vec3{float64(x[i]), float64(y[i]), float64(z[i])}.Mul(1 / micrometres)).Sub(mgl64.Vec3{8, 8, 8})
			if off := r.land.GroundNow(drawn).Point.Sub(drawn).Len(); !(off < 0.001) {
				t.Fatalf("over %v, pixel %d is %v m from the ground", over, i, off)
			}
		}
	}
}
