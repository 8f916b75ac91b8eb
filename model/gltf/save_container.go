package gltf

import (
	"encoding/binary"
	"fmt"
	"math"
	"net/url"
	"path/filepath"
)

const (
	// A GLB gives its length in 32 bits.
	largestGLB = math.MaxUint32
	// A .gltf's data is cut into buffers of about this size, since browsers refuse larger ones.
	largestBuffer = 1 << 30
	alignment     = 4
)

func padding(size int64) int64 { return -size & (alignment - 1) }

// layOut places the buffer views, and starts another buffer when one would pass a size.
func (w *writer) layOut(most int64) (buffers []pieces) {
	zeros := make([]byte, alignment)
	for i, data := range w.views {
		size, last := int64(len(data)), len(buffers)-1
		if last < 0 || int64(w.doc.Buffers[last].ByteLength) > most-size {
			buffers, w.doc.Buffers, last = append(buffers, nil), append(w.doc.Buffers, bufferJSON{}), last+1
		}
		view, buffer := &w.doc.BufferViews[i], &w.doc.Buffers[last]
		view.Buffer, view.ByteOffset, view.ByteLength = whole(last), buffer.ByteLength, whole(size)
		buffers[last] = append(buffers[last], data, zeros[:padding(size)])
		buffer.ByteLength += whole(size + padding(size))
	}
	return buffers
}

func (w *writer) embedImages() {
	for i, file := range w.imageFiles {
		w.doc.Images[i].BufferView = new(w.view(file, 0))
	}
}

// binary returns the model as a .glb.
func (w *writer) binary() (pieces, error) {
	w.embedImages()
	buffers := w.layOut(math.MaxInt64)
	text, err := encodeDocument(&w.doc)
	if err != nil {
		return nil, err
	}
	text = append(text, "   "[:padding(int64(len(text)))]...)
	chunkHead := func(kind string, size int64) []byte {
		return append(binary.LittleEndian.AppendUint32(nil, uint32(size)), kind...)
	}
	file := pieces{make([]byte, glbHeaderSize), chunkHead(jsonChunkType, int64(len(text))), text}
	for _, buffer := range buffers {
		file = append(append(file, chunkHead(binChunkType, buffer.size())), buffer...)
	}
	size := file.size()
	if size > largestGLB {
		return nil, fmt.Errorf("it would take %d bytes, and a .glb holds 4 GiB; save it as .gltf, or simplify it", size)
	}
	file[0] = binary.LittleEndian.AppendUint32([]byte(glbMagic+"\x02\x00\x00\x00"), uint32(size))
	return file, nil
}

// selfContained returns the model as a .gltf that names no other file.
func (w *writer) selfContained() (pieces, error) {
	w.embedImages()
	for i, buffer := range w.layOut(largestBuffer) {
		w.doc.Buffers[i].URI = buffer.dataURI()
	}
	text, err := encodeDocument(&w.doc)
	return pieces{text}, err
}

// separate returns the model as buffers and images, and last the .gltf that names them.
func (w *writer) separate(to *destination) (files []outputFile, err error) {
	beside := func(label, ending string, content pieces) (uri string) {
		path := to.claim(label, ending)
		files = append(files, outputFile{path, content})
		return url.PathEscape(filepath.Base(path))
	}
	for i, buffer := range w.layOut(largestBuffer) {
		w.doc.Buffers[i].URI = beside("", ".bin", buffer)
	}
	for i, file := range w.imageFiles {
		ending := ".png"
		if w.doc.Images[i].MimeType == "image/jpeg" {
			ending = ".jpg"
		}
		w.doc.Images[i].URI = beside(fmt.Sprint("_", i), ending, pieces{file})
	}
	text, err := encodeDocument(&w.doc)
	return append(files, outputFile{to.path, pieces{text}}), err
}
