package backend_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/backendtest"
	"github.com/diorama3d/diorama/backend/internal/backendtest/rig"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit/churn"
	"github.com/diorama3d/diorama/internal/wire"
	"github.com/go-gl/mathgl/mgl64"
)

// The left half draws everything in entity order, for comparing with a naive
// list. The right half is an ordinary culled and sorted view.
func mirrorGraph() framegraph.Node {
	everything := framegraph.FrustumCulling(false, framegraph.Sort([]framegraph.SortKey{framegraph.ByEntity},
		framegraph.Layers(framegraph.LayerFilter{Any: components.DefaultLayer}, framegraph.Forward())))
	return framegraph.Group(
		framegraph.Viewport(framegraph.Rect{Width: 0.5, Height: 1}, everything),
		framegraph.Viewport(framegraph.Rect{X: 0.5, Width: 0.5, Height: 1}, framegraph.Forward()))
}

func TestBackendEqualsANaiveRecomputation(t *testing.T) {
	for seed, size := range []struct{ entities, edits, frames, workers int }{
		{0, 5, 150, 1}, {20, 30, 80, 2}, {200, 20, 40, 3}, {200, 400, 15, 8}, {5000, 6, 12, 4},
	} {
		t.Run(fmt.Sprintf("%+v", size), func(t *testing.T) {
			c := churn.New(uint64(seed), size.entities)
			if err := c.Scene.SetFrameGraph(mirrorGraph()); err != nil {
				t.Fatal(err)
			}
			s := backendtest.NewSender(t, c.Scene, size.workers)
			direct, remote := rig.New(t, s.Pool, backendtest.Roomy), rig.New(t, s.Pool, backendtest.Roomy)
			encoder, decoder, instances := wire.NewEncoder(), wire.NewDecoder(), 0
			for frame := range size.frames {
				c.Edit(size.edits)
				if frame%10 == 9 {
					c.MoveAll()
				}
				batch := s.Commit()
				viaBytes := remote.Run(decoded(t, decoder)(encoder.Encode(wire.Frame{Batch: batch})))
				got := direct.Run(batch)
				afresh := rig.New(t, s.Pool, backendtest.Roomy).Run(decoded(t, wire.NewDecoder())(encoder.Snapshot().Encode(nil)))
				if !slices.Equal(got, viaBytes) || !slices.Equal(got, afresh) {
					t.Fatalf("frame %d: %d instances drawn directly, %d through bytes and %d from a snapshot, or they differ",
						frame, len(got), len(viaBytes), len(afresh))
				}
				left := slices.DeleteFunc(got, func(d rig.Drawn) bool { return d.Viewport.Min.X > 0 })
				if err := compareWithNaive(c, left); err != nil {
					t.Fatalf("frame %d: %v", frame, err)
				}
				instances += len(left)
			}
			if instances < size.frames {
				t.Errorf("only %d instances were compared", instances)
			}
		})
	}
}

func decoded(t *testing.T, d *wire.Decoder) func(wire.Encoded, error) *arbiter.Batch {
	return func(encoded wire.Encoded, err error) *arbiter.Batch {
		var f wire.Frame
		if err == nil {
			f, err = d.Decode(encoded.Data, nil)
		}
		if err != nil {
			t.Fatal(err)
		}
		return f.Batch
	}
}

func compareWithNaive(c *churn.Churn, got []rig.Drawn) error {
	var opaque, blended []ecs.Entity
	for _, e := range c.Alive() {
		drawable, ok := ecs.Lookup[components.Drawable](c.Scene.World(), e)
		if !ok || c.Scene.Hidden(e) || backendtest.InheritedLayers(c.Scene, e)&components.DefaultLayer == 0 || math.IsNaN(naiveWorld(c.Scene, e)[12]) {
			continue
		}
		switch g, _ := drawable.Mesh.Geometry(); {
		case g.Primitives() == 0:
		case drawable.Material.Options().AlphaMode == asset.Blend:
			blended = append(blended, e)
		default:
			opaque = append(opaque, e)
		}
	}
	want := slices.Concat(opaque, blended)
	if len(got) != len(want) {
		return fmt.Errorf("%d instances drawn, want %d", len(got), len(want))
	}
	for i, e := range want {
		if err := compareInstance(c.Scene, e, got[i]); err != nil {
			return fmt.Errorf("%v: %w", e, err)
		}
	}
	return nil
}

func compareInstance(scene *frontend.Scene, e ecs.Entity, got rig.Drawn) error {
	world := naiveWorld(scene, e)
	for row, values := range got.Record.Rows {
		matrix := mgl64.Vec4{float64(values[0]), float64(values[1]), float64(values[2]), float64(values[3]) + float64(got.Record.High[row])}
		if want := world.Row(row); matrix.Sub(want).Len() > 1e-6*want.Len() {
			return fmt.Errorf("row %d is %v, want %v", row, matrix, want)
		}
	}
	r, g, b, a := naiveTint(scene, e).SRGB()
	drawable := ecs.Get[components.Drawable](scene.World(), e)
	geometry, _ := drawable.Mesh.Geometry()
	options := drawable.Material.Options()

	want := got
	want.Record.Tint = uint32(r) | uint32(g)<<8 | uint32(b)<<16 | uint32(a)<<24
	want.Material.Color, want.Blend = options.Color, options.AlphaMode == asset.Blend
	want.Count, want.Clockwise = uint32(3*geometry.Primitives()), world.Det() < 0
	if got != want {
		return fmt.Errorf("drawn as %+v, want %+v", got, want)
	}
	return nil
}

// naiveTint rounds to eight bits at each step from the root, as the backend does.
func naiveTint(scene *frontend.Scene, e ecs.Entity) asset.Color {
	rounded := func(c asset.Color) asset.Color {
		r, g, b, a := c.SRGB()
		return asset.SRGB(r, g, b).WithAlpha(float32(a) / 255)
	}
	tint, ok := ecs.Lookup[components.Tint](scene.World(), e)
	if !ok {
		tint = components.Tint(asset.White())
	}
	own, group := rounded(asset.Color(tint)), scene.Parent(e)
	for group != 0 && ecs.Has[components.Drawable](scene.World(), group) {
		group = scene.Parent(group)
	}
	if group == 0 {
		return own
	}
	by := naiveTint(scene, group)
	return rounded(asset.Color{R: own.R * by.R, G: own.G * by.G, B: own.B * by.B, A: own.A * by.A})
}

func naiveWorld(scene *frontend.Scene, e ecs.Entity) mgl64.Mat4 {
	if e == 0 {
		return mgl64.Ident4()
	}
	world := naiveWorld(scene, scene.Parent(e))
	if t, ok := ecs.Lookup[components.Transform](scene.World(), e); ok {
		return world.Mul4(mgl64.Translate3D(t.Position.Elem())).Mul4(t.Rotation.Mat4()).Mul4(mgl64.Scale3D(t.Scale.Elem()))
	}
	return world
}
