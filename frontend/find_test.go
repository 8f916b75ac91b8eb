package frontend_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/jobs"
)

func TestFindingGivesWhatReadingEveryNameWould(t *testing.T) {
	s, random := frontend.NewScene(), rand.New(rand.NewPCG(4, 2))
	w, all := s.World(), []ecs.Entity{s.Spawn()}
	// The low numbers are common, and the high ones rare.
	name := func() components.Name { return components.Name(strconv.Itoa(random.IntN(1 + random.IntN(200)))) }
	// The early entities have large subtrees.
	pick := func() ecs.Entity { return all[random.IntN(1+random.IntN(1+random.IntN(len(all))))] }
	found := 0
	check := func(name components.Name) components.Name {
		t.Helper()
		other := func(e ecs.Entity) bool { own, _ := ecs.Lookup[components.Name](w, e); return own != name }
		var lowest, first ecs.Entity
		for rows := range ecs.NewQuery[components.Name](w).All() {
			for _, e := range rows.Entities {
				if !other(e) && (lowest == 0 || e.Index() < lowest.Index()) {
					lowest = e
				}
			}
		}
		root := pick()
		if inside := slices.DeleteFunc(slices.Collect(s.Subtree(root)), other); len(inside) > 0 {
			first, found = inside[0], found+1
		}
		got, ok := s.Find(string(name))
		gotIn, okIn := s.FindIn(root, string(name))
		if got != lowest || ok != (lowest != 0) || gotIn != first || okIn != (first != 0) {
			t.Fatalf("%q: found %v and %v, want %v and %v", name, got, gotIn, lowest, first)
		}
		return name
	}
	// A hook's entity is not among all yet, so the hook can only search.
	rename := func(_ ecs.Entity, own *components.Name) {
		if s.Find(string(*own)); random.IntN(4) == 0 {
			*own = name()
		}
	}
	ecs.OnAdd(w, rename)
	ecs.OnReplace(w, rename)
	for range 3000 {
		last := name()
		switch e := all[random.IntN(len(all))]; random.IntN(10) {
		case 0:
			ecs.Set(w, e, last)
		case 1:
			ecs.Remove[components.Name](w, e)
			s.SetHidden(pick(), random.IntN(2) == 0)
		case 2:
			if ecs.Has[components.Name](w, e) {
				*ecs.Mut[components.Name](w, e) = check(last)
			}
		case 3:
			if parent := pick(); !slices.Contains(slices.Collect(s.Subtree(e)), parent) {
				s.SetParent(e, parent)
			}
		case 4:
			if s.NextChild(e, 0) == 0 && e != all[0] {
				s.Destroy(e)
				all = slices.DeleteFunc(all, func(other ecs.Entity) bool { return other == e })
			}
		case 5:
			for rows := range ecs.NewQuery[components.Name](w).All() {
				if i := random.IntN(rows.Len()); i%2 == 0 {
					*rows.A.Mut(i) = check(last)
				} else {
					names := rows.A.Write()
					names[i] = check(last)
				}
			}
		case 6:
			ecs.NewMap[components.Name](w).SpawnBatch(1, func(rows ecs.Rows[components.Name]) {
				rows.A.Write()[0], all = check(last), append(all, rows.Entities[0])
			})
		default:
			all = append(all, s.SpawnChild(pick(), last))
		}
		if random.IntN(3) > 0 {
			check(last)
		}
	}
	if found < 200 {
		t.Errorf("only %d searches of subtrees found anything", found)
	}
}

// namedScene has a root with groups of ten, each of a wheel and nine with names of their own.
func namedScene(entities int) (s *frontend.Scene, root ecs.Entity, groups []ecs.Entity) {
	s = frontend.NewScene()
	root = s.Spawn()
	for i := range entities {
		switch i % 10 {
		case 0:
			groups = append(groups, s.SpawnChild(root, components.Name(strconv.Itoa(i))))
		case 9:
			s.SpawnChild(groups[i/10], components.Name("wheel"))
		default:
			s.SpawnChild(groups[i/10], components.Name(strconv.Itoa(i)))
		}
	}
	return s, root, groups
}

func TestFindInWorksInAParallelQuery(t *testing.T) {
	s, root, groups := namedScene(5000)
	pool := jobs.NewPool(3)
	defer pool.Close()
	for range 100 {
		s.Find("")
	}
	ecs.Set(s.World(), groups[20], components.Name("renamed"))
	ecs.NewQuery[components.Name](s.World()).Parallel(pool, func(ecs.Rows[components.Name]) {
		if got, _ := s.FindIn(root, "renamed"); got != groups[20] {
			t.Errorf("found %v, want %v", got, groups[20])
		}
	})
}

func BenchmarkFind(b *testing.B) {
	for _, entities := range []int{10_000, 1_000_000} {
		s, root, groups := namedScene(entities)
		for _, c := range []struct {
			name string
			find func(group int)
		}{
			{"Find", func(i int) { s.Find(strconv.Itoa(10 * i)) }},
			{"Find shared", func(int) { s.Find("wheel") }},
			{"Find renamed", func(i int) {
				ecs.Set(s.World(), s.NextChild(groups[i], 0), components.Name("new"))
				s.Find("new")
			}},
			{"FindIn root", func(i int) { s.FindIn(root, strconv.Itoa(10*i)) }},
			{"FindIn group", func(i int) { s.FindIn(groups[i], "wheel") }},
		} {
			b.Run(fmt.Sprintf("%s, %d", c.name, entities), func(b *testing.B) {
				for range 40 {
					c.find(0)
				}
				for i := 0; b.Loop(); i = (i + 7919) % len(groups) {
					c.find(i)
				}
			})
		}
	}
}
