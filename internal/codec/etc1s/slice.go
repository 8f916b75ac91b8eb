package etc1s

import "errors"

// Block is 4×4 texels, as two entries of a codebook.
type Block struct{ endpoint, selector uint16 }

// Where a block's endpoint comes from.
const (
	fromLeft = iota
	fromAbove
	fromAboveLeft
	fromDelta
)

const (
	// repeatPrediction is the symbol that starts a run of the last prediction.
	repeatPrediction = 256
	// longRun is the symbol for a run of selectors whose length follows.
	longRun  = 63
	leastRun = 3
)

var errRange = errors.New("damaged: a block names an endpoint or a selector that does not exist")

// Slice reads an image's colour, or its alpha, a row of blocks at a time from the top.
type Slice struct {
	reader
	book *Codebook
	row  int
	// endpoints has those of the last row.
	endpoints    []int32
	lastEndpoint int32
	// predictions has a byte for each 2×2 blocks, with two bits for each.
	predictions    []uint8
	lastPrediction uint8
	predictionRun  int
	// history is the recent selectors. One that is used moves halfway to the front, and new
	// ones take turns in the back half.
	history     []uint16
	nextSlot    int
	selectorRun int
}

// outside is the endpoint of a block that is not in the image.
const outside = noSymbol

// NewSlice starts on a slice that is this many blocks wide.
func (c *Codebook) NewSlice(data []byte, width int) *Slice {
	s := &Slice{
		reader: *newReader(data), book: c, endpoints: make([]int32, width), predictions: make([]uint8, (width+1)/2),
		history: make([]uint16, c.historySize), nextSlot: c.historySize / 2,
	}
	for i := range s.endpoints {
		s.endpoints[i] = outside
	}
	return s
}

// ReadRow fills row, which is as wide as the slice, with the next blocks.
func (s *Slice) ReadRow(row []Block) error {
	ok := s.readRow(row)
	s.row++
	switch {
	case s.overran():
		return errShort
	case !ok:
		return errRange
	}
	return nil
}

func (s *Slice) readRow(row []Block) bool {
	endpoints, count := s.endpoints[:len(row)], int32(len(s.book.palettes))
	endpoint, aboveLeft, even := s.lastEndpoint, int32(outside), s.row&1 == 0
	var prediction uint8
	for x := range row {
		switch {
		case x&1 == 1:
			prediction >>= 2
		case !even:
			prediction = s.predictions[x/2] >> 4
		case s.predictionRun > 0:
			s.predictionRun--
			prediction, s.predictions[x/2] = s.lastPrediction, s.lastPrediction
		default:
			if !s.readPrediction() {
				return false
			}
			prediction, s.predictions[x/2] = s.lastPrediction, s.lastPrediction
		}
		above := endpoints[x]
		if prediction&3 == fromDelta {
			if endpoint += int32(s.symbol(s.book.deltaCode)); endpoint >= count {
				endpoint -= count
			}
		} else {
			endpoint = [4]int32{fromLeft: endpoint, fromAbove: above, fromAboveLeft: aboveLeft}[prediction&3]
		}
		endpoints[x], aboveLeft = endpoint, above
		selector := int(s.history[0])
		if s.selectorRun > 0 {
			s.selectorRun--
		} else {
			selector = s.readSelector()
		}
		if endpoint >= count || selector == noSymbol {
			return false
		}
		row[x] = Block{uint16(endpoint), uint16(selector)}
	}
	s.lastEndpoint = endpoint
	return true
}

func (s *Slice) readPrediction() bool {
	symbol := s.symbol(s.book.predictionCode)
	if symbol == repeatPrediction {
		s.predictionRun = s.count(4) + leastRun - 1
	} else {
		s.lastPrediction = uint8(symbol)
	}
	return symbol <= repeatPrediction
}

// readSelector reads a symbol, which is a selector, or past those a place in the history, or
// past those the start of a run of the history's first. It returns noSymbol if it is damaged.
func (s *Slice) readSelector() int {
	symbol, history := s.symbol(s.book.selectorCode), s.history
	switch at := symbol - len(s.book.selectors); {
	case at < 0:
		history[s.nextSlot] = uint16(symbol)
		if s.nextSlot++; s.nextSlot == len(history) {
			s.nextSlot = len(history) / 2
		}
		return symbol
	case at < len(history):
		selector := history[at]
		history[at], history[at/2] = history[at/2], selector
		return int(selector)
	case at > len(history):
		return noSymbol
	}
	run := s.symbol(s.book.runCode)
	if run > longRun {
		return noSymbol
	}
	if run == longRun {
		run = s.count(7)
	}
	s.selectorRun = run + leastRun - 1
	return int(history[0])
}
