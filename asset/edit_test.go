package asset_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/go-gl/mathgl/mgl32"
)

func numbered(from, count int) asset.Geometry {
	g := asset.Geometry{Topology: asset.Points}
	for i := range count {
		g.Positions, g.Colors = append(g.Positions, mgl32.Vec3{float32(from + i)}), append(g.Colors, asset.RGB(float32(from+i), 0, 0))
	}
	return g
}

// follower is a copy of a mesh, kept up by its changes.
type follower struct {
	asset.Geometry
	version uint64
}

func (f *follower) catchUp(t *testing.T, mesh *asset.Mesh, want asset.Geometry) asset.MeshChange {
	t.Helper()
	change := mesh.Since(f.version)
	change.Apply(&f.Geometry)
	if !slices.Equal(f.Positions, want.Positions) || !slices.Equal(f.Colors, want.Colors) {
		t.Fatalf("the copy differs, going from version %d to %d", f.version, change.Version)
	}
	f.version = change.Version
	return change
}

func TestChangesKeepCopiesExactHoweverFarBehindAndLeaveLentSlicesAlone(t *testing.T) {
	random, mesh := rand.New(rand.NewPCG(1, 1)), &asset.Mesh{}
	followers, want := map[int]*follower{1: {}, 7: {}, 700: {}}, numbered(0, 0)
	var lent, asLent asset.Geometry
	for step := 1; step <= 2100; step++ {
		count, part := len(want.Positions), numbered(100*step, 1+random.IntN(20))
		var err error
		switch at := random.IntN(count + 1); {
		case step%5 == 0 && count > 30:
			err, want.Positions, want.Colors = mesh.Truncate(count-15, 0), want.Positions[:count-15], want.Colors[:count-15]
		case at+len(part.Colors) <= count && step%2 == 0:
			err = mesh.Edit(at, asset.Geometry{Colors: part.Colors})
			copy(want.Colors[at:], part.Colors)
		default:
			err, want.Positions, want.Colors = mesh.Append(part), append(want.Positions, part.Positions...), append(want.Colors, part.Colors...)
		}
		if err != nil || !reflect.DeepEqual(lent.Colors, asLent.Colors) {
			t.Fatalf("step %d: error %v, or a write to lent slices", step, err)
		}
		if step%50 == 0 {
			lent, _ = mesh.Geometry()
			asLent = lent.Clone()
		}
		for every, f := range followers {
			if step%every != 0 {
				continue
			}
			change := f.catchUp(t, mesh, want)
			if every == 1 && (len(change.Patches) > 1 || len(change.Patches) == 1 && len(change.Patches[0].Colors) != len(part.Colors) || change.Whole != nil && step > 1) {
				t.Fatalf("step %d: one edit came as %+v", step, change)
			}
		}
	}
}

func TestBadEditsSayWhyAndChangeNothing(t *testing.T) {
	box := asset.Box(1, 1, 1)
	before, _ := box.Geometry()
	one := asset.Geometry{Positions: make([]mgl32.Vec3, 1), Normals: make([]mgl32.Vec3, 1), UVs: [2][]mgl32.Vec2{make([]mgl32.Vec2, 1)}}
	indexing := func(indices ...uint32) asset.Geometry { g := one; g.Indices = indices; return g }
	for want, err := range map[string]error{
		"the mesh's topology":      box.Append(numbered(0, 3)),
		"0 normals for 3 vertices": box.Append(asset.Geometry{Positions: make([]mgl32.Vec3, 3)}),
		"index 2 is 25":            box.Append(indexing(0, 24, 25)),
		"whole primitives":         box.Append(indexing(0)),
		"no colours to change":     box.Edit(0, numbered(0, 1)),
		"from number 24":           box.Edit(24, one),
		"not finite":               box.Edit(0, asset.Geometry{Positions: []mgl32.Vec3{{float32(math.NaN())}}}),
		"EditIndices":              box.Edit(0, indexing(0)),
		"from number 35":           box.EditIndices(35, []uint32{0, 0}),
		"only 4 positions":         box.Truncate(4, 12),
		"cannot keep 3 vertices":   box.Truncate(3, 0),
		"replaced whole":           box.Append(asset.Geometry{Joints: make([][4]uint16, 1)}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if after, _ := box.Geometry(); !reflect.DeepEqual(after, before) || box.Since(0).Edited {
		t.Error("the mesh changed")
	}
}

func TestManyScatteredEditsOfALargeMeshSendOnlyWhatTheyChange(t *testing.T) {
	const edits, apart = 1000, 300
	want, mesh, f := numbered(0, edits*apart), &asset.Mesh{}, &follower{}
	if err := mesh.SetGeometry(want); err != nil {
		t.Fatal(err)
	}
	f.catchUp(t, mesh, want)
	for i := range edits {
		at := i * 7 % edits * apart
		want.Colors[at] = asset.White()
		if err := mesh.Edit(at, asset.Geometry{Colors: want.Colors[at:][:1]}); err != nil {
			t.Fatal(err)
		}
	}
	if patches := f.catchUp(t, mesh, want).Patches; len(patches) != edits || slices.ContainsFunc(patches, func(p asset.MeshPatch) bool { return len(p.Colors) != 1 }) {
		t.Errorf("%d edits of one vertex came as %d patches, or longer ones", edits, len(patches))
	}
}
