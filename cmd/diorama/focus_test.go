package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
)

func TestFFliesBackToTheModel(t *testing.T) {
	file := filepath.Join(t.TempDir(), "triangle.obj")
	testkit.OK(t, os.WriteFile(file, []byte("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"), 0o600))
	v := view(t, file)
	eye := v.shown.studio.Camera
	framed := v.scene.WorldPosition(eye)
	ecs.Mut[components.Transform](v.scene.World(), eye).Position[0] += 50
	v.tap(frontend.KeyF)
	v.scene.Update(6 * time.Second)
	if got := v.scene.WorldPosition(eye); got.Sub(framed).Len() > 0.01 {
		t.Errorf("the camera is at %v, want %v", got, framed)
	}
}
