package master

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"github.com/diorama3d/diorama/backend"
	"github.com/diorama3d/diorama/cluster/internal/link"
	"github.com/diorama3d/diorama/internal/replica"
	"github.com/diorama3d/diorama/internal/wire"
	"github.com/go-gl/mathgl/mgl64"
)

const (
	usualDeadline = 100 * time.Millisecond
	// A frame waits at most longestWait, or longestLoad if it brings something to upload or compile.
	longestWait, longestLoad = 2 * time.Second, 5 * time.Second
)

var errClosed = errors.New("the master is closed")

// flight is the frame that has been sent and not yet swapped.
type flight struct {
	ctx            context.Context
	patient, heavy bool
	// crop is what to read of the picture, or empty.
	crop image.Rectangle
}

// send is the engine's [replica.Remote].
func (m *Master) send(r *backend.Request) func(*replica.Outcome) {
	assets := &r.Batch.Assets
	f := flight{ctx: r.Context, patient: m.patient || r.Read, heavy: r.Batch.Plan != nil || len(assets.Shaders) > 0}
	if r.Read {
		f.crop = cmp.Or(r.Crop, image.Rect(0, 0, r.Width, r.Height))
	}
	var absent error
	if f.patient || m.recording {
		absent, m.recording = m.awaitNodes(f.ctx, f.patient), false
	}
	if cause := context.Cause(m.life); cause != nil && !errors.Is(cause, errClosed) {
		return func(o *replica.Outcome) { o.Err = cause }
	}
	// The frame is encoded in any case, since the next one follows from it.
	if err := m.broadcast(r, &f); err != nil {
		return func(o *replica.Outcome) { o.Err = err }
	}
	return func(o *replica.Outcome) {
		m.mu.Lock()
		defer m.mu.Unlock()
		err := absent
		if err == nil {
			err = m.barrier(&f)
		}
		if m.swap(); f.heavy {
			m.loaded = time.Now()
		}
		// A frame whose caller has gone, and wanted nothing of it, has not failed.
		if err != nil && (r.Read || f.ctx.Err() == nil && m.life.Err() == nil) {
			o.Err = err
		} else {
			o.Err = m.gather(o, f.crop)
		}
	}
}

func (m *Master) broadcast(r *backend.Request, f *flight) error {
	m.encoding.Lock()
	defer m.encoding.Unlock()
	m.layout = m.layout.Fit(image.Pt(r.Width, r.Height))
	if i := slices.IndexFunc(m.layout.Parts, image.Rectangle.Empty); i >= 0 {
		return fmt.Errorf("that leaves no pixel for the screen %q", m.wall.Screens[i].Name)
	}
	if plan := r.Batch.Plan; plan != nil && plan.CropMargin < 0 && len(m.wall.Screens) > 1 && !m.strain.saidWhole {
		m.strain.saidWhole = true
		m.log.Warn("every screen draws the whole wall's picture, since the frame graph has a target that is kept, or is not Croppable")
	}
	encoded, err := m.encoder.Encode(wire.Frame{Batch: r.Batch, Width: r.Width, Height: r.Height, Again: r.Again})
	if err != nil {
		return err
	}
	m.trackHead()
	r.Room = m.room.Load()
	body := link.Frame{Data: encoded.Data, Still: r.Still, Read: r.Read, Head: m.head}
	if f.heavy = f.heavy || len(encoded.Blobs) > 0; len(encoded.Data) > link.LargestPushed {
		whole := wire.NewBlob(encoded.Data)
		body.Data, body.Pulled, encoded.Blobs = nil, whole.Ref, append(encoded.Blobs, whole)
	}
	// Only this goroutine changes the seq.
	stamp := link.Stamp{Kind: link.FrameKind, Epoch: m.epoch, Seq: m.history.seq + 1}
	parts := m.squeeze.seal(stamp, &body, m.distant)

	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Now()
	m.review(now)
	// A scene that brings something new in every frame still has a deadline.
	f.heavy = f.heavy && now.Sub(m.loaded) > time.Second
	m.extensions, m.redraw = r.Extensions, r.Redraw
	pushed := m.history.add(now, parts, encoded.Blobs)
	m.history.last().size += body.Pulled.Size
	m.store.put(encoded.Blobs, stamp.Seq, time.Time{})
	for _, p := range m.peers {
		if p.pieces = nil; f.patient && p.state == Behind {
			p.state = InStep
		}
		if p.fed() {
			p.received += int64(pushed)
			m.publish(p.down, parts...)
		}
	}
	return nil
}

// trackHead samples the head once for all the screens. One that has been lost stays where it was.
func (m *Master) trackHead() {
	v := m.wall.Viewer
	if v == nil {
		return
	}
	t, found := m.encoder.Placed(v.Head)
	right := t.Rotation.Normalize().Rotate(mgl64.Vec3{1, 0, 0})
	switch finite := t.Position.Add(right).Len() < 1e9; {
	case found && finite && v.Head != "":
		m.head = link.Head{Position: t.Position, Right: right}
	case !found || m.head == link.Head{}:
		m.head = link.Head{Position: v.Position, Right: mgl64.Vec3{1, 0, 0}}
	}
	m.room.Store(m.layout.Room(m.head, -1, 0))
}

// sleep lets go of mu until something changes, or for a time.
func (m *Master) sleep(ctx context.Context, most time.Duration) error {
	m.mu.Unlock()
	defer m.mu.Lock()
	select {
	case <-m.changed:
	case <-time.After(most):
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-m.life.Done():
		return context.Cause(m.life)
	}
	return nil
}

// awaitNodes returns when every node has joined, or else any, and says which it waits for.
func (m *Master) awaitNodes(ctx context.Context, every bool) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for say := time.Now().Add(3 * time.Second); ; {
		var missing []string
		for _, p := range m.peers {
			if p.state == Failed && every {
				return p.failed()
			}
			if p.state != Behind && p.state != InStep {
				missing = append(missing, p.name)
			}
		}
		if missing == nil || !every && len(missing) < len(m.peers) {
			return nil
		}
		if time.Now().After(say) {
			say = time.Now().Add(time.Minute)
			m.log.Info("waiting for nodes", "names", strings.Join(missing, ", "), "url", m.url)
		}
		if err := m.sleep(ctx, time.Second); err != nil {
			return err
		}
	}
}

func (m *Master) deadline() time.Duration { return cmp.Or(m.wall.Deadline, usualDeadline) }

// barrier returns when the nodes that are in step are ready, or have been left behind.
func (m *Master) barrier(f *flight) error {
	end, halfReady := m.history.last().sent.Add(max(longestWait, m.deadline())), false
	if f.heavy {
		end = end.Add(longestLoad - longestWait)
	}
	for {
		members, waiting := m.countMembers()
		now := time.Now()
		if !halfReady && !f.heavy && 2*waiting <= members {
			if halfReady = true; now.Add(m.deadline()).Before(end) {
				end = now.Add(m.deadline())
			}
		}
		switch {
		case waiting == 0:
			return nil
		case f.patient:
			end = now.Add(time.Hour)
		case m.leaveBehind(now, !now.Before(end)):
			continue
		}
		if err := m.sleep(f.ctx, min(end.Sub(now), usualDeadline/2)); err != nil {
			return err
		}
	}
}

func (m *Master) countMembers() (members, waiting int) {
	for _, p := range m.peers {
		if p.state == InStep {
			if members++; p.next <= m.history.seq {
				waiting++
			}
		}
	}
	return members, waiting
}

// leaveBehind stops waiting for all that are not ready, or else for those that have no
// pulse. It reports whether there were any.
func (m *Master) leaveBehind(now time.Time, all bool) (some bool) {
	for _, p := range m.peers {
		if p.state == InStep && p.next <= m.history.seq && (all || now.Sub(p.heard) > max(skipped, m.deadline())) {
			m.demote(p, now)
			some = true
		}
	}
	return some
}

func (m *Master) swap() {
	now, message := time.Now(), link.One(m.stamp(link.SwapKind), link.None{})
	last := m.history.last()
	last.swapped, m.history.swapped = now, m.history.seq
	var transit time.Duration
	fed := 0
	for _, p := range m.peers {
		if p.fed() {
			if fed++; p.state == InStep {
				transit = max(transit, p.transit)
			}
			m.publish(p.down, message)
		}
	}
	if m.distant {
		m.strain.note(m.log, now, last.size, fed, transit)
	}
}
