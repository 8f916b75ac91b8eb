package link

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"image"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/cluster/wall"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/wire"
)

const (
	// Heartbeat is how often a master sends its beacon, and a node its pulse.
	Heartbeat = 250 * time.Millisecond
	// LargestPushed is the size of the largest frame that is sent unasked. Nodes pull a larger
	// one, so that it never piles up behind one that is frozen.
	LargestPushed = 2 << 20
	// RangeBytes is how much of a blob one request gets.
	RangeBytes = PartBytes - 64
	// LargestRequest bounds an extension's, in bytes.
	LargestRequest = 64 << 10
)

// Duplicate is the reason given to a node whose name is taken.
const Duplicate = "another node of that name is running"

// Kind is that of a message. Each has the body of the same name, or None.
type Kind uint8

// The kinds of message.
const (
	// From the master to one node. A swap has it present the frame, and a rejoin ends its session.
	FrameKind Kind = iota + 1
	SwapKind
	PeekKind
	RejoinKind
	// From the master to all. Its Seq is that of the last frame sent.
	BeaconKind

	// From a node.
	ReadyKind
	PulseKind
	PeekedKind
	LeaveKind

	// Requests, whose replies are a Welcome, two Answers, bytes and a list of the master's Status.
	HelloKind
	SnapshotKind
	FetchKind
	RangeKind
	StatusKind

	// From the master to the session that asked for it.
	CopyKind
)

// None is the body of a message that needs none.
type None struct{}

// Frame is one frame of the scene.
type Frame struct {
	// Data is empty for a frame that must be Pulled.
	Data   []byte
	Pulled wire.Ref
	// Still has the node wait for what is loading, and Read send its pictures.
	Still, Read bool
	Head        Head
}

// Copy is text for a node's clipboard.
type Copy struct{ Text string }

// Peek asks what some buffers hold after the frame that is its Seq.
type Peek struct {
	Ticket  uint64
	Buffers []arbiter.ID
}

// Peeked answers the Peek with the same ticket.
type Peeked struct {
	Ticket  uint64
	Buffers []arbiter.Buffer
}

// Beacon says that the master lives.
type Beacon struct {
	Swapped uint64
	// Age settles which of two masters came first.
	Age time.Duration
}

// Ready says that the node has applied a frame, and can present it.
type Ready struct {
	// Busy is how long the node took, from when it had all of the frame. The rest of its lag is the link's.
	Busy     time.Duration
	Problems []arbiter.Problem
	Pieces   []Piece
}

// Piece is a screen's part of the picture, or of a capture.
type Piece struct {
	// Tag is 0 for the picture, and otherwise a capture's place plus one.
	Tag int
	arbiter.Capture
}

// Pulse says that a node lives, and carries its input.
type Pulse struct {
	// Events have their pointer in fractions of the picture.
	Events []frontend.Event
	// Held are the keys that are down after those, in case an earlier pulse was lost.
	Held []frontend.Key
	// Redraw asks for a frame.
	Redraw bool
	// Received is the last frame that has arrived, and Next the first for which it has sent no Ready.
	Received, Next uint64
}

// Leave says that a node has stopped, and why, if that was an error.
type Leave struct{ Reason string }

// Hello asks to join. It changes only with the Version.
type Hello struct {
	Schema wire.Hash
	// Instance tells one process from another of the same name.
	Instance uint64
}

// Welcome has as its Seq the frame that the node's snapshot is of. It gets all that follow.
type Welcome struct {
	Wall    wall.Wall
	Head    Head
	Swapped uint64
	// Afresh says that no other node can tell what the evolving buffers hold.
	Afresh bool
}

// Fetch is what an extension's system asks of the application.
type Fetch struct {
	Extension string
	Request   []byte
}

// Answer names a blob to pull, unless the request must be made again Later.
type Answer struct {
	Later bool
	Ref   wire.Ref
	// Data is the blob, if that is small.
	Data []byte
}

// Range asks for up to RangeBytes of a blob.
type Range struct {
	Hash   wire.Hash
	Offset int
}

// Schema returns the hash of the forms of the frames and the messages.
var Schema = sync.OnceValue(func() wire.Hash {
	type bodies struct {
		Frame
		Peek
		Peeked
		Beacon
		Ready
		Pulse
		Leave
		Hello
		Welcome
		Fetch
		Answer
		Range
		Copy
	}
	return sha256.Sum256([]byte(strings.Join(wire.Schema(reflect.TypeFor[bodies]()), "\n")))
})

// Rect returns where a piece lies in its whole.
func (p *Piece) Rect() image.Rectangle {
	return image.Rectangle{Max: p.Image.Rect.Size()}.Add(p.Corner)
}

// Operator stands for a node's token in the subjects of whoever is not one. No name has it as its own.
const Operator = "_"

// Token returns a name as one word of a subject, or as a file's name. No two names share one.
func Token(name string) string {
	var token strings.Builder
	for _, c := range []byte(name) {
		if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '-' {
			token.WriteByte(c)
		} else {
			fmt.Fprintf(&token, "_%02x", c)
		}
	}
	return token.String()
}

// Subjects are those of one wall. Their methods take a node's token, or a wildcard.
type Subjects string

// SubjectsOf takes an empty name for the default.
func SubjectsOf(name string) Subjects {
	return Subjects("diorama." + Token(cmp.Or(name, wall.DefaultName)) + ".")
}

// All matches every one.
func (s Subjects) All() string { return string(s) + ">" }

// Beacon is from the master to all.
func (s Subjects) Beacon() string { return string(s) + "beacon" }

// Down is from the master to a node.
func (s Subjects) Down(token string) string { return string(s) + "down." + token }

// Up is from a node to the master.
func (s Subjects) Up(token string) string { return string(s) + "up." + token }

// Ask is for a node's requests.
func (s Subjects) Ask(token string) string { return string(s) + "ask." + token }

// Inbox starts the subjects of their replies.
func (s Subjects) Inbox(token string) string { return string(s) + "inbox." + token }

// Sender returns the token that ends a subject.
func Sender(subject string) string { return subject[strings.LastIndexByte(subject, '.')+1:] }
