package master

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/cluster/internal/link"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/wire"
	"github.com/diorama3d/diorama/jobs"
	"github.com/nats-io/nats.go"
)

// mostRequests may be under way at once. A node asks again for one that gets no reply.
const mostRequests = 4096

var errNoSession = errors.New("the node must join again")

// serve takes a node's request, and answers it on a goroutine of its own.
func (m *Master) serve(raw *nats.Msg) {
	m.mu.Lock()
	defer m.mu.Unlock()
	token := link.Sender(raw.Subject)
	// A node could otherwise have the master publish where it may not.
	if !strings.HasPrefix(raw.Reply, m.subjects.Inbox(token)+".") {
		m.complain(token, errors.New("it asks for a reply outside its inbox"))
		return
	}
	if m.serving == mostRequests || m.life.Err() != nil {
		return
	}
	m.serving++
	m.work.Go(func() {
		reply, err := m.answer(token, raw)
		if err != nil {
			reply = link.Refuse(err)
		}
		m.mu.Lock()
		m.serving--
		if p := m.byToken[token]; p != nil {
			p.received += int64(len(reply))
		}
		m.mu.Unlock()
		_ = m.requests.Send(raw.Reply, reply) // The node asks again.
	})
}

func (m *Master) answer(token string, raw *nats.Msg) ([]byte, error) {
	request, err := m.requests.Open(raw)
	if err != nil {
		return nil, m.refuse(token, err)
	}
	if request.Kind == link.StatusKind {
		return link.One(request.Stamp, m.Status()), nil
	}
	p := m.byToken[token]
	switch {
	case p == nil:
		return nil, m.refuse(token, fmt.Errorf("the wall has no node of that name; it has %s", abridged(m.wall.Nodes())))
	case request.Kind == link.HelloKind:
		reply, err := respond(request, func(h link.Hello) ([]byte, error) { return m.welcome(p, request.Session, h) })
		return reply, m.refuse(token, err)
	case request.Epoch != m.epoch:
		return nil, errNoSession
	case request.Kind == link.SnapshotKind:
		return m.outcome(m.snapshotOf(p, request.Session))
	case request.Kind == link.FetchKind:
		return respond(request, func(f link.Fetch) ([]byte, error) { return m.outcome(m.fetch(f)) })
	case request.Kind == link.RangeKind:
		return respond(request, func(r link.Range) ([]byte, error) { return m.part(p, r) })
	default:
		return nil, m.refuse(token, link.ErrCorrupt)
	}
}

func respond[T any](request *link.Message, to func(T) ([]byte, error)) ([]byte, error) {
	body, err := link.Read[T](request)
	if err != nil {
		return nil, err
	}
	return to(body)
}

func abridged(names []string) string {
	const most = 16
	if len(names) > most {
		names = append(names[:most:most], "more")
	}
	return strings.Join(names, ", ")
}

// refuse logs the reason too, if there is one.
func (m *Master) refuse(token string, reason error) error {
	if reason != nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.complain(token, reason)
	}
	return reason
}

// start runs a job, whose blob nodes may then pull until they are past seq. Mu must be held.
func (m *Master) start(seq uint64, produce func() (wire.Encoded, error)) *job {
	// An answer this small goes in the reply.
	const smallBytes = 4096
	j := &job{done: make(chan struct{})}
	if m.life.Err() != nil {
		return j // Close may be waiting for the work already.
	}
	m.work.Go(func() {
		defer close(j.done)
		made, err := produce()
		whole := wire.NewBlob(made.Data)
		m.mu.Lock()
		defer m.mu.Unlock()
		if j.answer.Ref, j.err, j.ended = whole.Ref, err, time.Now(); whole.Size <= smallBytes {
			j.answer.Data = whole.Data
		}
		m.store.put(append(made.Blobs, whole), seq, j.ended.Add(lingering))
	})
	return j
}

// outcome waits a while for a job, which may be nil.
func (m *Master) outcome(j *job) ([]byte, error) {
	if j == nil {
		return nil, errNoSession
	}
	select {
	case <-j.done:
		return link.One(link.Stamp{}, j.answer), j.err
	case <-time.After(time.Second):
	case <-m.life.Done():
	}
	return link.One(link.Stamp{}, link.Answer{Later: true}), nil
}

// fetch has an extension serve a request once, however many nodes make it.
func (m *Master) fetch(f link.Fetch) *job {
	m.mu.Lock()
	defer m.mu.Unlock()
	key := [2]string{f.Extension, string(f.Request)}
	if j := m.store.answers[key]; j != nil {
		return j
	}
	extensions, busy := m.extensions, len(m.store.answers) > 4*mostRequests
	j := m.start(0, func() (made wire.Encoded, err error) {
		defer func() {
			if value := recover(); value != nil {
				err = &jobs.PanicError{Task: f.Extension, Value: value, Stack: debug.Stack()}
			}
		}()
		i := slices.IndexFunc(extensions, func(e extension.Extension) bool { return e.Name == f.Extension && e.Serve != nil })
		if i < 0 || busy {
			return made, fmt.Errorf("the extension %q has no Serve, or too much to serve", f.Extension)
		}
		made.Data, err = extensions[i].Serve(m.life, f.Request)
		return made, err
	})
	if !busy {
		m.store.answers[key] = j
	}
	return j
}

func (m *Master) part(p *peer, r link.Range) ([]byte, error) {
	m.mu.Lock()
	blob := m.store.blobs[r.Hash]
	if blob != nil && (p.state != InStep || blob.seq == 0) {
		blob.until = time.Now().Add(lingering)
	}
	m.mu.Unlock()
	if blob == nil || r.Offset < 0 || r.Offset >= len(blob.data) {
		return nil, errors.New("the master no longer has that asset")
	}
	data := blob.data[r.Offset:min(r.Offset+link.RangeBytes, len(blob.data))]
	parts, _ := link.Seal(link.Stamp{}, &data, m.distant)
	return parts[0], nil
}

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
