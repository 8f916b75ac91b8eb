package arbiter

import (
	"image"

	"github.com/diorama3d/diorama/ecs"
)

// Feedback is what the backend says about one finished frame.
type Feedback struct {
	// Problems are all that is wrong with the frame, new or not.
	Problems []Problem
	// Captures answer the batch's, in order.
	Captures []Capture
	Replies  []Reply
}

// Problem is something that the scene asks for and the picture lacks.
type Problem struct {
	// Entity is at fault, or zero.
	Entity  ecs.Entity
	Message string
}

// Capture is a picture or a buffer that was asked for, or why there is none.
type Capture struct {
	Image   *image.NRGBA
	Bytes   []byte
	Failure string
	// On a wall, Image is the piece at Corner of a picture whose size is Whole.
	Corner, Whole image.Point
	// Sensed has a piece for each tile or screen, if the request has Senses.
	Sensed []Sensed
}

// Reply is a message from an extension's backend system.
type Reply struct {
	Extension string
	Data      []byte
}

// Verdict is what one view did with an entity.
type Verdict struct {
	View             string
	Drawn            bool
	Reason           string
	Level, Triangles int
}
