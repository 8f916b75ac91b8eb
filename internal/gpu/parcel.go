package gpu

import (
	"image"

	"github.com/diorama3d/diorama/internal/wgpu"
)

// parcel gathers the texels of small textures in one staging buffer. The library would make one for each level.
type parcel struct {
	parts []parcelPart
	bytes int
	// A row takes at least wgpu.CopyRowAlignment, so narrow parts lie side by side. Band is where the
	// last such rows start, and taken is how many of them there are and how many bytes of each are in use.
	band  int
	taken image.Point
}

type parcelPart struct {
	to     wgpu.TexelCopyTextureInfo
	size   wgpu.Extent3D
	layout wgpu.TexelCopyBufferLayout
	pixels []byte
}

// strideOf returns the length of a row of this many bytes in a staging buffer.
func strideOf(row int) int {
	const alignment = wgpu.CopyRowAlignment
	return (row + alignment - 1) / alignment * alignment
}

func (p *parcel) add(part parcelPart) {
	row, rows := int(part.layout.BytesPerRow), int(part.size.Height)
	if p.taken.X+row > wgpu.CopyRowAlignment || rows > p.taken.Y {
		p.band, p.taken, p.bytes = p.bytes, image.Pt(0, rows), p.bytes+strideOf(row)*rows
	}
	part.layout.Offset, part.layout.BytesPerRow = uint64(p.band+p.taken.X), uint32(strideOf(row))
	p.parts, p.taken.X = append(p.parts, part), p.taken.X+row
}

// send submits the parcel, and empties it.
func (p *parcel) send(d *driver) error {
	parts, bytes := p.parts, p.bytes
	if *p = (parcel{}); bytes == 0 {
		return nil
	}
	staging, err := checked(d, d.device.CreateBuffer(&wgpu.BufferDescriptor{
		Label: wgpu.Text("texels"), Usage: wgpu.BufferUsageMapWrite | wgpu.BufferUsageCopySrc, Size: uint64(bytes), MappedAtCreation: 1,
	}))
	if err != nil {
		return err
	}
	defer staging.Release()
	data := staging.Mapped(bytes)
	for _, part := range parts {
		rows := int(part.size.Height)
		for y, row := 0, len(part.pixels)/rows; y < rows; y++ {
			copy(data[int(part.layout.Offset)+y*int(part.layout.BytesPerRow):], part.pixels[y*row:][:row])
		}
	}
	staging.Unmap()
	return d.submit(func(encoder wgpu.CommandEncoder) error {
		from := &wgpu.TexelCopyBufferInfo{Buffer: staging}
		for i := range parts {
			from.Layout = parts[i].layout
			encoder.CopyBufferToTexture(from, &parts[i].to, &parts[i].size)
		}
		return nil
	})
}
