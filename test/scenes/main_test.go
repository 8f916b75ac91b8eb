// Package scenes_test tests the whole engine: cameras, transforms and edits, and that a picture depends on the scene alone.
package scenes_test

import (
	"testing"

	"github.com/diorama3d/diorama/internal/testkit/stage"
)

func TestMain(m *testing.M) { stage.Main(m) }
