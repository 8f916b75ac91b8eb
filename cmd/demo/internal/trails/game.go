package trails

import (
	"maps"
	"math/rand/v2"

	"github.com/diorama3d/diorama/frontend"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	// wreckMoves is how long a wall stands after its rider has crashed.
	wreckMoves = 14
	// runway is the number of free cells that a rider needs ahead of it to start.
	runway = 10
)

type state int

const (
	waiting state = iota
	riding
	// doomed riders have their nose on its way into a wall.
	doomed
	wrecked
)

// rider is one light cycle. In a move, its front goes from middle to nose, and its
// back from tail to middle.
type rider struct {
	state              state
	tail, middle, nose cell
	// sinceCrash is in moves.
	sinceCrash int

	// A human steers by turns, of which each move takes one.
	human bool
	turns []func(heading cell) cell
}

func (r *rider) heading() cell { return r.nose.minus(r.middle) }

// game is the rules, with nothing of how they look.
type game struct {
	walls  grid
	riders []*rider
	random *rand.Rand
}

func newGame(riders int) *game {
	g := &game{walls: grid{}, random: rand.New(rand.NewPCG(seed, 0))}
	for range riders {
		g.riders = append(g.riders, &rider{})
	}
	return g
}

// move takes every rider on by one cell.
func (g *game) move() {
	for _, r := range g.riders {
		switch r.state {
		case waiting:
			g.tryStart(r)
		case riding:
			g.ride(r)
		case doomed:
			r.state, r.sinceCrash = wrecked, 0
		case wrecked:
			if r.sinceCrash++; r.sinceCrash == wreckMoves {
				maps.DeleteFunc(g.walls, func(_ cell, owner *rider) bool { return owner == r })
				r.state = waiting
			}
		}
	}
}

// tryStart looks at a few places only: a full arena soon has another crash.
func (g *game) tryStart(r *rider) {
	for range 20 {
		at := cell{g.random.IntN(2*reach) - reach, g.random.IntN(2*reach) - reach}
		heading := headings[g.random.IntN(len(headings))]
		if g.walls.free(at) && g.walls.clearRun(at, heading, runway) == runway {
			r.tail, r.middle, r.nose = at, at.plus(heading), at.plus(heading).plus(heading)
			g.walls[r.tail], g.walls[r.middle], g.walls[r.nose] = r, r, r
			r.state, r.turns = riding, nil
			return
		}
	}
}

func (g *game) ride(r *rider) {
	heading := r.heading()
	switch {
	case !r.human:
		heading = g.autopilot(r)
	case len(r.turns) > 0:
		heading, r.turns = r.turns[0](heading), r.turns[1:]
	}
	r.tail, r.middle, r.nose = r.middle, r.nose, r.nose.plus(heading)
	if g.walls.free(r.nose) {
		g.walls[r.nose] = r
	} else {
		r.state = doomed
	}
}

const (
	// reach is the number of cells from the middle one to the fence.
	reach = 22
	// cellSize is in metres, and is also the length of a bike.
	cellSize = 2.0
)

// cell is a place on the grid, or a heading from one to the next.
type cell struct{ x, z int }

var headings = [...]cell{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}

func (c cell) plus(d cell) cell  { return cell{c.x + d.x, c.z + d.z} }
func (c cell) minus(d cell) cell { return cell{c.x - d.x, c.z - d.z} }
func (c cell) left() cell        { return cell{c.z, -c.x} }
func (c cell) right() cell       { return cell{-c.z, c.x} }

func (c cell) position() mgl64.Vec3 {
	return mgl64.Vec3{float64(c.x) * cellSize, 0, float64(c.z) * cellSize}
}

// grid says whose wall is in each cell.
type grid map[cell]*rider

func (g grid) free(c cell) bool {
	return max(c.x, -c.x, c.z, -c.z) < reach && g[c] == nil
}

// clearRun counts the free cells straight ahead of one, up to a limit.
func (g grid) clearRun(from, heading cell, limit int) int {
	run := 0
	for c := from.plus(heading); run < limit && g.free(c); c = c.plus(heading) {
		run++
	}
	return run
}

// room counts the free cells that can be reached by entering one, up to a limit.
func (g grid) room(entry cell, limit int) int {
	seen := map[cell]bool{}
	for queue := []cell{entry}; len(queue) > 0 && len(seen) < limit; queue = queue[1:] {
		if c := queue[0]; g.free(c) && !seen[c] {
			seen[c] = true
			for _, h := range headings {
				queue = append(queue, c.plus(h))
			}
		}
	}
	return len(seen)
}

// controls are the keys of the players on the left and on the right.
var controls = [...]struct{ left, right, autopilot frontend.Key }{
	{frontend.KeyA, frontend.KeyD, frontend.KeyS},
	{frontend.KeyLeft, frontend.KeyRight, frontend.KeyDown},
}

// queuedTurns is enough for a U-turn that is keyed within one move.
const queuedTurns = 2

func readControls(in *frontend.Input, riders []*rider) {
	for i, keys := range controls {
		r := riders[i]
		if in.Pressed(keys.left) {
			r.steer(cell.left)
		}
		if in.Pressed(keys.right) {
			r.steer(cell.right)
		}
		if in.Pressed(keys.autopilot) {
			r.human, r.turns = false, nil
		}
	}
}

// steer takes over from the autopilot, and queues a turn.
func (r *rider) steer(turn func(heading cell) cell) {
	r.human = true
	if len(r.turns) < queuedTurns {
		r.turns = append(r.turns, turn)
	}
}

const (
	// foresight is the most cells of room that the autopilot counts. It does enter
	// larger dead ends, which keeps the arena from filling up.
	foresight = 30
	// sight is how many cells ahead it minds a wall.
	sight = 4
	// restlessness is the chance, in each move, that it would rather turn.
	restlessness = 0.09
)

// autopilot picks the heading with the most room and, of those, a clear one.
func (g *game) autopilot(r *rider) cell {
	ahead := r.heading()
	habit := 1.5
	if justTurned := r.middle.minus(r.tail) != ahead; !justTurned && g.random.Float64() < restlessness {
		habit = -1
	}
	best, bestScore := ahead, 0.0
	for _, heading := range [...]cell{ahead, ahead.left(), ahead.right()} {
		room := g.walls.room(r.nose.plus(heading), foresight)
		if room == 0 {
			continue
		}
		score := float64(2*sight*room+g.walls.clearRun(r.nose, heading, sight)) + g.random.Float64()
		if heading == ahead {
			score += habit
		}
		if score > bestScore {
			best, bestScore = heading, score
		}
	}
	return best
}
