package laz

// Where a record of formats 6 to 10 differs.
const (
	flags14At  = 15
	class14At  = 16
	angle14At  = 18
	source14At = 20
	time14At   = 22

	point14Bytes = 30
	channelShift = 4
)

// The layers of a record's first 30 bytes.
const (
	xyLayer = iota
	zLayer
	classLayer
	flagsLayer
	intensityLayer
	angleLayer
	userLayer
	sourceLayer
	timeLayer
	pointLayers
)

// What the first symbol of a point says has changed.
const (
	returnStep = 3
	newCount   = 1 << 2
	newAngle   = 1 << 3
	newTime    = 1 << 4
	newSource  = 1 << 5
	newChannel = 1 << 6
)

// returnSorts14 is like returnSorts, with a digit for each return's number.
var returnSorts14 = [16]string{
	"0123453445555555", "1013333333333333", "2124444444433333", "3345444444444444",
	"4344544444444444", "5344454444444444", "3344445444444444", "4344444544444444",
	"4344444454444444", "5344444445444444", "5344444444544444", "5334444444455444",
	"5334444444455544", "5334444444445554", "5334444444444555", "5334444444444455",
}

// point14 predicts the first 30 bytes of formats 6 to 10, apart for each channel of the scanner.
type point14 struct {
	channels [4]*channel
	current  uint32
	// coders are nil for layers that are skipped or that never change.
	coders [pointLayers]*coder
}

type channel struct {
	last [point14Bytes]byte
	// timeChanged is 1 if the last point began a pulse.
	timeChanged uint32

	changes                  [8]*symbolModel
	channelStep, returnStep  *symbolModel
	counts, returns          [16]*symbolModel
	position                 position
	intensities              [8]uint16
	intensity, angle, source residuals
	class, flags, user       [64]*symbolModel
	time                     clock
}

// enter switches to a channel. One that is new to the chunk starts from the point before.
func (p *point14) enter(number uint32, before []byte) *channel {
	if p.current = number; p.channels[number] != nil {
		return p.channels[number]
	}
	ch := &channel{last: [point14Bytes]byte(before), time: newClock(before[time14At:], false)}
	ch.last[flags14At] = ch.last[flags14At]&^(3<<channelShift) | uint8(number)<<channelShift
	for i := range 8 {
		ch.position.heights[i], ch.intensities[i] = int32(le.Uint32(before[8:])), le.Uint16(before[intensityAt:])
	}
	p.channels[number] = ch
	return ch
}

// decode writes the next point, and says whether it is of another channel than the last.
func (p *point14) decode(record []byte) (switched bool) {
	c, ch := p.coders[xyLayer], p.channels[p.current]
	r, n := ch.lastReturn()
	changes := c.symbol(&ch.changes[flag(r == 1)+2*flag(r >= n)+4*ch.timeChanged], 128)
	if switched = changes&newChannel != 0; switched {
		ch = p.enter((p.current+1+c.symbol(&ch.channelStep, 3))%4, ch.last[:])
	}
	ch.timeChanged = flag(changes&newTime != 0)
	if changes&(newCount|returnStep) != 0 {
		ch.decodeReturn(c, changes)
	}
	r, n = ch.lastReturn()
	size := ch.position.decodeXY(c, ch.last[:], 2*uint32(returnSorts14[n][r]-'0')+ch.timeChanged, n)
	if c := p.coders[zLayer]; c != nil {
		ch.position.decodeZ(c, ch.last[:], r, n, size)
	}
	ch.decodeAttributes(&p.coders, changes, 2*flag(r == 1)+flag(r >= n))
	*(*[point14Bytes]byte)(record) = ch.last
	return switched
}

// lastReturn says that the last point was return r of n.
func (ch *channel) lastReturn() (r, n uint32) {
	return uint32(ch.last[returnsAt] & 15), uint32(ch.last[returnsAt] >> 4)
}

func (ch *channel) decodeReturn(c *coder, changes uint32) {
	const same, next, previous = 0, 1, 2
	r, n := ch.lastReturn()
	if changes&newCount != 0 {
		n = c.symbol(&ch.counts[n], 16)
	}
	switch step := changes & returnStep; {
	case step != returnStep:
		r += [...]uint32{same: 0, next: 1, previous: 15}[step]
	case changes&newTime != 0:
		r = c.symbol(&ch.returns[r], 16)
	default:
		r += 2 + c.symbol(&ch.returnStep, 13)
	}
	ch.last[returnsAt] = uint8(n<<4 | r&15)
}

// decodeAttributes takes the ends of its pulse that a return is at: 2 for the first, plus 1 for the last.
func (ch *channel) decodeAttributes(coders *[pointLayers]*coder, changes, ends uint32) {
	last := &ch.last
	if c := coders[classLayer]; c != nil {
		last[class14At] = c.byte(&ch.class[2*uint32(last[class14At]&31)+flag(ends == 3)])
	}
	if c := coders[flagsLayer]; c != nil {
		// The channel's two bits are left out of the middle of the byte.
		old := last[flags14At]
		flags := uint8(c.symbol(&ch.flags[old>>6<<4|old&15], 64))
		last[flags14At] = flags>>4<<6 | old&(3<<channelShift) | flags&15
	}
	if c := coders[intensityLayer]; c != nil {
		intensity := &ch.intensities[2*ends+ch.timeChanged]
		*intensity = correct(c, &ch.intensity, *intensity, ends)
		le.PutUint16(last[intensityAt:], *intensity)
	}
	if c := coders[angleLayer]; c != nil && changes&newAngle != 0 {
		correct16(c, &ch.angle, last[angle14At:], ch.timeChanged)
	}
	if c := coders[userLayer]; c != nil {
		last[userAt] = c.byte(&ch.user[last[userAt]/4])
	}
	if c := coders[sourceLayer]; c != nil && changes&newSource != 0 {
		correct16(c, &ch.source, last[source14At:], 0)
	}
	if c := coders[timeLayer]; c != nil && changes&newTime != 0 {
		ch.time.decode(c, last[time14At:])
	}
}
