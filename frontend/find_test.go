package frontend_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/jobs"
)

// renamer edits a scene's names and tree at random, and checks searches against reading every name.
type renamer struct {
	*rand.Rand
	t     *testing.T
	scene *frontend.Scene
	all   []ecs.Entity
	found int
}

// name returns a number. The low ones are common, and the high ones rare.
func (r *renamer) name() components.Name {
	return components.Name(strconv.Itoa(r.IntN(1 + r.IntN(200))))
}

// pick prefers the early entities, which so get large subtrees.
func (r *renamer) pick() ecs.Entity { return r.all[r.IntN(1+r.IntN(1+r.IntN(len(r.all))))] }

func (r *renamer) check(name components.Name) components.Name {
	r.t.Helper()
	s, root := r.scene, r.pick()
	other := func(e ecs.Entity) bool { own, _ := ecs.Lookup[components.Name](s.World(), e); return own != name }
	var lowest, first ecs.Entity
	for _, e := range r.all {
		if !other(e) && (lowest == 0 || e.Index() < lowest.Index()) {
			lowest = e
		}
	}
	if inside := slices.DeleteFunc(slices.Collect(s.Subtree(root)), other); len(inside) > 0 {
		first, r.found = inside[0], r.found+1
	}
	got, ok := s.Find(string(name))
	gotIn, okIn := s.FindIn(root, string(name))
	if got != lowest || ok != (lowest != 0) || gotIn != first || okIn != (first != 0) {
		r.t.Fatalf("%q: found %v and %v, want %v and %v", name, got, gotIn, lowest, first)
	}
	return name
}

// edit often searches between taking a pointer and writing through it.
func (r *renamer) edit(name components.Name) {
	s, w := r.scene, r.scene.World()
	switch e := r.all[r.IntN(len(r.all))]; r.IntN(10) {
	case 0:
		ecs.Set(w, e, name)
	case 1:
		ecs.Remove[components.Name](w, e)
		s.SetHidden(r.pick(), r.IntN(2) == 0)
	case 2:
		if ecs.Has[components.Name](w, e) {
			*ecs.Mut[components.Name](w, e) = r.check(name)
		}
	case 3:
		if parent := r.pick(); !slices.Contains(slices.Collect(s.Subtree(e)), parent) {
			s.SetParent(e, parent)
		}
	case 4:
		if s.NextChild(e, 0) == 0 && e != r.all[0] {
			s.Destroy(e)
			r.all = slices.DeleteFunc(r.all, func(other ecs.Entity) bool { return other == e })
		}
	case 5:
		for rows := range ecs.NewQuery[components.Name](w).All() {
			if i := r.IntN(rows.Len()); i%2 == 0 {
				*rows.A.Mut(i) = r.check(name)
			} else {
				rows.A.Write()[i] = r.check(name)
			}
		}
	case 6:
		ecs.NewMap[components.Name](w).SpawnBatch(1, func(rows ecs.Rows[components.Name]) {
			r.all = append(r.all, rows.Entities[0])
			rows.A.Write()[0] = r.check(name)
		})
	default:
		r.all = append(r.all, s.SpawnChild(r.pick(), name))
	}
}

func TestFindingGivesWhatReadingEveryNameWould(t *testing.T) {
	s := frontend.NewScene()
	r := &renamer{Rand: rand.New(rand.NewPCG(4, 2)), t: t, scene: s, all: []ecs.Entity{s.Spawn()}}
	rename := func(_ ecs.Entity, own *components.Name) {
		if s.Find(string(*own)); r.IntN(4) == 0 {
			*own = r.name()
		}
	}
	ecs.OnAdd(s.World(), rename)
	ecs.OnReplace(s.World(), rename)
	for range 3000 {
		name := r.name()
		if r.edit(name); r.IntN(3) > 0 {
			r.check(name)
		}
	}
	if r.found < 200 {
		t.Errorf("only %d searches of subtrees found anything", r.found)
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
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		start := time.Now()
		for range 40 {
			s.Find("wheel")
		}
		runtime.ReadMemStats(&after)
		b.Logf("the first 40 searches of %d took %v, and allocated %d MB", entities, time.Since(start), (after.TotalAlloc-before.TotalAlloc)/1e6)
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
				for i := 0; b.Loop(); i = (i + 7919) % len(groups) {
					c.find(i)
				}
			})
		}
	}
}
