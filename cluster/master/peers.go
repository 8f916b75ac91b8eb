package master

import (
	"errors"
	"fmt"
	"time"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/cluster/internal/link"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/parallel"
	"github.com/diorama3d/diorama/internal/wire"
	"github.com/nats-io/nats.go"
)

const (
	// A node that has skipped a pulse is not waited for, and once it is quiet its name can be
	// taken. After silent it is sent no more, or after patientSilent by a patient master.
	skipped, quiet, silent, patientSilent = link.Heartbeat * 3 / 2, 3 * link.Heartbeat, 2 * time.Second, 30 * time.Second

	// A node must join again if mostPushed bytes are on their way to it, which would soon stall
	// the server, or if mostHeld bytes or mostFrames wait to be applied, as they do while it joins.
	mostPushed, mostHeld, mostFrames = 16 << 20, 512 << 20, 3000

	// A node that was late must be punctual for a time, which doubles unless it has since
	// been in step for long enough to be forgiven.
	firstProbation, longestProbation, forgiven = 500 * time.Millisecond, 30 * time.Second, 10 * time.Second
)

// peer is the master's record of one node.
type peer struct {
	name, down string
	state      State
	// failure is why it left.
	failure  string
	missed   int
	received int64
	// begun holds the id of each session that it has had.
	begun map[uint64]bool
	session
}

// session lasts from a node's hello until it is lost.
type session struct {
	instance, id uint64
	joiner       link.Joiner
	// next is the first frame that it has not applied, or that of its snapshot.
	next uint64
	// arrived is the last frame known to have reached it.
	arrived uint64
	heard   time.Time
	pulses  uint64
	held    map[frontend.Key]bool

	// late is when it last missed a frame, and admitted when it was last put in step.
	late, admitted time.Time
	probation      time.Duration

	// These are of the last frame that it applied. Transit is the part of lag spent on the way.
	lag, transit time.Duration
	problems     []arbiter.Problem
	pieces       []link.Piece

	// snapshot is its own, and peeks are those that other nodes wait for it to answer, by their sessions.
	snapshot *job
	peeks    map[uint64]chan []arbiter.Buffer
}

// fed reports whether it is sent frames.
func (p *peer) fed() bool { return p.state == Joining || p.state == Behind || p.state == InStep }

func (p *peer) failed() error { return fmt.Errorf("the node %q has stopped: %s", p.name, p.failure) }

// hear takes a message from a node.
func (m *Master) hear(raw *nats.Msg) {
	part, err := m.frames.Receive(raw)
	m.mu.Lock()
	defer m.mu.Unlock()
	token := link.Sender(raw.Subject)
	p := m.byToken[token]
	if m.life.Err() != nil {
		return
	}
	if p == nil {
		err = errors.New("the wall has no such node")
	}
	if err != nil {
		m.complain(token, err)
		return
	}
	p.joiner.Limit = wire.MaxBytes
	message, err := p.joiner.Take(part)
	switch {
	case message == nil:
	case message.Epoch != m.epoch || message.Session != p.id || !p.fed():
		m.publish(p.down, link.One(link.Stamp{Kind: link.RejoinKind, Session: message.Session}, link.None{}))
	default:
		// One that has missed a pulse was away, which does not make it slow.
		if time.Since(p.heard) > skipped {
			p.probation = min(p.probation, firstProbation)
		}
		p.heard = time.Now()
		err = m.heed(p, message)
	}
	if err != nil {
		m.complain(token, err)
	}
}

func (m *Master) heed(p *peer, message *link.Message) error {
	switch message.Kind {
	case link.ReadyKind:
		return handle(message, func(r link.Ready) error { return m.ready(p, message.Seq, &r) })
	case link.PulseKind:
		return handle(message, func(pulse link.Pulse) error { m.pulse(p, message.Seq, &pulse); return nil })
	case link.PeekedKind:
		return handle(message, func(peeked link.Peeked) error {
			if waiting := p.peeks[peeked.Ticket]; waiting != nil {
				waiting <- peeked.Buffers
				delete(p.peeks, peeked.Ticket)
			}
			return nil
		})
	case link.LeaveKind:
		return handle(message, func(l link.Leave) error {
			if p.failure = l.Reason; l.Reason != "" {
				m.drop(p, Failed, l.Reason)
			} else {
				m.drop(p, Absent, "")
			}
			return nil
		})
	default:
		return link.ErrCorrupt
	}
}

func handle[T any](message *link.Message, use func(T) error) error {
	body, err := link.Read[T](message)
	if err != nil {
		return err
	}
	return use(body)
}

func (m *Master) ready(p *peer, seq uint64, r *link.Ready) error {
	if seq < p.next || seq > m.history.seq {
		return nil
	}
	for _, piece := range r.Pieces {
		if err := checkPiece(&piece); err != nil {
			return err
		}
	}
	m.noteIfLate(p, p.heard)
	if frames := m.history.from(seq); p.state != Joining && len(frames) > 0 {
		p.lag = p.heard.Sub(frames[0].sent)
		p.transit = p.lag - r.Busy
	}
	if p.next, p.problems = seq+1, r.Problems; seq == m.history.seq {
		p.pieces = r.Pieces
	}
	if p.state == Joining {
		p.state, p.snapshot = Behind, nil
		m.log.Info("a node has joined", "node", p.name, "frame", seq)
	}
	m.admit(p, p.heard)
	parallel.Signal(m.changed)
	return nil
}

// noteIfLate reports whether a node is not ready for a frame that the others showed a deadline ago.
func (m *Master) noteIfLate(p *peer, now time.Time) bool {
	frames := m.history.from(p.next)
	late := len(frames) > 0 && !frames[0].swapped.IsZero() && now.Sub(frames[0].swapped) > m.deadline()
	if late {
		p.late = now
	}
	return late
}

// admit puts a node in step if it has been punctual for long enough.
func (m *Master) admit(p *peer, now time.Time) {
	if p.state != Behind || m.noteIfLate(p, now) || now.Sub(p.late) < p.probation || p.next < m.history.swapped {
		return
	}
	if p.state, p.admitted = InStep, now; p.probation > 0 {
		m.log.Info("a node is back in step", "node", p.name)
	}
}

func (m *Master) demote(p *peer, now time.Time) {
	if now.Sub(p.admitted) > forgiven {
		p.probation = 0
	}
	p.state, p.late, p.probation = Behind, now, min(max(2*p.probation, firstProbation), longestProbation)
	p.missed++
	m.log.Warn("a node missed a frame, and is not waited for until it keeps up", "node", p.name, "frame", m.history.seq)
}

// drop ends a node's session.
func (m *Master) drop(p *peer, state State, reason string) {
	m.hold(p, nil)
	for _, waiting := range p.peeks {
		close(waiting)
	}
	p.state, p.peeks, p.snapshot, p.pieces, p.problems, p.joiner = state, nil, nil, nil, nil, link.Joiner{}
	parallel.Signal(m.changed)
	switch state {
	case Absent:
		m.log.Info("a node has left", "node", p.name)
	case Lost:
		m.log.Warn("a node is lost", "node", p.name, "reason", reason)
	case Failed:
		m.log.Warn("a node has failed", "node", p.name, "reason", reason)
	}
}

// review drops the nodes that have gone, admits those that keep up, and frees what none needs.
func (m *Master) review(now time.Time) {
	oldest, paused := m.history.seq+1, now.Sub(m.reviewed) > quiet
	m.reviewed = now
	for _, p := range m.peers {
		if paused {
			p.heard = now // It is this process that has not been listening.
		}
		if !p.fed() {
			continue
		}
		if reason := m.whyLost(p, now); reason != "" {
			m.drop(p, Lost, reason)
			continue
		}
		m.admit(p, now)
		oldest = min(oldest, p.next)
	}
	// With no node in step, nothing would slow the frames to a pace that any can keep.
	if members, _ := m.countMembers(); members == 0 {
		for _, p := range m.peers {
			if p.state == Behind && now.Sub(p.heard) < quiet {
				p.state, p.admitted = InStep, now
			}
		}
	}
	m.history.forgetBefore(oldest)
	m.store.sweep(oldest, now)
}

func (m *Master) whyLost(p *peer, now time.Time) string {
	if since := now.Sub(p.heard); since > patientSilent || since > silent && !m.patient {
		return "it has no pulse"
	}
	unapplied, unarrived := m.history.from(p.next), m.history.from(max(p.next, p.arrived))
	if len(unapplied) <= 2 {
		return ""
	}
	first, last := unapplied[0], m.history.last()
	if len(unapplied) > mostFrames || last.pushed+last.held-first.pushed-first.held > mostHeld || last.pushed-unarrived[0].pushed > mostPushed {
		return "it is too far behind, and must join again"
	}
	return ""
}
