package master

import (
	"errors"
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/cluster/internal/link"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/wire"
)

// welcome starts a node's session between two frames: it is sent all after, and pulls a
// snapshot of all before.
func (m *Master) welcome(p *peer, id uint64, h link.Hello) ([]byte, error) {
	if h.Schema != link.Schema() {
		return nil, errors.New("the node and the master are of different releases; run the same one on every machine")
	}
	m.encoding.Lock()
	defer m.encoding.Unlock()
	m.mu.Lock()
	taken, repeated := p.fed() && p.instance != h.Instance && time.Since(p.heard) < quiet, p.begun[id]
	m.mu.Unlock()
	switch {
	case taken:
		return nil, errors.New(link.Duplicate)
	case repeated:
		// On a server that admits anyone, a copy of a hello would let copies of the session's input count again.
		return nil, errNoSession
	}
	snapshot, evolving := m.encoder.Snapshot(), m.encoder.Evolving()

	m.mu.Lock()
	defer m.mu.Unlock()
	m.drop(p, Joining, "")
	p.begun[id] = true
	p.session = session{instance: h.Instance, id: id, next: m.history.seq, heard: time.Now(), held: map[frontend.Key]bool{}, peeks: map[uint64]chan []arbiter.Buffer{}}
	evolved := m.peek(p, evolving)
	afresh := len(evolved) > 0
	p.snapshot = m.start(m.history.seq, func() (wire.Encoded, error) {
		select {
		case buffers, ok := <-evolved:
			if ok {
				return snapshot.Encode(buffers)
			}
		case <-m.life.Done():
		}
		return wire.Encoded{}, errNoSession
	})
	return link.One(m.stamp(link.HelloKind), link.Welcome{Wall: *m.wall, Head: m.head, Swapped: m.history.swapped, Afresh: afresh}), nil
}

// peek asks another node what the evolving buffers hold after the last frame. The channel
// is closed if that node is lost. With no other node, they start afresh.
func (m *Master) peek(joiner *peer, evolving []arbiter.ID) chan []arbiter.Buffer {
	evolved := make(chan []arbiter.Buffer, 1)
	for _, state := range []State{InStep, Behind, Joining} {
		for _, donor := range m.peers {
			if len(evolving) > 0 && donor != joiner && donor.state == state {
				donor.peeks[joiner.id] = evolved
				m.publish(donor.down, link.One(m.stamp(link.PeekKind), link.Peek{Ticket: joiner.id, Buffers: evolving}))
				return evolved
			}
		}
	}
	evolved <- nil
	return evolved
}

// snapshotOf returns nil unless this is the node's session, and it is joining.
func (m *Master) snapshotOf(p *peer, id uint64) *job {
	m.mu.Lock()
	defer m.mu.Unlock()
	if p.id != id {
		return nil
	}
	return p.snapshot
}
