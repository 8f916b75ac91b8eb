package environment_test

import (
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/backendtest"
	"github.com/diorama3d/diorama/backend/internal/backendtest/rig"
	"github.com/diorama3d/diorama/components"
	"github.com/go-gl/mathgl/mgl64"
)

func TestTheSkyAndThePanoramaCostNothingWithoutAnEnvironment(t *testing.T) {
	scene, _ := backendtest.Boxes(1)
	r, build := rig.Of(t, scene)
	build()
	bytes := r.Out.Counts.GPUBytes
	if r.Out.Counts.DrawCalls != 1 || strings.Contains(r.Sources(), "engine_panorama") {
		t.Errorf("with none, there are %d draws, or a shader reads a panorama", r.Out.Counts.DrawCalls)
	}
	e := scene.Spawn(components.Environment{Panorama: asset.NewPanorama(8, func(mgl64.Vec3) asset.Color { return asset.White() })})
	if build(); r.Out.Counts.DrawCalls != 2 || !strings.Contains(r.Sources(), "engine_panorama") || r.Out.Counts.GPUBytes <= bytes {
		t.Errorf("with one, the counts are %+v, or no shader reads it", r.Out.Counts)
	}
	scene.Destroy(e)
	if build(); r.Out.Counts.DrawCalls != 1 || r.Out.Counts.GPUBytes != bytes {
		t.Errorf("after it, the counts are %+v, want %d bytes", r.Out.Counts, bytes)
	}
}
