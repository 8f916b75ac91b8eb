package gltf

import (
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
)

// huge returns a writer with 5 GiB of buffer views, which are all the same memory.
func huge() *writer {
	w, piece := &writer{}, make([]byte, mebibyte-1)
	for range 5 << 10 {
		w.view(piece, 0)
	}
	return w
}

func TestTooMuchForAGLBIsRefused(t *testing.T) {
	_, err := huge().binary()
	testkit.ExpectError(t, err, "4 GiB", "save it as .gltf")
}

func TestAGLTFHasAsManyBuffersAsItNeeds(t *testing.T) {
	w := huge()
	for i, buffer := range w.layOut(largestBuffer) {
		if buffer.size() != largestBuffer || w.doc.Buffers[i].ByteLength != largestBuffer {
			t.Errorf("buffer %d has %d bytes, and says %d", i, buffer.size(), w.doc.Buffers[i].ByteLength)
		}
	}
	if last := w.doc.BufferViews[len(w.views)-1]; last.Buffer != 4 || last.ByteOffset != largestBuffer-mebibyte || last.ByteLength != mebibyte-1 {
		t.Errorf("the last view is %+v", last)
	}
}
