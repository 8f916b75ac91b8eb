package tiles_test

import (
	"context"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/terrain"
	"github.com/diorama3d/diorama/terrain/geo"
	"github.com/diorama3d/diorama/terrain/internal/heightfield"
	"github.com/diorama3d/diorama/terrain/internal/tiles"
	"github.com/go-gl/mathgl/mgl64"
)

// waves is an elevation whose pixels are not square, and whose tiles are fetched.
type waves struct{}

func (waves) Grid() geo.Grid { return geo.Grid{Width: 3000, Height: 1777, Pixel: mgl64.Vec2{0.7, 1.1}} }

func (waves) Range(image.Rectangle) (low, high float32) { return -40, 40 }

func (waves) Read(_ context.Context, level int, window image.Rectangle, into []float32) error {
	for i := range into {
		into[i] = float32(40 * math.Sin(float64((window.Min.X+i%window.Dx())<<level)/90) * math.Cos(float64((window.Min.Y+i/window.Dx())<<level)/70))
	}
	return nil
}

var sampled = terrain.Options{Elevation: waves{}, Grid: 4, CacheBytes: 24 << 20}

func direction(random *rand.Rand) mgl64.Vec3 {
	return mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Normalize()
}

// wander puts the camera anywhere, and on a planet often by an edge or a corner of the cube.
func (r *rig) wander(random *rand.Rand) {
	over, highest := direction(random).Mul(1400*random.Float64()), 3.0
	if r.land.Bounds().Max.X() > 1e6 {
		highest = 7
		over = [...]mgl64.Vec3{{1, 1, 1}, {-1, 0.3, 1}, direction(random)}[random.IntN(3)].Add(direction(random).Mul(math.Pow(10, -7*random.Float64())))
	}
	r.stand(over, math.Pow(10, highest*random.Float64()), direction(random))
}

func TestTreesAndCacheHoldWhileLoading(t *testing.T) {
	small := planet
	small.CacheBytes = 2 << 20
	for name, options := range map[string]terrain.Options{"hills": hills, "sampled": sampled, "planet": planet, "small cache": small} {
		t.Run(name, func(t *testing.T) {
			r, random, forced := start(t, options, diorama.Options{NoGPU: true, Width: 640, Height: 480}), rand.New(rand.NewPCG(1, 2)), 0
			r.scene.Spawn(components.DirectionalLight{Shadows: true})
			for jump := range 12 {
				r.wander(random)
				for frame := range 10 {
					// The last frame has all its tiles, and the others whichever came in time.
					r.spy.live = frame < 9
					r.step()
					testkit.OK(t, r.system.CheckCache())
					testkit.OK(t, r.system.CheckTrees())
					forced += r.system.Forced()
				}
				r.spy.seesAll = jump%3 == 0
			}
			if forced == 0 {
				t.Error("no quad had to meet a late one")
			}
		})
	}
}

func TestViewsShareTiles(t *testing.T) {
	r := start(t, hills, diorama.Options{NoGPU: true, Width: 320, Height: 240})
	r.stand(mgl64.Vec3{}, 5, mgl64.Vec3{1, -0.2, 0})
	r.step()
	alone := r.land.Stats()

	twin := r.scene.Spawn(components.Camera{}, ecs.Get[components.Transform](r.scene.World(), r.camera))
	testkit.OK(t, r.scene.SetFrameGraph(fg.Group(fg.Camera(r.camera, fg.Forward()), fg.Camera(twin, fg.Forward()))))
	r.step()
	if both := r.land.Stats(); both.Produced != alone.Produced || both.Quads != 2*alone.Quads {
		t.Errorf("a second view of the same made %+v of %+v", both, alone)
	}
	ecs.Mut[components.Transform](r.scene.World(), twin).Position[2] += 700
	r.step()
	testkit.OK(t, r.system.CheckTrees())
	if apart := r.land.Stats(); apart.Used <= alone.Used || apart.Unused != 0 {
		t.Errorf("a view elsewhere made %+v of %+v", apart, alone)
	}
}

func TestAFullCacheLowersDetailAndRecovers(t *testing.T) {
	options := hills
	options.CacheBytes = 1 << 20
	for _, live := range []bool{false, true} {
		r := start(t, options, diorama.Options{NoGPU: true, Width: 1920, Height: 1080})
		r.spy.live = live
		r.stand(mgl64.Vec3{}, 2, mgl64.Vec3{1, -0.2, 0})
		r.settle()
		tight, problems := r.land.Stats(), r.engine.Problems()
		if tight.Detail >= 1 || tight.Quads == 0 || int64(tight.Bytes) > options.CacheBytes || len(problems) != 1 || !strings.Contains(problems[0].Message, "cache holds only") {
			t.Errorf("near the ground it has %+v and %v", tight, problems)
		}
		r.stand(mgl64.Vec3{}, 9000, mgl64.Vec3{0, -1, 0})
		r.settle()
		if got := r.land.Stats(); got.Detail != 1 || len(r.engine.Problems()) != 0 {
			t.Errorf("far above it has %+v and %v", got, r.engine.Problems())
		}
	}
}

func TestShadowsGiveWayToWhatIsSeen(t *testing.T) {
	for _, lens := range []components.Camera{{}, {FOV: 0.3}, {Orthographic: true, Height: 40}} {
		options := hills
		seen := func(shadows bool) (terrain.Stats, []diorama.Problem) {
			r := start(t, options, diorama.Options{NoGPU: true, Width: 1280, Height: 720})
			testkit.OK(t, r.scene.SetFrameGraph(fg.Default()))
			r.scene.Spawn(components.DirectionalLight{Shadows: shadows})
			ecs.Set(r.scene.World(), r.camera, lens)
			r.stand(mgl64.Vec3{}, 60, mgl64.Vec3{1, -0.5, 0})
			r.step()
			return r.land.Stats(), r.engine.Problems()
		}
		// The cache then holds little more than the view needs by itself.
		alone, _ := seen(false)
		options.CacheBytes = int64(alone.Bytes) * int64(alone.Used+12) / int64(alone.Used+alone.Unused+alone.Free)
		if got, problems := seen(true); got.Detail != 1 || got.Level != alone.Level || got.Quads <= alone.Quads || len(problems) > 0 {
			t.Errorf("%+v: with shadows it has %+v and %v, and without %+v", lens, got, problems, alone)
		}
	}
}

// settle steps until a frame changes nothing.
func (r *rig) settle() {
	r.t.Helper()
	testkit.Eventually(r.t, "the tiles to settle", func() error {
		before := r.land.Stats()
		if r.step(); before != r.land.Stats() || before.Loading > 0 {
			return fmt.Errorf("it has %+v", r.land.Stats())
		}
		return nil
	})
}

func TestAWindowKeepsToItsBudgetAndLooksAhead(t *testing.T) {
	options := sampled
	options.TilesPerFrame = 3
	r := start(t, options, diorama.Options{NoGPU: true})
	r.stand(mgl64.Vec3{}, 2, mgl64.Vec3{1, -0.2, 0})
	r.step()
	needed := r.land.Stats().Used

	r = start(t, options, diorama.Options{NoGPU: true})
	r.spy.live = true
	r.stand(mgl64.Vec3{}, 2, mgl64.Vec3{1, -0.2, 0})
	r.step()
	testkit.Until(t, "the tiles to load", func() bool {
		before := r.land.Stats().Produced
		if r.step(); r.land.Stats().Produced > before+3 {
			t.Fatalf("a frame produced %d tiles", r.land.Stats().Produced-before)
		}
		return r.land.Stats().Loading == 0
	})
	if got := r.land.Stats(); got.Used <= needed {
		t.Errorf("it has %+v, and no more than the %d tiles that a still needs", got, needed)
	}
}

func TestEachTileIsMadeOnceAfterItsInputs(t *testing.T) {
	r, random := start(t, sampled, diorama.Options{NoGPU: true}), rand.New(rand.NewPCG(5, 6))
	made := map[extension.Layer]heightfield.Region{}
	for range 10 {
		r.wander(random)
		r.step()
		patches := r.system.Patches()
		for _, s := range r.spy.steps {
			if s.output.Texture == 0 {
				continue
			}
			tile := patches[s.output.Index].Region
			if _, again := made[s.output]; again {
				t.Fatalf("%+v of %+v is made again", s.output, tile)
			}
			for _, input := range s.inputs {
				got, parent := made[input], tile.Coarser()
				parent.X, parent.Y, parent.Cells = parent.X/tile.Cells*tile.Cells, parent.Y/tile.Cells*tile.Cells, tile.Cells
				if own := input.Texture != s.output.Texture; own && got != tile || !own && tile.Level > 0 && got != parent {
					t.Fatalf("%+v reads %+v, which holds %+v", tile, input, got)
				}
			}
			made[s.output] = tile
		}
	}
	if produced := r.land.Stats().Produced; len(made) != 3*produced || produced < 50 {
		t.Errorf("%d layers were made for %d tiles", len(made), produced)
	}
	for request, times := range r.fetched {
		if times != 1 {
			t.Errorf("%+v was fetched %d times", request, times)
		}
	}
}

func TestRemovingAndClosingCancelWork(t *testing.T) {
	for _, remove := range []bool{true, false} {
		r := start(t, sampled, diorama.Options{})
		started, cancelled := make(chan bool, 1), make(chan bool, 1)
		var waiting atomic.Int32
		r.gate = func(ctx context.Context, request tiles.Request) error {
			if request.Level < 3 {
				return nil
			}
			if waiting.Add(1) == 1 {
				started <- true
				defer close(cancelled)
			}
			<-ctx.Done()
			return ctx.Err()
		}
		r.spy.live = true
		r.stand(mgl64.Vec3{}, 2, mgl64.Vec3{1, -0.2, 0})
		testkit.Until(t, "a fetch to start", func() bool { r.step(); return len(started) > 0 })
		if remove {
			r.scene.Destroy(r.entity)
			r.step()
			if r.step(); r.spy.held != 0 || len(r.spy.steps) != 0 || r.engine.Stats().Drawn != 0 {
				t.Errorf("it holds %d resources, and a frame has %v and %+v", r.spy.held, r.spy.steps, r.engine.Stats())
			}
		} else {
			testkit.OK(t, r.engine.Close())
		}
		testkit.Receive(t, "the fetch to be cancelled", cancelled)
	}
}
