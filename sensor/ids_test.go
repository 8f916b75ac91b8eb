package sensor

import (
	"math/rand/v2"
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

func TestASensorSaysWhenItsIDsRunOut(t *testing.T) {
	var s Sensor
	s.ids.enrol([]arbiter.SensedGroup{{Entity: 1, Count: 1 << 30}, {Entity: 2, Count: 1 << 30}, {Entity: 3, Count: 1 << 30}, {Entity: 4, Count: 1 << 30}})
	if _, err := s.develop(&arbiter.Capture{}); err == nil {
		t.Error("there is no error")
	}
}
