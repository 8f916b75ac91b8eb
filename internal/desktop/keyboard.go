//go:build cgo

package desktop

import (
	"strings"

	"github.com/diorama3d/diorama/frontend"
	"github.com/veandco/go-sdl2/sdl"
)

// keyboard returns a key's event and, if that asks to paste, the clipboard's text.
func keyboard(event *sdl.KeyboardEvent) Event {
	// SDL's scancodes are USB usage codes, as keys are.
	e, sym, held := keyEvent(frontend.Key(event.Keysym.Scancode), event.State), event.Keysym.Sym, event.Keysym.Mod
	if e.Kind != frontend.Press {
		return input(e)
	}
	// Windows reports AltGr as Control with Alt.
	shortcut := held&(sdl.KMOD_CTRL|sdl.KMOD_GUI) != 0 && held&sdl.KMOD_ALT == 0
	if shortcut && sym > ' ' && sym <= '~' {
		e.Text = string(rune(sym))
	}
	if shortcut && e.Letter() == 'v' || e.Key == frontend.KeyInsert && held&sdl.KMOD_SHIFT != 0 {
		if text, _ := sdl.GetClipboardText(); text != "" { // One that cannot be read is as good as empty.
			return input(e, typed(text))
		}
	}
	return input(e)
}

func typed(text string) frontend.Event {
	return frontend.Event{Kind: frontend.Type, Text: strings.ToValidUTF8(text[:min(len(text), MostText)], "")}
}

// Copy puts text on the clipboard soon. Any goroutine may call it.
func (d *Desktop) Copy(text string) {
	d.copied.Store(&text)
	Wake()
}

func (d *Desktop) fillClipboard() {
	if text := d.copied.Swap(nil); text != nil {
		_ = sdl.SetClipboardText(*text) // There is nobody to tell, and the user can try again.
	}
}
