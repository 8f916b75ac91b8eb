// Package draco decodes Draco meshes and point clouds. Points and triangles come in the order
// that the makers' decoder gives them, and numbers have the same bits.
//
// It reads all that an encoder of bitstream 2.2 or 2.3 writes. It reads bitstreams back to 1.1
// too, but for the methods that were retired before 2.2.
package draco

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/diorama3d/diorama/internal/parallel"
)

const (
	maxCount      = 500_000_000 // of points, and of triangles
	maxAttributes = 256
)

// A fair limit on what decoding may spend is FreeBytes, and BytesPerByte for each byte of input.
// Most streams need under 200 for each, but a flat and regular grid takes next to no room.
const (
	FreeBytes    = 256 << 20
	BytesPerByte = 1024
)

// Geometry is a mesh or a point cloud.
type Geometry struct {
	Points int
	// Indices has three points for each triangle, and is nil for a point cloud.
	Indices    []uint32
	Attributes []Attribute
}

// ByID returns the attribute that has a unique id, or nil.
func (g *Geometry) ByID(id uint32) *Attribute {
	return g.find(func(a *Attribute) bool { return a.ID == id })
}

// ByKind returns the first attribute of a kind, or nil.
func (g *Geometry) ByKind(kind Kind) *Attribute {
	return g.find(func(a *Attribute) bool { return a.Kind == kind })
}

func (g *Geometry) find(match func(*Attribute) bool) *Attribute {
	for i := range g.Attributes {
		if match(&g.Attributes[i]) {
			return &g.Attributes[i]
		}
	}
	return nil
}

// Decode decodes a stream, on every core if it is large. The result shares no memory with it.
//
// A few bytes can stand for any number of points. So before it allocates room for count items
// of a size, Decode calls spend, on the caller's goroutine, and gives up if that fails.
func Decode(ctx context.Context, data []byte, spend func(count, size int64) error) (*Geometry, error) {
	work, stop := context.WithCancel(ctx)
	d := &decoder{reader: reader{data: data}, ctx: work, spend: spend}
	g, err := d.decode()
	stop()
	d.running.Wait()
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	return g, nil
}

// decoder goes through the stream once, and leaves the heavy work on each part to a task.
type decoder struct {
	reader
	ctx   context.Context
	spend func(count, size int64) error

	// large says that there is enough work to be worth more goroutines.
	large   bool
	running sync.WaitGroup
}

// task returns the result of some work, once it is done.
type task[T any] func() (T, error)

// start begins a task in the background, or for a small stream leaves it until it is wanted.
func start[T any](d *decoder, work func() (T, error)) task[T] {
	t := sync.OnceValues(work)
	if d.large {
		d.running.Go(func() { _, _ = t() })
	}
	return t
}

func ready[T any](value T) task[T] { return func() (T, error) { return value, nil } }

// then starts a task that needs the result of another.
func then[T, U any](d *decoder, first task[T], work func(T) (U, error)) task[U] {
	return start(d, func() (none U, _ error) {
		value, err := first()
		if err != nil {
			return none, err
		}
		return work(value)
	})
}

// grain is how many steps a loop takes between looks at its context.
const grain = 1 << 14

// inOrder calls do for each run of n items in turn, until it fails or the context ends.
func inOrder(ctx context.Context, n int, do func(lo, hi int) error) error {
	for lo := 0; lo < n; lo += grain {
		if err := cmp.Or(do(lo, min(lo+grain, n)), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// inAnyOrder is like inOrder for runs that can go side by side.
func inAnyOrder(ctx context.Context, n int, do func(lo, hi int)) error {
	if n <= grain {
		do(0, n)
		return nil
	}
	return parallel.Runs(ctx, n, grain, func(lo, hi int) error {
		do(lo, hi)
		return nil
	})
}

// afford reports whether all is well so far, and there is room for count items of a size.
func (d *decoder) afford(count, size int) bool {
	const worthSharing = 4096
	if d.err == nil {
		if err := d.spend(int64(count), int64(size)); err != nil {
			d.fail("%w", err)
		}
	}
	d.large = d.large || count >= worthSharing
	return d.err == nil
}

// shape is the points of a stream, and what joins them.
type shape struct {
	points  int
	indices []uint32
	// corners has one corner of each point, if the points are not simply an Edgebreaker mesh's vertices.
	corners []int32
}

func (d *decoder) decode() (*Geometry, error) {
	isMesh, compact := d.header()
	if d.err != nil {
		return nil, d.err
	}
	var whole task[shape]
	var columns []*column
	switch {
	case isMesh && compact:
		whole, columns = d.edgebreakerMesh()
	case isMesh:
		whole, columns = d.sequentialMesh()
	case compact:
		whole, columns = d.treeCloud()
	default:
		whole, columns = d.sequentialCloud()
	}
	if d.err != nil {
		return nil, d.err
	}
	s, err := whole()
	if err != nil {
		return nil, err
	}
	attributes, err := d.finish(columns, s.points)
	return &Geometry{Points: s.points, Indices: s.indices, Attributes: attributes}, err
}

// header says whether the method is the compact one: Edgebreaker for a mesh, or a k-d tree for a cloud.
func (d *decoder) header() (isMesh, compact bool) {
	const magic, hasMetadata = "DRACO", 0x8000
	if head := d.data[:min(len(d.data), len(magic))]; string(head) != magic[:len(head)] {
		d.err = fmt.Errorf("not Draco: it starts with %q", head)
	} else if len(head) == 0 {
		d.err = errors.New("it is empty")
	}
	d.part = "header"
	d.bytes(len(magic))
	d.version = version(d.uint8())<<8 | version(d.uint8())
	isMesh, compact = d.choice("geometry type", 2) == 1, d.choice("method", 2) == 1
	flags := d.fixed(2)
	if d.version < v1_1 || d.version > v2_3 {
		d.fail("bitstream %v is not supported, only %v to %v", d.version, v1_1, v2_3)
	}
	if d.version >= v1_3 && flags&hasMetadata != 0 {
		d.skipMetadata()
	}
	return isMesh, compact
}

// skipMetadata passes the named values of some attributes, and then those of the whole.
func (d *decoder) skipMetadata() {
	d.part = "metadata"
	for n := d.varint(); n > 0 && d.err == nil; n-- {
		d.varint() // the attribute's id
		d.skipNamedValues()
	}
	d.skipNamedValues()
}

// skipNamedValues passes a tree of them, which is stored depth first.
func (d *decoder) skipNamedValues() {
	for branches := uint64(0); d.err == nil; branches-- {
		for n := d.varint(); n > 0 && d.err == nil; n-- {
			d.bytes(d.uint8())
			d.block(v1_1, 0)
		}
		if branches += uint64(d.varint()); branches == 0 {
			return
		}
		d.bytes(d.uint8()) // the next branch's name
	}
}
