package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"runtime/debug"
	"strings"
	"sync/atomic"

	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/malloc"
	"github.com/diorama3d/diorama/internal/memo"
	"github.com/diorama3d/diorama/internal/wgpu"
)

// driver is the part of a Device that, but for its wear, only the GPU goroutine touches. Every
// function that calls the library takes its error before it returns.
type driver struct {
	instance wgpu.Instance
	adapter  wgpu.Adapter
	device   *wgpu.Device
	limits   frame.Limits
	// depthStencil is what frame.DepthStencil is on this device.
	depthStencil wgpu.TextureFormat

	shaders   loans[shaderKey, wgpu.ShaderModule]
	pipelines loans[pipelineKey, object]
	layouts   memo.Map[frame.Layout, wgpu.BindGroupLayout]
	samplers  memo.Map[samplerKey, wgpu.Sampler]

	// submitted is the latest submission, and zero before the first.
	submitted wgpu.SubmissionIndex
	// staged is the bytes that have been written since.
	staged int
	// uncounted is the number of objects in the library's report that are not
	// for contexts and caches to release.
	uncounted int
	// aborted is nil until the library has given up on the device. It is not called after that.
	aborted error
	// software says that the driver runs on the CPU.
	software bool
	// lavapipe needs care: see [driver.compile] and [Device.renew].
	lavapipe bool
	wear     wear
}

// call runs work that calls the library, unless that has aborted, and turns a panic into an error.
func (d *driver) call(work func() error) (err error) {
	if d.aborted != nil {
		return d.aborted
	}
	defer func() {
		switch cause := recover(); cause {
		case nil:
		case wgpu.ErrAborted:
			d.aborted, err = wgpu.ErrAborted, wgpu.ErrAborted
		default:
			err = errors.Join(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()), d.device.TakeError())
		}
	}()
	return work()
}

// free is call for work that releases things. An aborted device keeps them, which is no fault.
func (d *driver) free(work func() error) error {
	if err := d.call(work); d.aborted == nil {
		return err
	}
	return nil
}

func openDriver(options Options) (*driver, error) {
	instance := wgpu.CreateInstance()
	adapter, err := findAdapter(instance, options)
	if err != nil {
		instance.Release()
		return nil, err
	}
	depthStencil, features := wgpu.TextureFormatDepth24PlusStencil8, []wgpu.FeatureName{}
	if adapter.Has(wgpu.FeatureNameDepth32FloatStencil8) {
		depthStencil, features = wgpu.TextureFormatDepth32FloatStencil8, append(features, wgpu.FeatureNameDepth32FloatStencil8)
	}
	device, err := adapter.RequestDevice(requiredLimits(adapter.Limits()), features...)
	if err != nil {
		err = fmt.Errorf("opening %s: %w", adapter.Describe().Name, err)
		adapter.Release()
		instance.Release()
		return nil, err
	}
	granted, described := device.Limits(), adapter.Describe()
	return &driver{
		instance: instance, adapter: adapter, device: device, depthStencil: depthStencil,
		shaders: newLoans[shaderKey, wgpu.ShaderModule](), pipelines: newLoans[pipelineKey, object](),
		limits: frame.Limits{
			TextureSize:   int(granted.MaxTextureDimension2D),
			TextureLayers: int(granted.MaxTextureArrayLayers),
			BufferSize:    granted.MaxBufferSize &^ 3,
			StorageSize:   min(granted.MaxStorageBufferBindingSize, granted.MaxBufferSize) &^ 3,
		},
		wear:      wear{shapes: map[textureShape]bool{}},
		uncounted: instance.LiveObjects(),
		software:  described.Type == wgpu.AdapterTypeCPU, lavapipe: strings.HasPrefix(described.Name, "llvmpipe"),
	}, nil
}

// requiredLimits raises only sizes above the defaults, so that a frame which
// one adapter accepts is one that all accept.
func requiredLimits(offered wgpu.Limits) *wgpu.Limits {
	limits := wgpu.DefaultLimits()
	limits.MaxTextureDimension2D = offered.MaxTextureDimension2D
	limits.MaxTextureArrayLayers = offered.MaxTextureArrayLayers
	limits.MaxStorageBufferBindingSize = offered.MaxStorageBufferBindingSize
	// Some adapters offer the largest uint64, which as a request means the default.
	limits.MaxBufferSize = min(offered.MaxBufferSize, math.MaxInt64)
	return &limits
}

func (d *driver) liveObjects() int {
	return d.instance.LiveObjects() - d.uncounted
}

// checkAlive reports a lost device, of which the library tells only when it is
// asked to make something.
func (d *driver) checkAlive() error {
	d.device.CreateCommandEncoder().Release()
	return d.device.TakeError()
}

// submit records commands and, unless anything about them is wrong, queues them
// behind the writes made so far. It is the only way to the queue, because an
// invalid submission aborts the process.
func (d *driver) submit(record func(wgpu.CommandEncoder) error) error {
	encoder := d.device.CreateCommandEncoder()
	defer encoder.Release()
	if err := d.device.TakeError(); err != nil {
		return err
	}
	if err, fault := record(encoder), d.device.TakeError(); err != nil || fault != nil {
		return cmp.Or(err, fault)
	}
	commands := encoder.Finish()
	defer commands.Release()
	if err := d.device.TakeError(); err != nil {
		// The library never frees its record of a failed command buffer.
		d.uncounted++
		return err
	}
	d.submitted, d.staged = d.device.Submit(commands), 0
	return nil
}

// wrote follows a write of this many bytes, and returns its error.
func (d *driver) wrote(bytes int) error {
	err := d.device.TakeError()
	if d.staged += bytes; err == nil && d.staged >= mostStaged {
		return d.flush()
	}
	return err
}

// flush submits the writes made so far, which hold staging memory until then.
func (d *driver) flush() error { return d.submit(func(wgpu.CommandEncoder) error { return nil }) }

func (d *driver) close() error {
	d.pipelines.spares.Purge()
	d.shaders.spares.Purge()
	releaseAll(d.layouts)
	releaseAll(d.samplers)
	leaked := d.liveObjects()
	// Destroying the device frees its memory whatever still refers to it.
	d.device.Destroy()
	d.device.Release()
	d.adapter.Release()
	d.instance.Release()
	if leaked != 0 {
		return fmt.Errorf("%d GPU objects were never released", leaked)
	}
	return nil
}

func choose[T any](condition bool, ifTrue, ifFalse T) T {
	if condition {
		return ifTrue
	}
	return ifFalse
}

// Newer lavapipes compile code for each shape of texture that they see, and keep it until the
// device is closed: some hundreds of kilobytes a shape, in Mesa 26. So that a server stays flat,
// a worn driver takes no more contexts, and is closed with its last.
const (
	mostShapes = 256
	// leastServed spreads the cost of a new driver, where one scene alone has many shapes.
	leastServed = 16
)

type textureShape struct {
	format         frame.Format
	size           image.Point
	levels, layers int
}

// wear is how much a driver has been used.
type wear struct {
	// shapes belongs to the GPU goroutine.
	shapes map[textureShape]bool
	full   atomic.Bool
	// served and open count contexts, under the Device's lock.
	served, open int
}

func (w *wear) note(t *texture) {
	if w.full.Load() {
		return
	}
	w.shapes[textureShape{t.format, t.bounds.Size(), t.levels, t.layers}] = true
	w.full.Store(len(w.shapes) >= mostShapes)
}

// renew replaces the driver if it is worn. The caller holds the lock.
func (d *Device) renew() error {
	old := d.driver
	if !old.wear.full.Load() || old.wear.served < leastServed {
		return nil
	}
	return d.thread.Do("renew device", func() error {
		// If none opens, the old one still draws, and the next context tries again.
		if fresh, err := openDriver(Options{Adapter: d.info.Name}); err == nil {
			d.driver = fresh
		}
		return d.retire(old)
	})
}

// retire closes a driver that has been replaced, unless it has contexts. It runs on the GPU
// goroutine, for a caller that holds the lock.
func (d *Device) retire(old *driver) error {
	if old == d.driver || old.wear.open > 0 {
		return nil
	}
	defer malloc.ReturnFreedMemory()
	return old.free(old.close)
}
