package gltf

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// resolve returns what follows the scheme of a data URI, or the path in any other.
// Exporters write bare percent signs, which are taken as they were meant.
func resolve(uri string) (text string, embedded bool) {
	if scheme, rest, ok := strings.Cut(uri, ":"); ok && strings.EqualFold(scheme, "data") {
		return rest, true
	}
	if path, err := url.PathUnescape(uri); err == nil {
		return path, false
	}
	return uri, false
}

// mentionFiles counts every buffer and image among the model's files, whichever scene uses it.
func (l *loader) mentionFiles() {
	mention := func(uri string) {
		if reference, embedded := resolve(uri); !embedded && uri != "" {
			l.files.Mention(l.files.Name, reference)
		}
	}
	for _, b := range l.doc.Buffers {
		mention(b.URI)
	}
	for _, image := range l.doc.Images {
		mention(image.URI)
	}
}

// fetch returns what the URI of a buffer or an image stands for.
func (l *loader) fetch(uri string) ([]byte, error) {
	reference, embedded := resolve(uri)
	if embedded {
		return decodeDataURI(reference)
	}
	var data []byte
	name, err := l.files.Find(l.files.Name, reference)
	if err == nil {
		data, err = l.files.Read(name)
	}
	if err != nil {
		return nil, fmt.Errorf("%.200q: %w", uri, err)
	}
	return data, nil
}

// decodeDataURI takes what follows "data:".
func decodeDataURI(uri string) ([]byte, error) {
	header, payload, ok := strings.Cut(uri, ",")
	if !ok {
		return nil, errors.New("the data URI has no comma before its data")
	}
	payload, err := url.PathUnescape(payload)
	data := []byte(nil)
	switch {
	case err != nil:
	case strings.HasSuffix(strings.ToLower(header), ";base64"):
		data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(payload, "=\r\n"))
	default:
		data = []byte(payload)
	}
	if err != nil {
		return nil, fmt.Errorf("the data URI is damaged: %w", err)
	}
	return data, nil
}
