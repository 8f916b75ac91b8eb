package resources

import (
	"image"

	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/internal/frame"
)

// VectorWords is the number of 32-bit words in each of a table's vectors.
const VectorWords = 4

// Table is an array of vectors on the GPU. It is a texture, filled row after row, since a
// driver that runs on the CPU reads that much faster than a buffer.
type Table struct {
	ID frame.ID
	// Capacity is in vectors.
	Capacity int
}

// TableLimit returns the most vectors that a table can hold.
func TableLimit(limits frame.Limits) int { return shader.TableWidth * limits.TextureSize }

// Replace drops the table for an empty one of at least this many vectors.
func (t *Table) Replace(label string, vectors int, gpu *frame.Builder) {
	gpu.Release(&t.ID)
	rows := max((vectors+shader.TableWidth-1)/shader.TableWidth, 1)
	t.ID = gpu.NewTexture(frame.Texture{Label: label, Format: frame.RGBA32Uint, Width: shader.TableWidth, Height: rows, Writable: true})
	t.Capacity = rows * shader.TableWidth
}

// Write uploads whole vectors, from the one at an index on.
func (t *Table) Write(at int, data []byte, gpu *frame.Builder) {
	const vectorBytes = 4 * VectorWords
	for len(data) > 0 {
		x, y, count := at%shader.TableWidth, at/shader.TableWidth, len(data)/vectorBytes
		part := image.Rect(x, y, min(x+count, shader.TableWidth), y+1)
		if part.Dx() == shader.TableWidth {
			part.Max.Y = y + count/shader.TableWidth
		}
		count = part.Dx() * part.Dy()
		gpu.Paint(frame.Paint{Texture: t.ID, Rect: part, Pixels: data[:count*vectorBytes]})
		at, data = at+count, data[count*vectorBytes:]
	}
}
