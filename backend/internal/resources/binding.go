package resources

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/report"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/diorama3d/diorama/internal/wgsl"
	"github.com/go-gl/mathgl/mgl32"
)

// Context is what a view adds to the bindings of all its materials.
type Context struct {
	Use shader.Use
	// Shadow says that it draws a shadow map.
	Shadow bool
	// Overrides are the frame graph's materials whose parameters win, nearest first.
	Overrides   []*Material
	Attachments Attachments
}

// Attachments are the frame graph's targets, as one view finds them.
type Attachments interface {
	// Read returns an image for a variable of this kind.
	Read(a asset.Attachment, depth, array bool) (frame.ID, frame.Format, error)
	// Crop returns the offset and the scale from a target's coordinates to its images'.
	Crop(target string) mgl32.Vec4
}

// DrawParams belong to one draw or dispatch. They win over its material's, and keep their own bindings.
type DrawParams struct {
	Params    arbiter.Params
	Resources map[string]Resource
	// Program, unless nil, runs in place of the material's shader.
	Program *Program
	Bindings
}

// Resource is a GPU object that is no asset. It says how it fills a variable, or why it cannot.
type Resource func(*wgsl.Variable) (frame.SlotKind, frame.Entry, error)

// Bindings hold a material's bind groups.
type Bindings struct {
	mu   sync.Mutex
	list []binding
}

// Release frees the bind groups and their uniforms.
func (b *Bindings) Release(gpu *frame.Builder) {
	for i := range b.list {
		b.list[i].release(gpu)
	}
	b.list = nil
}

// BoundPass is one pass of a material, ready to draw.
type BoundPass struct {
	shader.Bound
	Group frame.ID
}

// binding is a pass's bind group, for one kind of view.
type binding struct {
	pass      Pass
	use       shader.Use
	shadow    bool
	overrides []*Material

	BoundPass
	// entries has one for each of Linked's variables, and uniforms what those that are uniforms hold.
	entries  []frame.Entry
	uniforms [][]byte
	// cutOut is the colour map, if its mipmaps are made for the material's cutoff.
	cutOut *gpuTexture

	// filled is the frame in which it was last filled. Attachments can change in any frame.
	filled         uint64
	hasAttachments bool
	// A fault has the pass drawn in magenta. A warning is only reported.
	fault, warning error
}

// Bind returns a pass's bind group, up to date, or the zero value if it has a fault, which it
// reports. Own may be nil. Any goroutine may call it, with a report of its own.
func (a *Assets) Bind(m *Material, pass Pass, c *Context, own *DrawParams, r *report.Report) BoundPass {
	kept := &m.bindings
	if own != nil {
		kept = &own.Bindings
	}
	kept.mu.Lock()
	defer kept.mu.Unlock()
	b := binder{kept.find(pass, c), a, c, m, &m.Techniques[pass.technique].Passes[pass.pass], own}
	replaced, edited := max(m.replaced, a.resourcesReplaced, a.packsChanged(m), 1), m.edited
	for _, override := range c.Overrides {
		replaced, edited = max(replaced, override.replaced), max(edited, override.edited)
	}
	// A mask's numbers also decide its mipmaps and its shader.
	changed := b.filled < replaced || b.filled < edited && (b.fault != nil || m.AlphaMode == asset.Mask)
	if changed {
		b.dropCutOut() // Otherwise an earlier view may have drawn with it, and it must keep its cutoff.
	}
	if whole := changed || b.hasAttachments; whole || b.filled < edited {
		b.filled, b.warning = a.FrameNumber, b.unusedParam()
		b.fault = b.fill(whole)
	}
	for _, err := range [...]error{b.fault, b.warning} {
		if err != nil {
			r.Once(fmt.Sprintf("%v: %v", m, err))
		}
	}
	if b.fault != nil {
		return BoundPass{}
	}
	return b.BoundPass
}

func (b *Bindings) find(pass Pass, c *Context) *binding {
	for i := range b.list {
		if old := &b.list[i]; old.pass == pass && old.use == c.Use && old.shadow == c.Shadow && slices.Equal(old.overrides, c.Overrides) {
			return old
		}
	}
	b.list = append(b.list, binding{pass: pass, use: c.Use, shadow: c.Shadow, overrides: slices.Clone(c.Overrides)})
	return &b.list[len(b.list)-1]
}

func (b *binding) release(gpu *frame.Builder) {
	b.dropCutOut()
	gpu.Release(&b.Group)
	for i, data := range b.uniforms {
		if data != nil {
			gpu.Release(new(b.entries[i].Object))
		}
	}
	b.BoundPass, b.entries, b.uniforms = BoundPass{}, nil, nil
}

func (b *binding) dropCutOut() {
	if b.cutOut != nil {
		b.cutOut.users.Add(-1)
		b.cutOut = nil
	}
}

// binder fills a binding from the parameters that apply to it.
type binder struct {
	*binding
	assets   *Assets
	context  *Context
	material *Material
	source   *arbiter.Pass
	own      *DrawParams
}

// fill brings the uniforms up to date and, if whole, the shader and the other variables too.
func (b *binder) fill(whole bool) error {
	if whole {
		if err := b.relink(); err != nil {
			return err
		}
	}
	gpu := b.assets.gpu
	var sizes []byte
	for i := range b.Linked.Variables {
		v, slot, entry := &b.Linked.Variables[i], b.Layout[i], b.entries[i]
		var err error
		if v.Kind == wgsl.Uniform {
			slot, err = frame.Uniform, b.fillUniform(v, &entry.Object, &b.uniforms[i])
		} else if whole {
			slot, entry, err = b.resource(v)
		}
		if slot != b.Layout[i] || entry != b.entries[i] {
			if b.Group != 0 { // The frame that made it may still be reading the entries.
				gpu.Release(&b.Group)
				b.entries = slices.Clone(b.entries)
			}
			b.Layout[i], b.entries[i] = slot, entry
		}
		if err == nil && sharesWrites(b.Layout[:i+1], b.entries[:i+1]) {
			err = b.faultAt(v.Line, "%s has a buffer or an image that another variable has, and one of them writes to it", v.Name)
		}
		if err != nil {
			return err
		}
		if v.Unsure {
			sizes = binary.LittleEndian.AppendUint64(sizes, entry.Size)
		}
	}
	b.OneSurfaceMap = b.sameEntry("occlusion_map", "metallic_roughness_map") && b.sameEntry("occlusion_map_sampler", "metallic_roughness_map_sampler")
	if b.BufferSizes = string(sizes); b.Group == 0 && len(b.entries) > 0 {
		b.Group = gpu.NewGroup(b.Layout, b.entries...)
	}
	return nil
}

// sameEntry reports whether there are two variables of these names, filled alike.
func (b *binding) sameEntry(first, second string) bool {
	find := func(name string) int {
		return slices.IndexFunc(b.Linked.Variables, func(v wgsl.Variable) bool { return v.Name == name })
	}
	i := find(first)
	return i >= 0 && find(second) >= 0 && b.entries[i] == b.entries[find(second)]
}

// relink finds the pass's shader, and empties the binding if that is another than before.
func (b *binder) relink() error {
	b.hasAttachments = false
	program := &b.assets.programs[b.source.Shader]
	switch {
	case b.own != nil && b.own.Program != nil:
		program = b.own.Program
	case b.shadow && b.material.AlphaMode != asset.Mask && !program.source.Shapes():
		program = &b.assets.programs[0]
	}
	linked, err := b.assets.link(program, b.use, b.material.Traits)
	if err != nil {
		return err
	}
	if linked != b.Linked {
		b.release(b.assets.gpu)
		b.Linked, b.entries, b.uniforms = linked, make([]frame.Entry, len(linked.Variables)), make([][]byte, len(linked.Variables))
	}
	return nil
}

// sharesWrites reports whether the last entry overlaps an earlier one, with either of them writable.
func sharesWrites(slots []frame.SlotKind, entries []frame.Entry) bool {
	last := len(slots) - 1
	for i, e := range entries[:last] {
		apart := e.Object != entries[last].Object || e.OneLayer && entries[last].OneLayer && e.Layer != entries[last].Layer
		if !apart && (slots[i].Written() || slots[last].Written()) {
			return true
		}
	}
	return false
}

// faultAt names the shader and, if that is in the user's part, the line.
func (b *binder) faultAt(line int, format string, args ...any) error {
	if line > b.Linked.Lines {
		return errors.New(b.Linked.Name + ": " + fmt.Sprintf(format, args...))
	}
	return fmt.Errorf("%s:%d: %s", b.Linked.Name, line, fmt.Sprintf(format, args...))
}
