package gltf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/diorama3d/diorama/internal/infile"
	"github.com/diorama3d/diorama/model/internal/source"
)

const (
	glbMagic       = "glTF"
	glbHeaderSize  = 12
	chunkHeadSize  = 8
	jsonChunkType  = "JSON"
	binChunkType   = "BIN\x00"
	sniffedBytes   = 512
	jsonWhitespace = " \t\r\n"
)

// readContainer returns the model's JSON as UTF-8 and, for a .glb that has one,
// its BIN chunk. A file of another kind is refused before the bulk of it is read.
func readContainer(f *source.Source) (text, bin []byte, err error) {
	head, err := f.Head(f.Name, sniffedBytes)
	if err != nil {
		return nil, nil, err
	}
	isBinary := bytes.HasPrefix(head, []byte(glbMagic))
	if !isBinary {
		if err := checkLooksLikeJSON(head); err != nil {
			return nil, nil, err
		}
	}
	if text, err = f.Read(f.Name); err != nil {
		return nil, nil, err
	}
	if isBinary {
		if text, bin, err = splitGLB(text); err != nil {
			return nil, nil, err
		}
	}
	text, err = infile.UTF8(text)
	return text, bin, err
}

func checkLooksLikeJSON(head []byte) error {
	if len(head) == 0 {
		return errors.New("the file is empty")
	}
	text, err := infile.UTF8(head)
	if err != nil {
		return err
	}
	if text = bytes.TrimLeft(text, jsonWhitespace); len(text) > 0 && text[0] != '{' {
		return fmt.Errorf("not a glTF file: it starts with %.32q", text)
	}
	return nil
}

// splitGLB returns the JSON and BIN chunks. Any others belong to extensions.
func splitGLB(data []byte) (text, bin []byte, err error) {
	if len(data) < glbHeaderSize {
		return nil, nil, fmt.Errorf("truncated: the file has %d bytes, less than a GLB header", len(data))
	}
	version, length := binary.LittleEndian.Uint32(data[4:]), binary.LittleEndian.Uint32(data[8:])
	switch {
	case version != 2:
		return nil, nil, versionError(fmt.Sprintf("%d.0", version))
	case int64(length) > int64(len(data)):
		return nil, nil, fmt.Errorf("truncated: the GLB header promises %d bytes, but the file has %d", length, len(data))
	}
	kind, text, rest, err := cutChunk(data[glbHeaderSize:max(length, glbHeaderSize)])
	if err != nil {
		return nil, nil, err
	}
	if kind != jsonChunkType {
		return nil, nil, fmt.Errorf("the first GLB chunk is %q, not JSON", kind)
	}
	text = bytes.TrimRight(text, "\x00") // some exporters pad with zeros, not spaces
	if len(rest) < chunkHeadSize {
		return text, nil, nil
	}
	if kind, bin, _, err = cutChunk(rest); kind != binChunkType {
		bin = nil
	}
	return text, bin, err
}

func cutChunk(data []byte) (kind string, chunk, rest []byte, err error) {
	if len(data) < chunkHeadSize {
		return "", nil, nil, errors.New("truncated: the GLB has no chunks")
	}
	length, kind, body := binary.LittleEndian.Uint32(data), string(data[4:chunkHeadSize]), data[chunkHeadSize:]
	if int64(length) > int64(len(body)) {
		return "", nil, nil, fmt.Errorf("truncated: the GLB chunk %q promises %d bytes, but %d are left", kind, length, len(body))
	}
	return kind, body[:length], body[length:], nil
}
