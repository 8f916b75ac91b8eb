package sensor

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/ecs"
)

func TestEachObjectKeepsOneIDOfItsOwn(t *testing.T) {
	type object struct {
		entity   ecs.Entity
		instance int
	}
	var n numbering
	random, ids, objects := rand.New(rand.NewPCG(1, 2)), map[object]uint32{}, map[uint32]object{}
	for range 20_000 {
		// Entities share indices, and instances come in any order, as they do when a recording is sought in.
		o := object{ecs.Entity(random.IntN(3)<<32 | []int{1, 2, 3, firstSpare + 1}[random.IntN(4)]), -1}
		if random.IntN(4) > 0 {
			g := arbiter.SensedGroup{Entity: o.entity, First: random.IntN(3000), Count: 1 + random.IntN(20)}
			n.enrol([]arbiter.SensedGroup{g})
			o.instance = g.First + random.IntN(g.Count)
		}
		id := n.of(o.entity, o.instance)
		if holder, taken := objects[id]; id == 0 || id >= 1<<idBits || taken && holder != o || ids[o] != 0 && ids[o] != id {
			t.Fatalf("%v has the id %d, and had %d; that was the id of %v", o, id, ids[o], holder)
		}
		ids[o], objects[id] = id, o
	}
}

func TestALongRunGivesAgainOnlyTheIDsOfWhatIsGone(t *testing.T) {
	type object struct {
		entity   ecs.Entity
		instance int
	}
	var n numbering
	const born, alive, frames = 70_001, 300_000, 600
	var before map[object]uint32
	for frame := range frames {
		// Two emitters, a forest that stays, and a heap and an entity that are replaced now and then.
		generation := ecs.Entity(frame / 7 << 32)
		groups := []arbiter.SensedGroup{
			{Entity: 1, First: frame * born, Count: alive}, {Entity: 2, First: frame * 3, Count: 10}, {Entity: 3, Count: 1_000_000}, {Entity: generation | 4, Count: 200_000},
		}
		n.enrol(groups)
		now := map[object]uint32{{generation | 5, -1}: n.of(generation|5, -1), {6, -1}: n.of(6, -1)}
		for _, g := range groups {
			const apart = 2003
			for i := (g.First + apart - 1) / apart * apart; i < g.First+g.Count; i += apart {
				now[object{g.Entity, i}] = n.of(g.Entity, i)
			}
		}
		for o, id := range now {
			if id == 0 || id >= 1<<idBits || before[o] != 0 && before[o] != id {
				t.Fatalf("in frame %d, %v has the id %d, and had %d", frame, o, id, before[o])
			}
		}
		before = now
		expectNoneShared(t, &n)
	}
	if len(n.blocks[1]) > frames/2 {
		t.Errorf("%d blocks of particles are remembered", len(n.blocks[1]))
	}
}

func expectNoneShared(t *testing.T, n *numbering) {
	t.Helper()
	all := slices.Concat(slices.Collect(maps.Values(n.blocks))...)
	slices.SortFunc(all, func(a, b block) int { return cmp.Compare(a.number, b.number) })
	for i, b := range all[1:] {
		if all[i].number+uint32(all[i].end-all[i].first) > b.number {
			t.Fatalf("%v and %v share numbers", all[i], b)
		}
	}
}

func TestIDsOutgrowAColourOnlyWhileTheSceneDoes(t *testing.T) {
	var n numbering
	for i, count := range []int{12_700_000, 12_700_000, 20_000_000, 20_000_000, 12_700_000, 12_700_000} {
		e := ecs.Entity(i + 1)
		n.enrol([]arbiter.SensedGroup{{Entity: e, Count: count}})
		if id := max(n.of(e, 0), n.of(e, count-1)); id >= 1<<idBits != (count > 12_700_000) {
			t.Errorf("scene %d, of %d instances, has the id %d", i, count, id)
		}
		expectNoneShared(t, &n)
	}
}

func TestASensorSaysWhenItsIDsRunOut(t *testing.T) {
	var s Sensor
	s.ids.enrol([]arbiter.SensedGroup{{Entity: 1, Count: 1 << 30}, {Entity: 2, Count: 1 << 30}, {Entity: 3, Count: 1 << 30}, {Entity: 4, Count: 1 << 30}})
	if _, err := s.develop(&arbiter.Capture{}); err == nil {
		t.Error("there is no error")
	}
}
