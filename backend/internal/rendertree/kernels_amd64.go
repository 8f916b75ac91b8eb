//go:build !purego

package rendertree

import (
	"github.com/diorama3d/diorama/backend/internal/resources"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/spatial"
	"golang.org/x/sys/cpu"
)

// bounds gives the assembly the offsets of a type from another package.
type bounds resources.Bounds //nolint:unused // the assembly uses it

// vectors are the constants that the assembly loads, four lanes each.
type vectors struct {
	one, two, tiny, largestPart, slack, largestSphere [4]float64
	absent                                            spatial.Sphere
}

var kernelVectors = vectors{
	one: [4]float64{1, 1, 1, 1}, two: [4]float64{2, 2, 2, 2}, tiny: [4]float64{affine.Tiny, affine.Tiny, affine.Tiny, affine.Tiny},
	largestPart:   [4]float64{largestPart, largestPart, largestPart, largestPart},
	slack:         [4]float64{3: spatial.Slack},
	largestSphere: [4]float64{3: spatial.MaxRadius},
	absent:        spatial.Absent(),
}

func (b *block) bound(marks uint64) (broken uint64) {
	if !cpu.X86.HasAVX2 || marks == 0 {
		return b.boundPortable(marks)
	}
	return boundAVX2(b, &kernelVectors, marks)
}

// boundAVX2 is boundPortable, with x, y, z and the radius in four lanes. It checks
// no index: the tree has made or checked each of them before this runs.
//
//go:noescape
func boundAVX2(b *block, constants *vectors, marks uint64) (broken uint64)
