package instances_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/backendtest"
	"github.com/diorama3d/diorama/backend/internal/backendtest/rig"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestAGroupRepeatsItsMembersAndOnlyInstancesInViewGetRecords(t *testing.T) {
	scene, _ := backendtest.Boxes(0)
	group := scene.Spawn(components.Instances{Positions: []mgl64.Vec3{{-1, 0, 0}, {0, 0, 50}, {1, 0, 0}}}, components.At(0, 0, -3))
	member := scene.SpawnChild(group, components.Drawable{Mesh: asset.Box(1, 1, 1)}, components.At(0, 1, 0))
	r, build := rig.Of(t, scene)
	all := build()
	if len(all) != 2 || all[0].Record.High != (mgl32.Vec3{-1, 1, -3}) || all[1].Record.High != (mgl32.Vec3{1, 1, -3}) || r.Records != 2 || r.Out.Counts.DrawCalls != 1 {
		t.Errorf("drew %+v, with %+v", all, r.Out.Counts)
	}
	if build(); r.Records != 0 {
		t.Errorf("with no change, %d records were sent", r.Records)
	}
	ecs.Set(scene.World(), member, components.Emitter{})
	if all, problems := build(), fmt.Sprint(r.Out.Feedback.Problems); len(all) != 0 || !strings.Contains(problems, "repeated twice over") {
		t.Errorf("repeated twice, %d are drawn, and the problems are %s", len(all), problems)
	}
}
