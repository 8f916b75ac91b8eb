//go:build unix

package cluster_test

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/cluster/master"
	"github.com/diorama3d/diorama/cluster/node"
	"github.com/diorama3d/diorama/cluster/wall"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/terrain"
	"github.com/go-gl/mathgl/mgl64"
)

func TestANodeThatIsFrozenOrKilledCostsOneDeadlineAndComesBack(t *testing.T) {
	w := testkit.Must(wall.Grid(2, 1, 120, 60))
	w.Deadline = 700 * time.Millisecond
	r := start(t, swinging(2000), w, master.Options{})
	r.spawn("r1c1")
	victim := r.spawn("r1c2")
	for _, fault := range []struct {
		name        string
		cause, mend func()
	}{
		{"frozen", func() { testkit.OK(t, victim.Signal(syscall.SIGSTOP)) }, func() { testkit.OK(t, victim.Signal(syscall.SIGCONT)) }},
		{"killed", func() { testkit.OK(t, victim.Kill()) }, func() { r.spawn("r1c2") }},
	} {
		r.await(master.InStep, r.step)
		pictureOf(t, r.Engine())
		before := r.status("r1c2")
		fault.cause()
		r.await(master.Lost, r.step, "r1c2")
		lost := r.status("r1c2")
		for range 10 {
			r.step()
		}
		if after, other := r.status("r1c2"), r.status("r1c1"); after.Missed != before.Missed+1 || after.Received != lost.Received || other.Frame < after.Frame+10 {
			t.Errorf("%s: from %+v to %+v, beside %+v; want one frame missed, and no more sent", fault.name, before, after, other)
		}
		fault.mend()
		r.await(master.InStep, r.step)
		r.expectInStep(fault.name)
	}
}

func TestASlowJoinerKeepsItsPlaceUnlessItsFramesPileUpOnTheWay(t *testing.T) {
	for _, frozen := range []bool{false, true} {
		closed, scene := filepath.Join(t.TempDir(), "gate"), swinging(30_000)
		scene.AddExtension(gate())
		testkit.OK(t, os.WriteFile(closed, nil, 0o600))
		r := start(t, scene, testkit.Must(wall.Grid(1, 1, 60, 60)), master.Options{})
		r.step()
		process := nodeProgram.With("GATE="+closed).Start(t, "node", "r1c1", "--nats", r.URL(), "--offscreen", "--cache-size", "0")
		if r.await(master.Joining, nil); frozen {
			testkit.OK(t, process.Signal(syscall.SIGSTOP))
		}
		// These are 32 MiB.
		for range 40 {
			r.step()
		}
		if s := r.status("r1c1"); frozen != (s.State == master.Lost) || frozen != (s.Received < 24<<20) {
			t.Errorf("frozen %v: it is %+v", frozen, s)
		}
		testkit.OK(t, errors.Join(process.Signal(syscall.SIGCONT), os.Remove(closed)))
		r.expectInStep("after the backlog")
	}
}

func TestAssetsCrossOnceThroughRestartsUnlessTheCacheIsCorrupt(t *testing.T) {
	t.Parallel()
	address, cache, w := testkit.FreeAddress(t), filepath.Join(t.TempDir(), "cache"), testkit.Must(wall.Grid(1, 1, 60, 40))
	scene := func() *frontend.Scene {
		scene := frontend.NewScene()
		scene.Spawn(components.Camera{}, components.LookAt(mgl64.Vec3{0, 600, 900}, mgl64.Vec3{}))
		scene.Spawn(components.Drawable{Mesh: asset.Sphere(200, 160), Material: flat(asset.RGB(1, 0, 0))}, components.At(0, 200, 0))
		testkit.Must(terrain.New(t.Context(), terrain.Options{Seed: 1, Size: 4000})).Spawn(scene)
		return scene
	}
	want := pictureOf(t, alone(t, scene(), w.Size()))
	nodeProgram.Start(t, "node", "r1c1", "--nats", address, "--offscreen", "--cache", cache)
	received := func() int64 {
		r := start(t, scene(), w, master.Options{Listen: address})
		defer func() { testkit.OK(t, r.Close()) }()
		expectAlike(t, "the picture", pictureOf(t, r.Engine()), want)
		return r.status("r1c1").Received
	}
	first, second := received(), received()
	files := testkit.Must(filepath.Glob(filepath.Join(cache, "*")))
	for _, path := range append(files, cache) {
		if mode := testkit.Must(os.Stat(path)).Mode(); mode.Perm()&0o077 != 0 {
			t.Errorf("%s is open to other users: %v", path, mode)
		}
	}
	for _, file := range files {
		data := testkit.Must(os.ReadFile(file))
		data[len(data)/2]++
		testkit.OK(t, os.WriteFile(file, data, 0o600))
	}
	if third := received(); len(files) < 4 || second > first/10 || third < first*9/10 {
		t.Errorf("%d files; %d bytes at first, %d with them cached and %d with them corrupt", len(files), first, second, third)
	}
}

func TestTheCacheKeepsToItsSizeAndLeavesOtherFilesAlone(t *testing.T) {
	const limit = 400 << 10
	cache, scene := t.TempDir(), frontend.NewScene()
	testkit.OK(t, os.WriteFile(filepath.Join(cache, "notes"), make([]byte, 2*limit), 0o600))
	r := start(t, scene, testkit.Must(wall.Grid(1, 1, 60, 40)), master.Options{Patient: true})
	r.hostAll(node.Options{NoGPU: true, Cache: cache, CacheBytes: limit})
	for i := range 12 {
		scene.Spawn(components.Drawable{Mesh: asset.Sphere(float32(2+i), 100)})
		r.step()
	}
	total := int64(-2 * limit)
	for _, entry := range testkit.Must(os.ReadDir(cache)) {
		total += testkit.Must(entry.Info()).Size()
	}
	if total < limit/2 || total > limit {
		t.Errorf("the cache holds %d bytes, want up to %d", total, limit)
	}
}

func TestFramesTooLargeToPushArePulled(t *testing.T) {
	r := start(t, swinging(90_000), testkit.Must(wall.Grid(1, 1, 60, 40)), master.Options{Patient: true})
	r.hostAll(node.Options{})
	r.step()
	r.step()
	r.expectInStep("large frames")
}
