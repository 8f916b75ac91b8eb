// Package materials_test tests the whole engine: shading, textures and users' shaders.
package materials_test

import (
	"testing"

	"github.com/diorama3d/diorama/internal/testkit/stage"
)

func TestMain(m *testing.M) { stage.Main(m) }
