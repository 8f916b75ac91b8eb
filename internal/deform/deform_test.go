package deform_test

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/deform"
	"github.com/go-gl/mathgl/mgl32"
)

// shift is a joint that moves along X by its own number.
func shift(joint int) *affine.Matrix { return &affine.Matrix{0: 1, 3: float64(joint), 5: 1, 10: 1} }

func TestWeightsAreReadAsTheGPUReadsThem(t *testing.T) {
	g := asset.Geometry{
		Positions: make([]mgl32.Vec3, 4),
		Joints:    [][4]uint16{{2, 4, 9, 9}, {65535, 9, 9, 9}, {9, 4, 9, 9}, {2, 9, 9, 9}},
		Weights:   []mgl32.Vec4{{3, 1}, {}, {0, 0.5}, {1, 1e-6}},
	}
	asked := map[int]int{}
	got := deform.Apply(g, nil, func(joint int) *affine.Matrix {
		asked[joint]++
		return shift(joint)
	})
	if want := []mgl32.Vec3{{2.5}, {65535}, {4}, {2}}; !slices.Equal(got.Positions, want) {
		t.Errorf("the positions are %v, want %v", got.Positions, want)
	}
	if want := map[int]int{2: 1, 4: 1, 65535: 1}; !maps.Equal(asked, want) {
		t.Errorf("the joints were asked for %v times, want %v", asked, want)
	}
	if got.Joints != nil || got.Weights != nil || g.Positions[0] != (mgl32.Vec3{}) {
		t.Error("the result has joints, or the source was written to")
	}
}

func TestMorphsComeBeforeAMirroringSkin(t *testing.T) {
	g := asset.Geometry{
		Positions: []mgl32.Vec3{{1}}, Normals: []mgl32.Vec3{{1}}, Tangents: []mgl32.Vec4{{0, 1, 0, 1}},
		Joints: [][4]uint16{{}}, Weights: []mgl32.Vec4{{1}},
		Targets: []asset.MorphTarget{{Positions: []mgl32.Vec3{{4}}, Normals: []mgl32.Vec3{{4}}}},
	}
	got := deform.Apply(g, []float32{0.5, 7}, func(int) *affine.Matrix { return &affine.Matrix{0: -2, 5: 3, 10: 1} })
	if got.Positions[0] != (mgl32.Vec3{-6}) || got.Normals[0] != (mgl32.Vec3{-1}) || got.Tangents[0] != (mgl32.Vec4{0, 1, 0, -1}) {
		t.Errorf("got %v, %v and %v", got.Positions, got.Normals, got.Tangents)
	}
	if still := deform.Apply(g, []float32{0}, nil); &still.Positions[0] != &g.Positions[0] || still.Targets != nil {
		t.Error("a mesh that did not move was copied, or kept its targets")
	}
	if far := deform.Apply(g, nil, func(int) *affine.Matrix { return &affine.Matrix{3: 1e99, 7: math.NaN()} }); far.Positions[0] != (mgl32.Vec3{math.MaxFloat32}) {
		t.Errorf("an overflow gave %v", far.Positions)
	}
}

func BenchmarkSkin(b *testing.B) {
	const vertices = 10_000
	g := asset.Geometry{Positions: make([]mgl32.Vec3, vertices), Weights: slices.Repeat([]mgl32.Vec4{{0.4, 0.3, 0.2, 0.1}}, vertices)}
	for i := range uint16(vertices) {
		g.Joints = append(g.Joints, [4]uint16{i % 50, i % 7, i % 11, i % 13})
	}
	for b.Loop() {
		deform.Apply(g, nil, shift)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/vertices, "ns/vertex")
}
