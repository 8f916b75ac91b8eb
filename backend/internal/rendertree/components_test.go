package rendertree_test

import (
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/rendertree"
	"github.com/diorama3d/diorama/ecs"
)

func TestSparseFindsItsRowsAfterManyComeAndGoAtOnce(t *testing.T) {
	world, random, entities := ecs.NewWorld(), rand.New(rand.NewPCG(1, 2)), make([]ecs.Entity, 40)
	for i := range entities {
		entities[i] = world.Spawn()
	}
	var sparse rendertree.Sparse[int]
	want := map[ecs.Entity]int{}
	for round := range 100 {
		var c arbiter.Column[int]
		for _, i := range random.Perm(len(entities))[:round%len(entities)] {
			if e := entities[i]; random.IntN(2) == 0 {
				c.Removed = append(c.Removed, e)
				delete(want, e)
			} else {
				want[e] = random.Int()
				c.Entities, c.Values = append(c.Entities, e), append(c.Values, want[e])
			}
		}
		sparse.Apply(&c)
		got := map[ecs.Entity]int{}
		for _, e := range entities {
			if value := sparse.Of(e); value != nil {
				got[e] = *value
			}
		}
		if len(sparse) != len(want) || !maps.Equal(got, want) {
			t.Fatalf("round %d: %d rows hold %v, want %v", round, len(sparse), got, want)
		}
	}
}
