package master

import (
	"maps"
	"math"
	"slices"

	"github.com/diorama3d/diorama/cluster/internal/link"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/parallel"
)

const (
	// mostEvents may wait for a scene that is busy. A later pulse makes up for the keys of one that is dropped.
	mostEvents = 4096
	mostKeys   = 512
	// mostText is the bytes of typing that may wait likewise.
	mostText = 1 << 20
)

// input is an event, and the node that it came from.
type input struct {
	frontend.Event
	from *peer
}

func (m *Master) pulse(p *peer, number uint64, pulse *link.Pulse) {
	if number <= p.pulses {
		return
	}
	if p.pulses = number; pulse.Redraw && m.redraw != nil {
		m.redraw()
	}
	if p.arrived = min(pulse.Received, m.history.seq); pulse.Next > p.next {
		m.drop(p, Lost, "its answer to a frame did not arrive")
		return
	}
	if len(m.input)+len(pulse.Events) > mostEvents || len(pulse.Held) > mostKeys {
		return
	}
	for _, e := range pulse.Events {
		switch e.Kind {
		case frontend.Press, frontend.Release:
			if e.Kind == frontend.Release || e.Key >= frontend.MouseLeft {
				m.setKey(p, e.Key, e.Kind == frontend.Press)
				continue
			}
			// Systems see a key go down once, but a text field needs its repeats.
			p.held[e.Key] = true
			m.addInput(p, frontend.Event{Kind: e.Kind, Key: e.Key, Text: e.Text})
		case frontend.Type:
			m.addInput(p, frontend.Event{Kind: e.Kind, Text: e.Text})
		case frontend.PointerMove, frontend.Scroll:
			if math.Abs(e.X)+math.Abs(e.Y) < 1e6 {
				m.addInput(p, frontend.Event{Kind: e.Kind, X: e.X, Y: e.Y, Flipped: e.Flipped})
			}
		}
	}
	m.hold(p, pulse.Held)
}

// hold leaves a node with these keys down, and no others.
func (m *Master) hold(p *peer, keys []frontend.Key) {
	for _, key := range slices.Sorted(maps.Keys(p.held)) {
		m.setKey(p, key, slices.Contains(keys, key))
	}
	for _, key := range keys {
		m.setKey(p, key, true)
	}
}

// setKey has the scene see a key as down while any node holds it.
func (m *Master) setKey(p *peer, key frontend.Key, down bool) {
	if p.held[key] == down {
		return
	}
	delete(p.held, key)
	kind := frontend.Release
	shared := slices.ContainsFunc(m.peers, func(other *peer) bool { return other.held[key] })
	if down {
		kind, p.held[key] = frontend.Press, true
	}
	if !shared {
		m.addInput(p, frontend.Event{Kind: kind, Key: key})
	}
}

func (m *Master) addInput(from *peer, e frontend.Event) {
	if m.text.Load()+int64(len(e.Text)) > mostText {
		return
	}
	m.text.Add(int64(len(e.Text)))
	m.input = append(m.input, input{e, from})
	parallel.Signal(m.typed)
}

// passInput waits on the scene, so that the nodes' messages never do.
func (m *Master) passInput(scene *frontend.Scene) {
	for parallel.Await(m.life, m.typed) {
		m.mu.Lock()
		events := m.input
		m.input = nil
		m.mu.Unlock()
		// It fails only once the master is closing.
		_ = scene.PostContext(m.life, func() {
			width, height := scene.Size()
			for _, e := range events {
				if e.Kind == frontend.PointerMove {
					e.X, e.Y = e.X*float64(width), e.Y*float64(height)
				}
				if e.Kind == frontend.Press {
					m.presser.note(e.from)
				}
				m.text.Add(-int64(len(e.Text)))
				scene.HandleEvent(e.Event)
			}
		})
	}
}
