package picking_test

import (
	"context"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/backendtest"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	fg "github.com/diorama3d/diorama/framegraph"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/plan"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/internal/testkit/churn"
	"github.com/diorama3d/diorama/internal/testkit/stage"
	"github.com/go-gl/mathgl/mgl64"
)

// worldTriangle is one triangle of a scene, counter-clockwise from its front.
type worldTriangle struct {
	entity      ecs.Entity
	index       int
	corners     [3]mgl64.Vec3
	layers      components.Layers
	doubleSided bool
}

func worldTriangles(c *churn.Churn) (all []worldTriangle) {
	s := c.Scene
	for _, e := range c.Alive() {
		d, ok := ecs.Lookup[components.Drawable](s.World(), e)
		if !ok || s.Hidden(e) {
			continue
		}
		g, _ := d.Mesh.Geometry()
		m, corners := s.WorldMatrix(e), slices.Collect(g.Corners())
		for i := range len(corners) / 3 {
			w := worldTriangle{entity: e, index: i, layers: backendtest.InheritedLayers(s, e), doubleSided: d.Material.Options().DoubleSided}
			for k, p := range corners[3*i:][:3] {
				w.corners[k] = mgl64.TransformCoordinate(mgl64.Vec3{float64(p[0]), float64(p[1]), float64(p[2])}, m)
			}
			if m.Det() < 0 {
				slices.Reverse(w.corners[:])
			}
			all = append(all, w)
		}
	}
	return all
}

// meet intersects a ray of unit direction with the triangle's plane, and checks the edges.
func (w *worldTriangle) meet(ray frontend.Ray) (frontend.Hit, bool) {
	c := &w.corners
	normal := c[1].Sub(c[0]).Cross(c[2].Sub(c[0])).Normalize()
	slope := normal.Dot(ray.Direction)
	distance := normal.Dot(c[0].Sub(ray.Origin)) / slope
	if !(distance >= 0 && distance <= ray.MaxDistance) || slope > 0 && !w.doubleSided || !plan.LayerFilter(ray.Layers).Passes(w.layers) {
		return frontend.Hit{}, false
	}
	point := ray.Origin.Add(ray.Direction.Mul(distance))
	for k := range c {
		if c[(k+1)%3].Sub(c[k]).Cross(point.Sub(c[k])).Dot(normal) < 0 {
			return frontend.Hit{}, false
		}
	}
	return frontend.Hit{Entity: w.entity, Triangle: w.index, Point: point, Normal: normal.Mul(-math.Copysign(1, slope)), Distance: distance}, true
}

func sameHit(a, b frontend.Hit) bool {
	return a.Entity == b.Entity && a.Triangle == b.Triangle &&
		a.Point.Sub(b.Point).Len()+a.Normal.Sub(b.Normal).Len()+math.Abs(a.Distance-b.Distance) < 1e-6
}

// compareRays checks random rays against every triangle, and returns how many hit.
func compareRays(t *testing.T, c *churn.Churn, random *rand.Rand) (hits int) {
	t.Helper()
	triangles := worldTriangles(c)
	vector := func() mgl64.Vec3 { return mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()} }
	for i := range 12 {
		ray := frontend.Ray{Origin: vector().Mul(8), Direction: vector().Normalize(), MaxDistance: []float64{6, math.Inf(1)}[i%2]}
		ray.Layers.None = components.Layers(i % 3 & 2)
		var want []frontend.Hit
		for k := range triangles {
			if hit, ok := triangles[k].meet(ray); ok {
				want = append(want, hit)
			}
		}
		got, ok := c.Scene.Raycast(ray)
		nearer := func(h frontend.Hit) bool { return !ok || h.Distance < got.Distance-1e-6 }
		if slices.ContainsFunc(want, nearer) || ok && !slices.ContainsFunc(want, func(h frontend.Hit) bool { return sameHit(h, got) }) {
			t.Fatalf("%+v: got %+v, want the nearest of %+v", ray, got, want)
		}
		if ok {
			hits++
		}
	}
	return hits
}

func TestRaycastAgreesWithBruteForce(t *testing.T) {
	// Few entities or many edits mean a scan, and calm frames let the tree be built.
	for seed, size := range []struct{ entities, edits, calm, rounds, inFlight int }{
		{400, 40, 0, 12, 1}, {2500, 300, 0, 3, 16}, {2500, 2, 70, 5, 3},
	} {
		t.Run(fmt.Sprintf("%+v", size), func(t *testing.T) {
			c, random := churn.New(uint64(seed), size.entities), rand.New(rand.NewPCG(uint64(seed), 2))
			material := ecs.Get[components.Drawable](c.Scene.World(), c.Alive()[0]).Material
			material.SetOptions(asset.MaterialOptions{DoubleSided: true})
			e, hits := stage.NewEngine(t, c.Scene, diorama.Options{NoGPU: true, FramesInFlight: size.inFlight}), 0
			stage.Step(t, e, size.calm)
			for range size.rounds {
				c.Edit(size.edits)
				stage.Step(t, e, 1)
				hits += compareRays(t, c, random)
			}
			if hits < 10 {
				t.Errorf("only %d rays hit", hits)
			}
		})
	}
}

func TestRaysAnswerForTheLastFrame(t *testing.T) {
	scene, _ := stage.New(t)
	front, back := scene.Spawn(stage.Card(1, nil), components.At(0, 0, 1)), scene.Spawn(stage.Card(1, nil))
	expectPicks := func(when string, want ecs.Entity) {
		t.Helper()
		cast, _ := scene.Raycast(frontend.Ray{Origin: mgl64.Vec3{0, 0, 5}, Direction: mgl64.Vec3{0, 0, -1e-200}})
		picked, ok := scene.Pick(stage.Side/2, stage.Side/2)
		_, hasRay := scene.RayAt(stage.Side/2, stage.Side/2)
		if cast.Entity != want || picked.Entity != want || ok != (want != 0) || hasRay != ok {
			t.Errorf("%s: cast %v and picked %v, with a ray: %v; want %v", when, cast, picked, hasRay, want)
		}
	}
	expectPicks("without an engine", 0)
	e := stage.NewEngine(t, scene, diorama.Options{NoGPU: true})
	expectPicks("before a frame", 0)
	stage.Step(t, e, 1)
	scene.SetHidden(front, true)
	if err := e.Resize(2, 2); err != nil {
		t.Fatal(err)
	}
	expectPicks("after edits", front)
	if allocations := testing.AllocsPerRun(10, func() { scene.Pick(stage.Side/2, stage.Side/2) }); allocations > 1 {
		t.Errorf("a pick allocates %v times", allocations)
	}
	scene.Destroy(front)
	scene.Spawn(stage.Card(1, nil), components.At(0, 0, 2))
	expectPicks("after a death", back)
	if err := e.Close(); err != nil {
		t.Fatal(err)
	}
	expectPicks("after closing", 0)
}

func TestRaysOnUnusualMeshes(t *testing.T) {
	ball, _ := asset.Sphere(1, 16).Geometry()
	lazy := asset.LazyMesh("ball", func(context.Context) (asset.Geometry, error) { return ball, nil })
	loads := 0
	once := asset.LazyMesh("ball", func(context.Context) (asset.Geometry, error) {
		if loads++; loads > 1 {
			return asset.Geometry{}, fs.ErrNotExist
		}
		return ball, nil
	})
	points, err := asset.NewMesh(asset.Geometry{Topology: asset.Points, Positions: ball.Positions})
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		mesh         *asset.Mesh
		flatten, top float64
		hit, boxed   bool
	}{
		"a ball is missed at its box's corner": {mesh: asset.Sphere(1, 16), flatten: 1},
		"so is a lazy one":                     {mesh: lazy, flatten: 1},
		"but for one that loads only once":     {once, 1, 1, true, true},
		"a box scaled flat":                    {asset.Box(2, 2, 2), 0, 0, true, false},
		"points":                               {mesh: points, flatten: 1},
	} {
		scene, _ := stage.New(t)
		scene.Spawn(components.Drawable{Mesh: c.mesh}, components.At(0, 0, 0).Scaled(1, c.flatten, 1))
		stage.Step(t, stage.NewEngine(t, scene, diorama.Options{NoGPU: true}), 1)
		hit, ok := scene.Raycast(frontend.Ray{Origin: mgl64.Vec3{0.95, 5, 0.9}, Direction: mgl64.Vec3{0, -3, 0}})
		miss := math.Abs(hit.Distance-5+c.top) + hit.Normal.Sub(mgl64.Vec3{0, 1, 0}).Len()
		if ok != c.hit || ok && !(miss < 1e-6) || (hit.Triangle == -1) != c.boxed {
			t.Errorf("%s: got %+v, %v", name, hit, ok)
		}
	}
}

func TestRaycastRefusesABrokenRay(t *testing.T) {
	up := mgl64.Vec3{0, 1, 0}
	for _, ray := range []frontend.Ray{{}, {Direction: up, MaxDistance: -1}, {Direction: up, Origin: up.Mul(math.NaN())}} {
		func() {
			defer func() { testkit.ExpectError(t, fmt.Errorf("%v", recover()), "frontend: cannot cast") }()
			frontend.NewScene().Raycast(ray)
		}()
	}
}

func TestClearsAndNoPicking(t *testing.T) {
	scene, _ := stage.New(t)
	near := scene.Spawn(stage.Card(2, nil), components.At(0, 0, 1))
	far := scene.Spawn(stage.Card(1, nil), components.Layers(2))
	e, overlay := stage.NewEngine(t, scene, diorama.Options{NoGPU: true}), fg.Layers(fg.LayerFilter{Any: 2}, fg.Forward())
	for name, c := range map[string]struct {
		over         fg.Node
		middle, edge ecs.Entity
	}{
		"shared depth": {overlay, near, near},
		"ClearDepth":   {fg.ClearDepth(overlay), far, near},
		"Clear":        {fg.Clear(stage.Black, overlay), far, 0},
		"NoPicking":    {fg.NoPicking(fg.ClearDepth(overlay)), near, near},
	} {
		stage.SetGraph(t, scene, fg.Group(fg.Forward(), c.over))
		stage.Step(t, e, 1)
		middle, _ := scene.Pick(stage.Side/2, stage.Side/2)
		edge, _ := scene.Pick(1, 1)
		_, outside := scene.Pick(stage.Side, 1)
		if middle.Entity != c.middle || edge.Entity != c.edge || outside {
			t.Errorf("%s: picked %v and %v, and outside: %v; want %v and %v", name, middle.Entity, edge.Entity, outside, c.middle, c.edge)
		}
	}
}
