package arbiter_test

import (
	"testing"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/plan"
)

func (r *rig) crowd(n int) (all []ecs.Entity) {
	ecs.NewMap2[components.Transform, gauge](r.World).SpawnBatch(n, func(rows ecs.Rows2[components.Transform, gauge]) {
		all = append(all, rows.Entities...)
	})
	return all
}

func TestOnlyChangedRowsAreSentOnce(t *testing.T) {
	r := newRig(t)
	all := r.crowd(10)
	equal(t, "first rows", r.commit().Rows(), 20)
	equal(t, "pending", r.source.Pending(), false)
	equal(t, "quiet rows", r.commit().Rows(), 0)

	for i := range 100 {
		ecs.Set(r.World, all[3], components.At(float64(i), 0, 0))
	}
	r.Add(all[5], struct{ Unmirrored int }{})
	equal(t, "pending", r.source.Pending(), true)
	b := r.commit()
	equal(t, "rows", b.Rows(), 1)
	equal(t, "entities", arbiter.Transforms.In(b).Entities, all[3:4])
	equal(t, "values", arbiter.Transforms.In(b).Values, []components.Transform{components.At(99, 0, 0)})
}

func TestAReusedIndexIsInBothLists(t *testing.T) {
	r := newRig(t)
	old := r.Spawn(components.Name("old"))
	r.commit()
	r.Destroy(old)
	heir := r.Spawn(components.Name("heir"))
	b := r.commit()
	equal(t, "lists", [][]ecs.Entity{arbiter.Names.In(b).Removed, arbiter.Names.In(b).Entities}, [][]ecs.Entity{{old}, {heir}})
	equal(t, "index limit", b.IndexLimit > int(heir.Index()), true)
}

func TestPlanAndCapturesAreSentOnce(t *testing.T) {
	r := newRig(t)
	r.commit()
	r.port.Plan = &plan.Plan{Linear: true}
	equal(t, "pending plan", r.source.Pending(), true)
	equal(t, "plan", r.commit().Plan, &arbiter.Plan{Linear: true})
	r.port.Captures = []arbiter.Request{{Name: "a"}}
	equal(t, "pending capture", r.source.Pending(), true)
	equal(t, "captures", r.commit().Captures, []arbiter.Request{{Name: "a"}})
	b := r.commit()
	equal(t, "sent again", b.Plan != nil || b.Captures != nil || r.source.Pending(), false)
	r.port.Extensions = append(r.port.Extensions, arbiter.Extension{Name: "late"})
	equal(t, "pending extension", r.source.Pending(), true)
	equal(t, "extension", r.commit().Extensions[1].Name, "late")
}

func TestLongAndShortRunsLandInPlace(t *testing.T) {
	r := newRig(t)
	all := r.crowd(40_000)
	r.commit()
	var want []ecs.Entity
	at := 0
	for _, run := range []int{1, 255, 256, 3, 8192, 8193, 1, 20_000, 2} {
		want = append(want, all[at:at+run]...)
		at += run + 1
	}
	for _, e := range want {
		r.Add(e, components.At(float64(e), 0, 0), gauge{float64(e)})
	}
	b := r.commit()
	raw := &b.Extensions[0].Columns[0]
	equal(t, "entities", [][]ecs.Entity{arbiter.Transforms.In(b).Entities, raw.Entities}, [][]ecs.Entity{want, want})
	for i, g := range gauges().Values(raw) {
		if e := float64(want[i]); g.Level != e || arbiter.Transforms.In(b).Values[i].Position.X() != e {
			t.Fatalf("row %d holds %v and %v, want %v", i, g, arbiter.Transforms.In(b).Values[i], e)
		}
	}
}

func TestASteadyCommitAllocatesNothing(t *testing.T) {
	r := newRig(t)
	r.crowd(20_000)
	drawn := r.draw(asset.Box(1, 1, 1), nil)
	query := ecs.NewQuery2[components.Transform, gauge](r.World)
	allocations := testing.AllocsPerRun(20, func() {
		for rows := range query.All() {
			rows.A.Write()
			rows.B.Mut(7)
		}
		ecs.Mut[components.Drawable](r.World, drawn)
		r.settle()
	})
	equal(t, "rows", r.batch.Rows(), 20_002)
	equal(t, "allocations", allocations, 0)
}

func TestSpareMemoryIsGivenBack(t *testing.T) {
	r := newRig(t)
	all := r.crowd(20_000)
	kept := func(frames int) [2]bool {
		for range frames {
			r.Add(all[0], components.At(1, 2, 3), gauge{4})
			r.commit()
		}
		return [2]bool{cap(arbiter.Transforms.In(&r.batch).Values) >= len(all), cap(r.batch.Extensions[0].Columns[0].Values) >= len(all)}
	}
	equal(t, "kept at first", kept(100), [2]bool{true, true})
	equal(t, "kept later", kept(100), [2]bool{})
	equal(t, "rows", r.batch.Rows(), 2)
}

func TestValuesRefuseAColumnOfAnotherType(t *testing.T) {
	defer func() { equal(t, "panicked", recover() != nil, true) }()
	gauges().Values(&arbiter.RawColumn{Entities: make([]ecs.Entity, 1), Values: make([]byte, 4)})
}
