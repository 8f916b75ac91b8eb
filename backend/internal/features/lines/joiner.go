package lines

import (
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/go-gl/mathgl/mgl32"
)

// passedOver takes the place of the distance along for a line that is not drawn.
const passedOver = -1

// joiner finds the strips in lines that come a few at a time.
type joiner struct {
	ends []mgl32.Vec3
	// An end's tangent has the other end of the line that it meets, or else its own position, and
	// then how far along its strip it is.
	tangents []mgl32.Vec4
	// lowest is the first end whose tangent the current call has set.
	lowest int
	strip  strip
}

// strip is the last one, which may yet go on. Its lines are named by their first ends.
type strip struct {
	// start is its first line. First and last are among those that have a length, which count counts.
	start, first, last, count int
	along                     float64
}

// add takes the ends of more lines, and returns the first end whose tangent is new or has changed.
func (j *joiner) add(ends []mgl32.Vec3) int {
	from := len(j.ends)
	if j.lowest = from; len(ends) == 0 {
		return from
	}
	if s := &j.strip; j.loops() && ends[0] == j.ends[from-1] {
		j.point(s.first, s.first)
		j.point(s.last+1, s.last+1)
	}
	j.ends, j.tangents = append(j.ends, ends...), append(j.tangents, make([]mgl32.Vec4, len(ends))...)
	for line := from; line < len(j.ends); line += 2 {
		if line > 0 && j.ends[line] != j.ends[line-1] {
			j.strip = strip{start: line}
		}
		j.addLine(line)
		if next := line + 2; (next == len(j.ends) || j.ends[next] != j.ends[line+1]) && j.loops() {
			j.meet(j.strip.last, j.strip.first)
		}
	}
	return j.lowest
}

func (j *joiner) loops() bool {
	return j.strip.count > 2 && j.ends[j.strip.last+1] == j.ends[j.strip.first]
}

// addLine passes over one of no length, which lies within its neighbours, unless its strip has no other kind.
func (j *joiner) addLine(line int) {
	s, from, to := &j.strip, j.ends[line], j.ends[line+1]
	j.tangents[line] = from.Vec4(float32(s.along))
	s.along += affine.Widen(to).Sub(affine.Widen(from)).Len()
	switch j.tangents[line+1] = to.Vec4(float32(s.along)); {
	case from == to && s.count > 0:
		j.passOver(line, line+2)
	case from == to:
	case s.count == 0:
		j.passOver(s.start, line)
		s.first, s.last, s.count = line, line, 1
	default:
		j.meet(s.last, line)
		s.last, s.count = line, s.count+1
	}
}

func (j *joiner) meet(before, after int) {
	j.point(before+1, after+1)
	j.point(after, before)
}

// point gives an end's tangent the position of another end.
func (j *joiner) point(end, at int) {
	j.tangents[end], j.lowest = j.ends[at].Vec4(j.tangents[end][3]), min(j.lowest, end)
}

func (j *joiner) passOver(first, end int) {
	for j.lowest = min(j.lowest, first); first < end; first++ {
		j.tangents[first][3] = passedOver
	}
}
