package laz

// median is near the middle of the latest steps along an axis. It keeps five in order,
// and makes room at the end that the last step leaned away from.
type median struct {
	sorted    [5]int32
	dropFirst uint32
}

func (m *median) add(v int32) {
	kept := m.sorted[m.dropFirst&1:][:4]
	a, b, c, d := kept[0], kept[1], kept[2], kept[3]
	m.dropFirst = flag(int64(v)-int64(m.dropFirst) >= int64(m.sorted[2]))
	s := &m.sorted
	s[0], s[1], s[2], s[3], s[4] = min(a, v), min(b, max(a, v)), min(c, max(b, v)), min(d, max(c, v)), max(d, v)
}

func flag(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}

// position predicts X, Y and Z, which start a record of any format. Returns of one sort
// take like steps, and those that lie equally far from their pulse's last have like heights.
type position struct {
	x, y, z residuals
	steps   [16]struct{ x, y median }
	heights [8]int32
}

// decodeXY moves a point, one of n returns. It gives the size of the error, in bits.
func (p *position) decodeXY(c *coder, point []byte, sort, n uint32) (size uint32) {
	steps, single := &p.steps[sort], flag(n == 1)
	dx, xSize := c.residual(&p.x, 32, single)
	dy, ySize := c.residual(&p.y, 32, single+min(xSize&^1, 20))
	dx, dy = dx+steps.x.sorted[2], dy+steps.y.sorted[2]
	steps.x.add(dx)
	steps.y.add(dy)
	move(point, dx, dy)
	return (xSize + ySize) / 2
}

// levels has min(|d|, 7) at d modulo 32. Looking that up is quicker than a branch.
var levels = [32]uint8{0, 1, 2, 3, 4, 5, 6, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 6, 5, 4, 3, 2, 1}

// decodeZ sets the height of return r of n, after an error of this size in X and Y.
func (p *position) decodeZ(c *coder, point []byte, r, n, size uint32) {
	height := &p.heights[levels[(n-r)%32]%8]
	residual, _ := c.residual(&p.z, 32, flag(n == 1)+min(size&^1, 18))
	*height += residual
	le.PutUint32(point[8:], uint32(*height))
}

func move(point []byte, dx, dy int32) {
	le.PutUint32(point[4:], le.Uint32(point[4:])+uint32(dy))
	le.PutUint32(point, le.Uint32(point)+uint32(dx))
}
