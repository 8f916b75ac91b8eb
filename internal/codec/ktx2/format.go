package ktx2

import (
	"fmt"

	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/codec/bc"
	"github.com/diorama3d/diorama/internal/codec/uastc"
)

// format is a way to store square blocks of texels. A plain format's blocks are single texels.
type format struct {
	side, blockBytes int
	channels         Channels
	deep             bool
	// paint writes a row of blocks into as many rows of texels as a block has. It is nil for ETC1S.
	paint func(texels []uint32, blocks []byte, curves *[4]Curve) error
}

const blockSide = 4

// blockFormats are by Vulkan's numbers, of which most come as a pair: linear, then sRGB.
var blockFormats = map[uint32]bc.Format{
	131: bc.BC1Opaque, 132: bc.BC1Opaque, 133: bc.BC1, 134: bc.BC1, 135: bc.BC2, 136: bc.BC2, 137: bc.BC3, 138: bc.BC3,
	139: bc.BC4, 140: bc.BC4Signed, 141: bc.BC5, 142: bc.BC5Signed, 145: bc.BC7, 146: bc.BC7,
}

// formatOf takes Vulkan's number for a format, and the descriptor's colour model.
func formatOf(number uint32, model uint8) (format, error) {
	if plain, ok := plainFormats[number]; ok {
		return plain.format(), nil
	}
	if blocks, ok := blockFormats[number]; ok {
		return blockFormat(blocks), nil
	}
	switch {
	case number == 0 && model == modelETC1S:
		return format{side: blockSide}, nil
	case number == 0 && model == modelUASTC:
		return format{side: blockSide, blockBytes: uastc.BlockBytes, paint: func(texels []uint32, blocks []byte, _ *[4]Curve) error {
			return uastc.Paint(texels, blocks)
		}}, nil
	}
	return format{}, fmt.Errorf("its format is %s, which is not read; encode it as ETC1S or UASTC LDR 4×4", nameOf(number, model))
}

// nameOf names a format that is not read.
func nameOf(number uint32, model uint8) string {
	name := map[uint8]string{
		133: "BC6H", 160: "ETC1", 161: "ETC2 or EAC", 162: "ASTC", 164: "PVRTC", 165: "PVRTC2",
		167: "UASTC HDR", 168: "UASTC HDR 6×6", 169: "XUASTC", 170: "XUBC7",
	}[model]
	if name == "" {
		return fmt.Sprintf("VkFormat %d with colour model %d", number, model)
	}
	return name
}

func blockFormat(f bc.Format) format {
	size := f.Size(blockSide, blockSide)
	channels := map[bc.Format]Channels{bc.BC4: Red, bc.BC4Signed: Red, bc.BC5: RedGreen, bc.BC5Signed: RedGreen}[f]
	return format{side: blockSide, blockBytes: size, channels: channels, paint: func(texels []uint32, blocks []byte, _ *[4]Curve) error {
		row, err := f.Decode(blocks, len(blocks)/size*blockSide, blockSide)
		if err == nil {
			copy(arrays.Cast[byte](texels), row.Pix)
		}
		return err
	}}
}
