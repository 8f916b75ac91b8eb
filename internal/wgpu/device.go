package wgpu

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"unsafe"
)

var (
	errOutOfMemory = errors.New("the device is out of memory; try a smaller picture, no antialiasing, or smaller assets")
	errLost        = errors.New("the device is lost, as when its driver resets; close it and its engines, and open new ones")

	// ErrAborted is what a call panics with, on Linux, where the library would have ended the
	// process. It does that when a device is lost during a wait, a submission or a mapped
	// read. The device's objects must then be left alone, and never released.
	ErrAborted = fmt.Errorf("%w (wgpu-native gave its reason on standard error)", errLost)
)

// Device is an open adapter and its queue.
type Device struct {
	handle, queue uintptr
	fault         reply
	args          arguments
	// writing keeps the data of a write on the heap while the library reads it.
	writing []byte
}

// TakeError returns the first error that any call has caused since the last
// TakeError: invalid use, a lack of memory or the loss of the device. The
// library reports errors before the faulty call returns, so this does the work
// of an error scope for every kind of error, and calls nothing.
func (d *Device) TakeError() error {
	if !d.fault.received {
		return nil
	}
	message := d.fault.message
	d.fault = reply{}
	switch {
	case strings.Contains(message, "Not enough memory"):
		return errOutOfMemory
	case strings.Contains(message, "Parent device is lost"):
		return fmt.Errorf("%w\n%s", errLost, debug.Stack())
	}
	return errors.New(message)
}

// Limits returns the limits that the device enforces.
func (d *Device) Limits() Limits {
	var limits Limits
	lib.DeviceGetLimits.call(d.handle, uintptr(unsafe.Pointer(&limits)))
	return limits
}

// WriteBuffer copies data, for the next submission to put in the buffer.
func (d *Device) WriteBuffer(b Buffer, offset uint64, data []byte) {
	d.writing = data
	d.args.call(lib.QueueWriteBuffer, d.queue, uintptr(b), uintptr(offset),
		uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)))
	d.writing = nil
}

// WriteTexture copies data, for the next submission to put in the texture.
func (d *Device) WriteTexture(to *TexelCopyTextureInfo, data []byte, layout *TexelCopyBufferLayout, size *Extent3D) {
	lib.QueueWriteTexture.call(d.queue, uintptr(unsafe.Pointer(to)),
		uintptr(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data)),
		uintptr(unsafe.Pointer(layout)), uintptr(unsafe.Pointer(size)))
}

// SubmissionIndex numbers a device's submissions from one.
type SubmissionIndex uint64

// Submit queues commands. It aborts the process if they are invalid or use a
// mapped buffer, or if the device is lost.
func (d *Device) Submit(commands CommandBuffer) SubmissionIndex {
	return SubmissionIndex(lib.QueueSubmitForIndex.call(d.queue, 1, uintptr(unsafe.Pointer(&commands))))
}

// Wait blocks until the GPU has finished a submission, and completes the
// mappings that were waiting for it. It aborts if the device is lost meanwhile.
func (d *Device) Wait(index SubmissionIndex) {
	lib.DevicePoll.call(d.handle, 1, uintptr(unsafe.Pointer(&index)))
}

// Destroy loses the device on purpose.
func (d *Device) Destroy() { lib.DeviceDestroy.call(d.handle) }

// Release gives up the device and its queue.
func (d *Device) Release() {
	d.args.call(lib.QueueRelease, d.queue)
	d.args.call(lib.DeviceRelease, d.handle)
}
