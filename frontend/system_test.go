package frontend_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/diorama3d/diorama/frontend"
)

// diary records which systems ran, and to what time.
type diary []string

func (d *diary) system(name string) func(frontend.Tick) {
	return func(t frontend.Tick) { *d = append(*d, fmt.Sprint(name, t.Time)) }
}

func (d *diary) update(s *frontend.Scene, seconds time.Duration) string {
	*d = nil
	s.Update(seconds * time.Second)
	return strings.Join(*d, " ")
}

func TestSystemOrder(t *testing.T) {
	s, d := frontend.NewScene(), &diary{}
	s.AddSystemWith(frontend.SystemOptions{Order: 1}, d.system("late"))
	s.AddSystem(d.system("a"))
	s.AddSystem(d.system("b"))
	s.AddSystemWith(frontend.SystemOptions{Order: -1}, d.system("early"))
	s.Post(func() { *d = append(*d, "posted") })
	equal(t, "order", d.update(s, 1), "posted early1 a1 b1 late1")
}

func TestTick(t *testing.T) {
	s := frontend.NewScene()
	var got []string
	record := func(t frontend.Tick) { got = append(got, fmt.Sprint(t.Frame, t.Time, t.Seconds)) }
	s.AddSystem(record)
	s.AddSystemWith(frontend.SystemOptions{Step: 2 * time.Second}, record)
	s.Update(time.Second)
	s.Update(1500 * time.Millisecond)
	equal(t, "ticks", got, []string{"1 1 1", "2 2.5 1.5", "2 2 2"})
}

func TestFixedStepsTakeTurns(t *testing.T) {
	s, d := frontend.NewScene(), &diary{}
	two := frontend.SystemOptions{Step: 2 * time.Second}
	a := s.AddSystemWith(two, d.system("a"))
	equal(t, "too soon", d.update(s, 1), "")
	equal(t, "alone", d.update(s, 2), "a2")
	s.AddSystemWith(two, d.system("b"))
	s.AddSystemWith(frontend.SystemOptions{Step: 3 * time.Second}, d.system("c"))
	equal(t, "in turns", d.update(s, 4), "a4 b4 a6 b6 c6")
	a.Remove()
	equal(t, "the rest", d.update(s, 2), "b8 c9")
}

func TestAddAndRemoveDuringAnUpdate(t *testing.T) {
	s, d := frontend.NewScene(), &diary{}
	second := frontend.SystemOptions{Step: time.Second}
	var once, victim *frontend.System
	once = s.AddSystemWith(second, func(t frontend.Tick) {
		d.system("once")(t)
		once.Remove()
		victim.Remove()
		victim.Remove()
		s.AddSystemWith(second, d.system("new"))
	})
	s.AddSystemWith(second, d.system("old"))
	victim = s.AddSystem(d.system("victim"))
	equal(t, "first", d.update(s, 2), "once1 old1 old2")
	equal(t, "second", d.update(s, 1), "old3 new3")
}

func TestOnlyActiveSystemsKeepAnEngineAwake(t *testing.T) {
	s := frontend.NewScene()
	s.AddSystemWith(frontend.SystemOptions{Passive: true}, func(frontend.Tick) {})
	equal(t, "passive", portOf(s).Active, false)
	active := s.AddSystem(func(frontend.Tick) {})
	equal(t, "active", portOf(s).Active, true)
	active.Remove()
	equal(t, "removed", portOf(s).Active, false)
}

func TestSystemMisusePanics(t *testing.T) {
	s := frontend.NewScene()
	mustPanic(t, "make it positive", func() { s.AddSystemWith(frontend.SystemOptions{Step: -1}, func(frontend.Tick) {}) })
	mustPanic(t, "not negative", func() { s.Update(-1) })
	nested := s.AddSystem(func(frontend.Tick) { s.Update(0) })
	mustPanic(t, "from a system", func() { s.Update(0) })
	nested.Remove()
	s.Update(0)
}
