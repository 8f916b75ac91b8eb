package records

import (
	"slices"
	"testing"

	"github.com/diorama3d/diorama/backend/internal/backendtest"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

func TestTheLogSurvivesFillingUpAndItsSerialsWrapping(t *testing.T) {
	scene, boxes := backendtest.Boxes(300)
	m := backendtest.NewMirror(t, scene)
	l, visible := New(m.Tree, m.GPU), &culling.Visible{Query: culling.Query{Unculled: true}}
	l.first, l.next = lastSerial-2000, lastSerial-2000
	var onGPU, memory []shader.Record
	for frame := range 40 {
		for _, e := range boxes[:200] {
			ecs.Mut[components.Transform](scene.World(), e).Position[0] = float64(frame) / 64
		}
		m.Sync()
		visible.Find(m.Tree)
		if err := l.Update([]*culling.Visible{visible}, nil, &memory); err != nil {
			t.Fatal(err)
		}
		onGPU = arrays.Lengthened(onGPU, l.Table.Capacity/recordVectors)
		for _, p := range m.Frame.Paints {
			copy(onGPU[(p.Rect.Min.Y*shader.TableWidth+p.Rect.Min.X)/recordVectors:], arrays.Cast[shader.Record](p.Pixels))
		}
		for i, e := range boxes {
			if got, want := onGPU[visible.Items[i].Slot].High, ecs.Get[components.Transform](scene.World(), e).Position; got != affine.Narrow(want) {
				t.Fatalf("frame %d: box %d is at %v, want %v", frame, i, got, want)
			}
		}
	}
	if l.next > 10_000 {
		t.Errorf("the serial numbers are at %d, so they never wrapped", l.next)
	}
}

func TestARequestWithAnOriginHasItsOwnRecordUntilItsEntityMoves(t *testing.T) {
	scene, boxes := backendtest.Boxes(2)
	m := backendtest.NewMirror(t, scene)
	l, request := New(m.Tree, m.GPU), &Request{}
	written := func() (at []mgl32.Vec3) {
		var memory []shader.Record
		m.Sync()
		request.Set(boxes[1].Index(), mgl64.Vec3{5, 0, 0})
		if err := l.Update(nil, []*Request{request}, &memory); err != nil {
			t.Fatal(err)
		}
		for _, r := range memory {
			at = append(at, r.High)
		}
		return at
	}
	first, still := written(), written()
	ecs.Mut[components.Transform](scene.World(), boxes[1]).Position[1] = 2
	if moved := written(); !slices.Equal(first, []mgl32.Vec3{{0, 0, -1}, {5, 0, -1}}) || len(still) > 0 || !slices.Equal(moved, []mgl32.Vec3{{0, 2, -1}, {5, 2, -1}}) {
		t.Errorf("wrote %v, then %v, then %v", first, still, moved)
	}
}
