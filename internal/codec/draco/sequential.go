package draco

import "github.com/diorama3d/diorama/internal/arrays"

func (d *decoder) sequentialCloud() (task[shape], []*column) {
	points := d.atMost("points", d.fixed(4), maxCount)
	return ready(shape{points: points}), d.sequentialColumns(points)
}

// sequentialColumns reads attributes that have a value for each point in turn.
func (d *decoder) sequentialColumns(points int) []*column {
	d.part = "attributes"
	layouts := make([]*layout, d.uint8())
	for i := range layouts {
		layouts[i] = pointByPoint(points)
	}
	return d.columns(layouts)
}

func (d *decoder) sequentialMesh() (task[shape], []*column) {
	const differences = 0
	d.part = "connectivity"
	triangles, points := d.count("triangles", v2_2, maxCount), d.count("points", v2_2, maxCount)
	start, coding := d.place, d.choice("index coding", 2)
	var numbers task[[]int32]
	switch {
	case coding == differences:
		numbers = d.numbers(3*triangles, 1)
	case points < 1<<8:
		numbers = d.plainNumbers(3*triangles, 1)
	case points < 1<<16:
		numbers = d.plainNumbers(3*triangles, 2)
	case points < 1<<21 && d.version >= v2_2:
		numbers = d.varints(3 * triangles)
	default:
		numbers = d.plainNumbers(3*triangles, 4)
	}
	if d.err != nil {
		return nil, nil
	}
	whole := then(d, numbers, func(numbers []int32) (shape, error) {
		if numbers == nil {
			return shape{points: points, indices: []uint32{}}, nil
		}
		indices := arrays.Cast[uint32](numbers)
		if coding == differences {
			addUp(indices)
		}
		for i, index := range indices {
			if index >= uint32(points) {
				return shape{}, start.errorf("triangle %d uses point %d, but there are %d", i/3, index, points)
			}
		}
		return shape{points: points, indices: indices}, nil
	})
	return whole, d.sequentialColumns(points)
}

// addUp turns steps, each a size above a sign bit, into where they lead.
func addUp(steps []uint32) {
	var sum uint32
	for i, step := range steps {
		sign := step & 1
		sum += (step>>1 ^ -sign) + sign
		steps[i] = sum
	}
}

func (d *decoder) varints(n int) task[[]int32] {
	if n > len(d.data)-d.at {
		d.bytes(n) // which fails, since each takes a byte or more
	}
	if !d.afford(n, 4) {
		return nil
	}
	out := make([]int32, n)
	for i := 0; i < n && d.err == nil; i++ {
		out[i] = int32(d.varint())
	}
	return ready(out)
}
