package ktx2

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
)

// Description is what a file says of its texels. [File.Decode] returns them as they are stored,
// so showing them takes all of this.
type Description struct {
	Channels Channels
	// Swizzle is KTXswizzle: for each of red, green, blue and alpha, one of "rgba01". It is
	// empty if it would change nothing.
	Swizzle string
	// Leftward and Upward are KTXorientation: rows run from the right, or the first is the lowest.
	Leftward, Upward bool
	// Linear says that colour is in proportion to light, and not encoded as sRGB is.
	Linear bool
	// Deep says that there are more than eight bits to a channel.
	Deep bool
	// Premultiplied says that colour has been multiplied by alpha.
	Premultiplied bool
}

// Channels says which of a decoded image's channels hold something.
type Channels uint8

// The arrangements of channels.
const (
	// Color is red, green, blue and perhaps alpha.
	Color Channels = iota
	// Red is one channel.
	Red
	// RedGreen is two.
	RedGreen
	// GreenInAlpha is two, as Basis Universal keeps them: the first as grey, the second as alpha.
	GreenInAlpha
)

// The colour models of the formats that Vulkan has no number for.
const (
	modelETC1S = 163
	modelUASTC = 166
)

// basisChannels are the arrangements by model and by the channel of the last sample.
var basisChannels = map[[2]uint8]Channels{
	{modelETC1S, 3}: Red, {modelETC1S, 4}: GreenInAlpha,
	{modelUASTC, 4}: Red, {modelUASTC, 5}: GreenInAlpha, {modelUASTC, 6}: RedGreen,
}

// readDescriptor takes the format from the header's number, or if that is 0, from the descriptor.
func (f *File) readDescriptor(number uint32, d []byte) (err error) {
	const sizeAt, modelAt, transferAt, flagsAt, samplesAt, sampleBytes, channelAt = 10, 12, 14, 15, 28, 16, 3
	const linearTransfer, premultipliedFlag = 1, 1
	if len(d) < samplesAt {
		return fmt.Errorf("damaged: the data format descriptor has only %d bytes", len(d))
	}
	model := d[modelAt]
	if f.format, err = formatOf(number, model); err != nil {
		return err
	}
	if err := f.scheme.check(number == 0 && model == modelETC1S); err != nil {
		return err
	}
	f.Channels, f.Deep = f.format.channels, f.format.deep
	f.Linear, f.Premultiplied = d[transferAt] == linearTransfer, d[flagsAt]&premultipliedFlag != 0
	if end := 4 + int(binary.LittleEndian.Uint16(d[sizeAt:])); number == 0 {
		if end < samplesAt+sampleBytes || end > len(d) {
			return errors.New("damaged: the data format descriptor has no room for its samples")
		}
		f.Channels = basisChannels[[2]uint8{model, d[end-sampleBytes+channelAt] & 15}]
	}
	return nil
}

func (d *Description) readMetadata(data []byte) error {
	for at := 0; at+4 <= len(data); {
		entry, err := part(data, "an entry of the key/value data", uint64(at+4), uint64(binary.LittleEndian.Uint32(data[at:])))
		if err != nil {
			return err
		}
		// The keys that matter are short, and other values may be long.
		key, value, _ := strings.Cut(string(entry[:min(len(entry), 32)]), "\x00")
		if err := d.set(key, strings.TrimRight(value, "\x00")); err != nil {
			return err
		}
		at += 4 + (len(entry)+3)&^3
	}
	return nil
}

func (d *Description) set(key, value string) error {
	switch key {
	case "KTXanimData":
		return onlyFlat("a video")
	case "KTXorientation":
		d.Leftward, d.Upward = strings.Contains(value, "l"), strings.Contains(value, "u")
	case "KTXswizzle":
		if len(value) != 4 || strings.Trim(value, "rgba01") != "" {
			return fmt.Errorf("damaged: KTXswizzle is %q, and not four of r, g, b, a, 0 and 1", value)
		}
		if value != "rgba" {
			d.Swizzle = value
		}
	}
	return nil
}
