package simplify

// quadric sums the squares of the distances from some planes, each times its area (Garland and
// Heckbert, 1997). It is a function of the way from its own point, which float32 is fine enough for.
type quadric struct {
	// x, y and z are the rows of a symmetric matrix.
	x, y, z, linear vector
	constant, area  float32
}

// addPlane adds one through the quadric's point, whose distance grows by this gradient.
func (q *quadric) addPlane(gradient vector, weight float32) {
	weighted := gradient.times(weight)
	q.x, q.y, q.z = q.x.plus(weighted.times(gradient.x)), q.y.plus(weighted.times(gradient.y)), q.z.plus(weighted.times(gradient.z))
}

func (q *quadric) add(other *quadric) {
	q.x, q.y, q.z, q.linear = q.x.plus(other.x), q.y.plus(other.y), q.z.plus(other.z), q.linear.plus(other.linear)
	q.constant, q.area = q.constant+other.constant, q.area+other.area
}

func (q *quadric) product(v vector) vector { return vector{dot(q.x, v), dot(q.y, v), dot(q.z, v)} }

func (q *quadric) at(way vector) float32 {
	return dot(q.product(way).plus(q.linear).plus(q.linear), way) + q.constant
}

// move measures the quadric from another point.
func (q *quadric) move(way vector) { q.linear, q.constant = q.linear.plus(q.product(way)), q.at(way) }

// best returns the way to where the quadric is least, held back along what its planes leave open.
func (q *quadric) best() vector {
	const damping = 0.03
	scale := 1 / (q.x.x + q.y.y + q.z.z + tiny)
	x, y, z, linear := q.x.times(scale), q.y.times(scale), q.z.times(scale), q.linear.times(scale)
	x.x, y.y, z.z = x.x+damping, y.y+damping, z.z+damping
	return vector{dot(cross(y, z), linear), dot(cross(z, x), linear), dot(cross(x, y), linear)}.times(-1 / dot(x, cross(y, z)))
}

// slope is how one attribute changes over a wedge's triangles, summed by area (Hoppe, 1999): its
// gradient, and what it would be at the wedge's point less what the wedge has.
type slope struct {
	gradient vector
	excess   float32
}

// lookAt returns a wedge's quadric after it has gone some way, and had its attributes changed to others.
func lookAt(q *quadric, slopes []slope, way vector, from, to []float32) float32 {
	sum := q.at(way)
	from, to = from[:len(slopes)], to[:len(slopes)]
	for k := range slopes {
		change, expected := to[k]-from[k], dot(slopes[k].gradient, way)+slopes[k].excess
		sum += float32(change * (float32(change*q.area) - expected - expected))
	}
	return sum
}

// moveLook is [quadric.move] for a wedge.
func moveLook(q *quadric, slopes []slope, way vector, from, to []float32) {
	constant := lookAt(q, slopes, way, from, to)
	q.linear, q.constant = q.linear.plus(q.product(way)), constant
	for k := range slopes {
		s, change := &slopes[k], to[k]-from[k]
		q.linear, s.excess = q.linear.minus(s.gradient.times(change)), s.excess+dot(s.gradient, way)-float32(q.area*change)
	}
}

// measure gives each point and each wedge the quadric of its triangles, and of the edges that must keep their place.
func (c *collapser) measure() {
	var gradients [maxAttributes]vector
	for t := 0; t < len(c.corners); t += 3 {
		wedges, points := [3]uint32(c.corners[t:]), [3]uint32(c.cornerPoints[t:])
		u, v, normal := c.way(points[0], points[1]), c.way(points[0], points[2]), c.normals[t/3]
		area := dot(cross(u, v), normal) / 2
		if area < leastArea {
			continue
		}
		c.area += area
		alongU, alongV := cross(v, normal).times(0.5/area), cross(normal, u).times(0.5/area)
		shape, look := quadric{area: area / 3}, quadric{area: area / 3}
		shape.addPlane(normal, area/3)
		a0, a1, a2 := c.attributesOf(wedges[0]), c.attributesOf(wedges[1]), c.attributesOf(wedges[2])
		for k := range a0 {
			gradients[k] = alongU.times(a1[k] - a0[k]).plus(alongV.times(a2[k] - a0[k]))
			look.addPlane(gradients[k], area/3)
		}
		for corner, w := range wedges {
			c.shapes[points[corner]].add(&shape)
			c.looks[w].add(&look)
			for k, slopes := 0, c.slopesOf(w); k < len(slopes); k++ {
				slopes[k].gradient = slopes[k].gradient.plus(gradients[k].times(area / 3))
			}
			c.holdEdge(uint32(t+corner), area/3)
		}
	}
}

// holdEdge adds a plane across the edge that starts at a corner, if that is a border, a fold or a seam.
func (c *collapser) holdEdge(corner uint32, area float32) {
	// Another mesh may meet a border, and a gap there shows far more than a dent does.
	const borderWeight = 64
	// A fold starts to hold at an angle of this cosine, and holds fully at a right angle.
	const foldCosine = 0.8
	end, normal := next(corner), c.normals[corner/3]
	from, to := c.cornerPoints[corner], c.cornerPoints[end]
	var shape, look float32 = borderWeight, 0
	// The middle of a disc has every triangle in its fan, so the smaller of the two is searched.
	fan, isFrom := c.fan(to), len(c.fan(from)) < len(c.fan(to))
	if isFrom {
		fan = c.fan(from)
	}
	for _, opposite := range fan[:min(len(fan), largestFan)] {
		if isFrom {
			opposite = next(next(opposite))
		}
		if c.cornerPoints[opposite] != to || c.cornerPoints[next(opposite)] != from {
			continue
		}
		// Where several triangles meet, the flattest neighbour counts.
		if fold := min(max(1-dot(normal, c.normals[opposite/3])/foldCosine, 0), 1); fold < shape {
			shape, look = fold, max(c.contrast(c.corners[end], c.corners[opposite]), c.contrast(c.corners[corner], c.corners[next(opposite)]))
		}
		if shape == 0 {
			break
		}
	}
	if shape == borderWeight {
		for _, p := range [...]uint32{from, to} {
			c.onBorder[p] = true
			c.shapes[p].addPlane(normal, shape*area)
		}
	}
	if shape+look == 0 {
		return
	}
	across := cross(c.way(from, to), normal).unit()
	for _, at := range [...]uint32{corner, end} {
		c.shapes[c.cornerPoints[at]].addPlane(across, shape*area)
		c.looks[c.corners[at]].addPlane(across, look*area)
	}
}

// contrast says, from 0 to 1, how much a seam between two wedges of a point may show.
func (c *collapser) contrast(a, b uint32) (sum float32) {
	if a == b {
		return 0
	}
	for k, value := range c.attributesOf(a) {
		if step := value - c.attributesOf(b)[k]; k < c.shading {
			sum += float32(step*step) / (c.source.normalWeight * c.source.normalWeight)
		} else if step != 0 {
			return 1
		}
	}
	return min(sum, 1)
}
