package laz

// Where a record of formats 0 to 5 keeps its fields. The first two, and the user's byte, hold for all formats.
const (
	intensityAt = 12
	returnsAt   = 14
	classAt     = 15
	angleAt     = 16
	userAt      = 17
	sourceAt    = 18
)

// returnSorts sorts returns by their pulse's count and their own number, including pairs that make no sense.
var returnSorts = [8][8]uint8{
	{15, 14, 13, 12, 11, 10, 9, 8},
	{14, 0, 1, 3, 6, 10, 10, 9},
	{13, 1, 2, 4, 7, 11, 11, 10},
	{12, 3, 4, 5, 8, 12, 12, 11},
	{11, 6, 7, 8, 9, 13, 13, 12},
	{10, 10, 11, 12, 13, 14, 14, 13},
	{9, 10, 11, 12, 13, 14, 15, 14},
	{8, 9, 10, 11, 12, 13, 14, 15},
}

// successor has a model of a byte for each value that it had before.
type successor [256]*symbolModel

func (s *successor) decode(c *coder, field *byte) { *field = c.byte(&s[*field]) }

// point predicts the first 20 bytes of formats 0 to 5.
type point struct {
	changes              *symbolModel
	position             position
	intensity, source    residuals
	intensities          [16]uint16
	angle                [2]*symbolModel
	returns, class, user successor
}

func (p *point) decode(c *coder, field []byte) {
	const newSource, newUser, newAngle, newClass, newIntensity, newReturns = 1, 2, 4, 8, 16, 32
	record := (*[20]byte)(field)
	changes := c.symbol(&p.changes, 64)
	if changes&newReturns != 0 {
		p.returns.decode(c, &record[returnsAt])
	}
	r, n := uint32(record[returnsAt]&7), uint32(record[returnsAt]>>3&7)
	sort := uint32(returnSorts[n][r] & 15)
	if changes&newIntensity != 0 {
		p.intensities[sort] = correct(c, &p.intensity, p.intensities[sort], min(sort, 3))
	}
	le.PutUint16(record[intensityAt:], p.intensities[sort])
	if changes&newClass != 0 {
		p.class.decode(c, &record[classAt])
	}
	if changes&newAngle != 0 {
		direction := record[returnsAt] >> 6 & 1
		record[angleAt] += c.byte(&p.angle[direction])
	}
	if changes&newUser != 0 {
		p.user.decode(c, &record[userAt])
	}
	if changes&newSource != 0 {
		correct16(c, &p.source, record[sourceAt:], 0)
	}
	p.position.decodeZ(c, field, r, n, p.position.decodeXY(c, field, sort, n))
}
