package frontend

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/extension"
)

// captured receives the answer to one request.
type captured func(arbiter.Capture, error)

// Capture asks for the next frame's picture at the frame graph's Capture node of
// this name. Done is called once, on the scene's goroutine, when that frame has
// been drawn or the engine closes.
func (s *Scene) Capture(name string, done func(*image.NRGBA, error)) {
	listener{s}.Ask(arbiter.Request{Name: name}, func(c arbiter.Capture, err error) { done(c.Image, err) })
}

// CaptureBuffer is like Capture, for the bytes at a CaptureBuffer node.
func (s *Scene) CaptureBuffer(name string, done func([]byte, error)) {
	listener{s}.Ask(arbiter.Request{Name: name, Buffer: true}, func(c arbiter.Capture, err error) { done(c.Bytes, err) })
}

// AddExtension mirrors the extension's components and runs its system in the
// backend. It panics if the extension lacks a name or a system, or if its name
// or one of its components' is taken.
func (s *Scene) AddExtension(e extension.Extension) {
	if e.Name == "" || e.NewSystem == nil || s.extension(e.Name) != nil {
		panic(fmt.Sprintf("frontend: cannot add the extension %q; give it a NewSystem and a name of its own", e.Name))
	}
	e.Components = slices.Clone(e.Components)
	var components []arbiter.Component
	for _, declared := range e.Components {
		component := arbiter.Declared(declared).Open()
		if component == nil {
			panic(fmt.Sprintf("frontend: the extension %q has a zero component; make each with extension.Mirror", e.Name))
		}
		if slices.ContainsFunc(components, func(c arbiter.Component) bool { return c.Name() == component.Name() }) {
			panic(fmt.Sprintf("frontend: the extension %q has two components called %q; rename one", e.Name, component.Name()))
		}
		components = append(components, component)
	}
	s.extensions = append(s.extensions, e)
	s.port.Extensions = append(s.port.Extensions, arbiter.Extension{Name: e.Name, Version: e.Version, Components: components})
}

// Extensions returns the extensions added so far. The slice must not be written to.
func (s *Scene) Extensions() []extension.Extension { return slices.Clip(s.extensions) }

func (s *Scene) extension(name string) *extension.Extension {
	for i := range s.extensions {
		if s.extensions[i].Name == name {
			return &s.extensions[i]
		}
	}
	return nil
}

// listener keeps what only an engine calls out of the scene's API.
type listener struct{ *Scene }

func (s listener) Ask(r arbiter.Request, done func(arbiter.Capture, error)) {
	s.port.Captures, s.captures = append(s.port.Captures, r), append(s.captures, done)
}

func (s listener) Refresh() { s.show() }

func (s listener) Receive(f arbiter.Feedback) {
	for _, capture := range f.Captures {
		done := s.captures[0]
		s.captures[0], s.captures = nil, s.captures[1:]
		if capture.Failure != "" {
			done(capture, errors.New(capture.Failure))
		} else {
			done(capture, nil)
		}
	}
	for _, reply := range f.Replies {
		if onReply := s.extension(reply.Extension).OnReply; onReply != nil {
			onReply(reply.Data)
		}
	}
}

func (s listener) Detach() {
	waiting := s.captures
	s.captures = nil
	s.port.Captures = nil
	for _, done := range waiting {
		done(arbiter.Capture{}, errors.New("capture: the engine stopped before it drew the frame"))
	}
}
