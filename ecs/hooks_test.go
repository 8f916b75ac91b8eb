package ecs_test

import (
	"testing"

	"github.com/diorama3d/diorama/ecs"
)

func TestOnReplaceFollowsEachSetButNoPointer(t *testing.T) {
	w := ecs.NewWorld()
	ecs.OnReplace(w, func(_ ecs.Entity, h *Health) { *h *= 10 })
	e := w.Spawn(Health(1))
	got := []Health{ecs.Get[Health](w, e)}
	for _, write := range []func(){
		func() { ecs.Set(w, e, Health(2)) },
		func() { ecs.NewMap[Health](w).Set(e, 3) },
		func() { w.Add(e, Position{}, Health(4)) },
		func() { ecs.NewMap2[Position, Health](w).Set(e, Position{}, 5) },
		func() { *ecs.Mut[Health](w, e) = 6 },
	} {
		write()
		got = append(got, ecs.Get[Health](w, e))
	}
	equalSlices(t, "values", got, []Health{1, 20, 30, 40, 50, 6})
}

type needy struct{}

func (needy) OnFirstUse(w *ecs.World) {
	*ecs.Resource[Health](w)++
	ecs.NewQuery2[needy, Position](w)
}

func TestAFirstUserIsToldOnceInEachWorld(t *testing.T) {
	for name, use := range map[string]func(*ecs.World){
		"Spawn": func(w *ecs.World) { w.Spawn(Position{}, needy{}) },
		"Set":   func(w *ecs.World) { ecs.Set(w, w.Spawn(), needy{}) },
		"a map": func(w *ecs.World) { ecs.NewMap2[Position, needy](w).SpawnBatch(3, nil) },
	} {
		w, calls := ecs.NewWorld(), new(Health)
		ecs.SetResource(w, calls)
		use(w)
		use(w)
		equal(t, name, *calls, 1)
	}
}
