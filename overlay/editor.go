package overlay

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/diorama3d/diorama/frontend"
)

// editor applies input to a field's text.
type editor struct {
	*field
	face *face
	text string
	copy func(string)
}

// line lays out the text, which the program may have changed, and puts the selection's ends between its graphemes.
func (e *editor) line() *line {
	l := e.face.line(prefix(e.text, longestText))
	if e.caret != 0 || e.anchor != 0 {
		e.caret, e.anchor = l.after(e.caret-1), l.after(e.anchor-1)
	}
	return l
}

// prefix returns at most some bytes of text, and no part of a character.
func prefix(text string, bytes int) string {
	if bytes >= len(text) {
		return text
	}
	for least := max(bytes-utf8.UTFMax, 0); bytes > least && !utf8.RuneStart(text[bytes]); {
		bytes--
	}
	return text[:max(bytes, 0)]
}

// do applies an action, whose pointer is x pixels from the line's left end.
func (e *editor) do(a action, x int) {
	if a.first {
		e.before = e.text
	}
	switch {
	case a.Kind == frontend.Type:
		// A burst of typing is laid out once.
		if e.caret != e.anchor || e.caret > len(e.text) || e.caret < len(e.text) && !utf8.RuneStart(e.text[e.caret]) {
			e.line()
		}
		e.replace(oneLine(a.Text))
	case a.Kind == frontend.PointerMove:
		e.move(e.line().nearest(x), true)
	case a.Kind == frontend.Press && a.Key == frontend.MouseLeft:
		e.move(e.line().nearest(x), a.shift && !a.first)
	case a.Kind == frontend.Press && a.shortcut && a.Letter() != 0:
		e.command(a.Letter())
	case a.Kind == frontend.Press:
		e.key(a)
	}
}

// oneLine turns what parts lines and columns into spaces, and drops other control characters.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return ' '
		case unicode.IsControl(r):
			return -1
		}
		return r
	}, strings.TrimRight(text, "\r\n"))
}

func (e *editor) move(to int, selecting bool) {
	if e.caret = to; !selecting {
		e.anchor = to
	}
}

// replace puts as much as there is room for in the selection's place.
func (e *editor) replace(with string) {
	start, end := e.selection()
	with = prefix(with, max(longestText-len(e.text)+end-start, 0))
	e.text = e.text[:start] + with + e.text[end:]
	e.move(start+len(with), false)
}

func (e *editor) command(letter rune) {
	l := e.line()
	switch start, end := e.selection(); {
	case letter == 'a':
		e.anchor, e.caret = 0, len(l.text)
	case (letter == 'c' || letter == 'x') && start < end:
		if e.copy(e.text[start:end]); letter == 'x' {
			e.replace("")
		}
	}
}

func (e *editor) key(a action) {
	switch a.Key {
	case frontend.KeyTab:
		if a.first {
			e.command('a')
		}
	case frontend.KeyEscape:
		e.text = e.before
	case frontend.KeyHome, frontend.KeyUp:
		e.move(0, a.shift)
	case frontend.KeyEnd, frontend.KeyDown:
		e.move(len(e.line().text), a.shift)
	case frontend.KeyLeft, frontend.KeyRight:
		e.arrow(a, a.Key == frontend.KeyRight)
	case frontend.KeyBackspace, frontend.KeyDelete:
		if l := e.line(); e.caret == e.anchor {
			e.caret = l.step(e.caret, a.Key == frontend.KeyDelete, a.word)
		}
		e.replace("")
	}
}

func (e *editor) arrow(a action, right bool) {
	l := e.line()
	switch {
	case a.word:
		e.move(l.step(e.caret, right != l.backward, true), a.shift)
	case e.caret == e.anchor || a.shift:
		e.move(l.beside(e.caret, right), a.shift)
	case right == (l.caretAt(e.anchor) > l.caretAt(e.caret)):
		e.caret = e.anchor
	default:
		e.anchor = e.caret
	}
}
