// Package infile helps to read the files that users name.
package infile

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Head returns up to n bytes from the start of a file.
func Head(path string, n int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // It was only read.
	return io.ReadAll(io.LimitReader(file, n))
}

// Fill reads until a buffer is full or the stream ends. It is not io.ReadFull, whose error for a
// stream that ends is also the one that an archive gives when it is cut short.
func Fill(from io.Reader, into []byte) (n int, ended bool, err error) {
	for n < len(into) && err == nil {
		var more int
		more, err = from.Read(into[n:])
		n += more
	}
	if errors.Is(err, io.EOF) {
		return n, true, nil
	}
	return n, false, err
}

// Text turns a stream that starts with a byte order mark into UTF-8. Any other comes as it is.
func Text(from io.Reader) io.Reader {
	return transform.NewReader(from, unicode.BOMOverride(transform.Nop))
}

// UTF8 is [Text] for bytes in memory.
func UTF8(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// Cause drops the system call and the path from a file error, for a caller that names
// the file as the user knows it.
func Cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
