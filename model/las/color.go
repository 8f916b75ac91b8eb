package las

// Coloring is what gives points their colours.
type Coloring uint8

// The colorings.
const (
	// Best is the first of the others that tells the points apart.
	Best Coloring = iota
	// RGB is the file's own colours.
	RGB
	// Class gives each of the standard's classes a colour: ground is brown,
	// vegetation green, buildings red and water blue.
	Class
	// Intensity runs from dark grey to white.
	Intensity
	// Height runs from blue, through green, to yellow.
	Height
)
