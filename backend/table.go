package backend

import (
	"image"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/shader"
)

const vectorWords, vectorBytes = 4, 16

// table is an array of vectors of four words on the GPU. It is a texture, row after
// row, since a driver that runs on the CPU reads that much faster than a buffer.
type table struct {
	id frame.ID
	// capacity is in vectors.
	capacity int
}

func tableLimit(limits frame.Limits) int { return shader.TableWidth * limits.TextureSize }

// replace drops the table for an empty one of at least this many vectors.
func (t *table) replace(label string, vectors int, out *Output) {
	out.release(&t.id)
	rows := max((vectors+shader.TableWidth-1)/shader.TableWidth, 1)
	t.id = out.newTexture(frame.Texture{Label: label, Format: frame.RGBA32Uint, Width: shader.TableWidth, Height: rows, Writable: true})
	t.capacity = rows * shader.TableWidth
}

// write copies whole vectors to the table, from this one on.
func (t *table) write(at int, data []byte, out *Output) {
	for len(data) > 0 {
		x, y, count := at%shader.TableWidth, at/shader.TableWidth, len(data)/vectorBytes
		part := image.Rect(x, y, min(x+count, shader.TableWidth), y+1)
		if part.Dx() == shader.TableWidth {
			part.Max.Y = y + count/shader.TableWidth
		}
		count = part.Dx() * part.Dy()
		out.paint(frame.Paint{Texture: t.id, Rect: part, Pixels: data[:count*vectorBytes]})
		at, data = at+count, data[count*vectorBytes:]
	}
}
