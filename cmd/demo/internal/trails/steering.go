package trails

import "github.com/diorama3d/diorama/frontend"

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
