package crowd

import (
	"math"

	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

// fade is the seconds that one activity takes to blend into the next.
const fade = 0.4

// actor is a person who does one activity at a time, at a tempo of their own.
type actor struct {
	entity      ecs.Entity
	doing       activity
	playback    *frontend.Playback
	size, tempo float64
	// boredAt is the time at which they think of something else to do.
	boredAt float64
}

// spawnActor adds a copy of the figure, with colours of its own, part of the way
// through an activity.
func (c *crowd) spawnActor(place components.Transform, first activity) actor {
	a := actor{doing: first, size: c.between(0.9, 1.08), tempo: c.between(0.9, 1.1), boredAt: c.between(0, 5)}
	a.entity = c.scene.Instantiate(c.figure, place.Scaled(a.size, a.size, a.size))
	for _, p := range parts {
		e, _ := c.scene.FindIn(a.entity, p.name)
		ecs.Set(c.scene.World(), e, components.Tint(oneOf(c.random, p.colors...)))
	}
	a.playback = c.scene.PlayWith(frontend.PlayOptions{Loop: true, Speed: a.tempo, Start: c.between(0, first.clip.Duration())}, a.entity, first.clip)
	return a
}

// change cross-fades to the same phase of another clip, so that the same foot leads in both.
func (a *actor) change(scene *frontend.Scene, next activity) {
	if next == a.doing {
		return
	}
	start := a.playback.Time() / a.doing.clip.Duration() * next.clip.Duration()
	a.doing = next
	a.playback = scene.PlayWith(frontend.PlayOptions{Loop: true, Speed: a.tempo, Start: start, Fade: fade}, a.entity, next.clip)
}

// addSpectators fills the steps in the middle with people who face the track.
func (c *crowd) addSpectators() {
	const elbowRoom = 1.05
	pastime := func() activity {
		return oneOf(c.random, c.activities.idle, c.activities.idle, c.activities.wave, c.activities.wave, c.activities.cheer)
	}
	var spectators []actor
	for step := range steps {
		radius := stepRadius(step) - stepDepth/2
		count := int(2 * math.Pi * radius / elbowRoom)
		for i := range count {
			angle := 2 * math.Pi * (float64(i) + c.between(0, 0.35)) / float64(count)
			at := onCircle(radius+c.between(-0.15, 0.15), angle)
			place := components.LookAt(at, at.Add(onCircle(1, angle+c.between(-0.5, 0.5))))
			place.Position[1] = stepTop(step)
			spectators = append(spectators, c.spawnActor(place, pastime()))
		}
	}
	c.scene.AddSystem(func(t frontend.Tick) {
		for i := range spectators {
			if s := &spectators[i]; t.Time >= s.boredAt {
				s.change(c.scene, pastime())
				s.boredAt = t.Time + c.between(2, 6)
			}
		}
	})
}

// The gaps to the person ahead, in metres.
const (
	startGap   = 4.6
	runningGap = 2.4
	walkingGap = 1.3
	leastGap   = 0.7
	// slack is how much more it takes to speed up again, so that nobody dithers.
	slack = 1.0
)

// athlete goes round one lane, as fast as they wish and the one ahead allows.
type athlete struct {
	actor
	wish  activity
	ahead *athlete
	// direction is 1 or -1, and along is the metres that they have gone that way round.
	radius, direction float64
	along, speed      float64
}

func (c *crowd) addAthletes() {
	var athletes []*athlete
	for lane := range lanes {
		athletes = append(athletes, c.fillLane(lane)...)
	}
	places := ecs.NewMap[components.Transform](c.scene.World())
	c.scene.AddSystem(func(t frontend.Tick) {
		for _, a := range athletes {
			if t.Time >= a.boredAt {
				a.wish, a.boredAt = c.gait(), t.Time+c.between(3, 8)
			}
			a.change(c.scene, a.allowed(c.activities))
			a.advance(t.Seconds)
			a.place(places.Mut(a.entity))
		}
	})
}

func (c *crowd) gait() activity { return oneOf(c.random, c.activities.walk, c.activities.run) }

func (c *crowd) fillLane(lane int) []*athlete {
	radius := trackStart + (float64(lane)+0.5)*laneWidth
	length, direction := 2*math.Pi*radius, float64(1-lane/3%2*2)
	athletes, offset := make([]*athlete, int(length/startGap)), c.between(0, startGap)
	for i := range athletes {
		gait := c.gait()
		a := &athlete{actor: c.spawnActor(components.Transform{}, gait), wish: gait, speed: gait.speed, radius: radius, direction: direction}
		a.along = offset + length*(float64(i)+c.between(0, 0.45))/float64(len(athletes))
		a.place(ecs.Mut[components.Transform](c.scene.World(), a.entity))
		athletes[i] = a
	}
	for i, a := range athletes {
		a.ahead = athletes[(i+1)%len(athletes)]
	}
	return athletes
}

func (a *athlete) lap() float64 { return 2 * math.Pi * a.radius }
func (a *athlete) gap() float64 { return math.Mod(a.ahead.along-a.along+a.lap(), a.lap()) }

// allowed returns the wish, or something slower if there is no room for it.
func (a *athlete) allowed(all *activities) activity {
	fits := func(gait activity, gap float64) bool {
		if gait.speed > a.doing.speed {
			gap += slack
		}
		return a.gap() >= gap
	}
	switch {
	case a.wish == all.run && fits(all.run, runningGap):
		return all.run
	case fits(all.walk, walkingGap):
		return all.walk
	}
	return all.idle
}

// advance changes speed about as fast as the clips fade, which keeps feet from sliding.
func (a *athlete) advance(seconds float64) {
	a.speed += (a.doing.speed*a.tempo*a.size - a.speed) * (1 - math.Exp(-2*seconds/fade))
	a.along = math.Mod(a.along+min(a.speed*seconds, max(0, a.gap()-leastGap)), a.lap())
}

func (a *athlete) place(t *components.Transform) {
	angle := a.direction * a.along / a.radius
	t.Position = onCircle(a.radius, angle)
	t.Face(t.Position.Add(onCircle(a.direction, angle+math.Pi/2)), mgl64.Vec3{0, 1, 0})
}
