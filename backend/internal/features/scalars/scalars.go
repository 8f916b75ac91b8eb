// Package scalars is the feature that colours by value: a material's colour scale, applied to a number
// for each vertex or for each instance.
package scalars

import (
	_ "embed"

	"github.com/diorama3d/diorama/backend/internal/feature"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/shader"
)

var (
	//go:embed scalars.wgsl
	source string
	chunk  = shader.MustParse(source, nil)
)

// New returns the feature.
func New(tree *rendertree.Tree, shaders *shader.Library, problems *report.Report) feature.Feature {
	shaders.Add(chunk)
	m := &mistakes{tree: tree, report: problems}
	return feature.Feature{Apply: m.apply, Prepare: m.check}
}
