package app

import (
	"fmt"
	"strconv"
	"strings"
)

// Size is a picture's size in pixels, written as WxH.
type Size struct{ Width, Height int }

// UnmarshalText reads a size such as 1280x720.
func (s *Size) UnmarshalText(text []byte) error {
	w, h, _ := strings.Cut(strings.ToLower(string(text)), "x")
	width, errWidth := strconv.Atoi(strings.TrimSpace(w))
	height, errHeight := strconv.Atoi(strings.TrimSpace(h))
	if errWidth != nil || errHeight != nil || width < 1 || height < 1 {
		return fmt.Errorf("%q is not a size; give a width and a height of at least 1, such as 1280x720", text)
	}
	*s = Size{width, height}
	return nil
}
