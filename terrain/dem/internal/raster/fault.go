package raster

import "fmt"

// Convertible is a fault of a file that one of GDAL's commands mends.
type Convertible struct {
	Fault string
	// Remedy is what the command does, and Command lacks only its input and its output.
	Remedy, Command string
}

func (c *Convertible) Error() string { return c.Fault }

const creation = "-co COMPRESS=DEFLATE -co TILED=YES -co BIGTIFF=IF_SAFER"

// Translate returns a fault that gdal_translate mends, given flags that end in a space.
func Translate(flags, format string, args ...any) error {
	return &Convertible{fmt.Sprintf(format, args...), "convert it", "gdal_translate " + flags + creation}
}

// Warp is like [Translate] for gdalwarp.
func Warp(remedy, flags, format string, args ...any) error {
	return &Convertible{fmt.Sprintf(format, args...), remedy, "gdalwarp -r bilinear -dstalpha " + flags + creation}
}
