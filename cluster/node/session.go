package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/diorama3d/diorama/cluster/internal/link"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/parallel"
	"github.com/diorama3d/diorama/internal/replica"
	"github.com/nats-io/nats.go"
)

// queueLength is more messages than a master sends to a node that is behind.
const queueLength = 8192

// arrival is a message, and when the last of it came.
type arrival struct {
	*link.Message
	at time.Time
}

// session lasts from a hello until the first gap. A node never applies a frame across one,
// but joins again.
type session struct {
	*node
	// ctx ends with the session, for the reason given to end.
	ctx context.Context
	end context.CancelCauseFunc
	// frames and requests are apart, so that pulling assets never holds up a frame.
	frames, requests link.Conn
	id, epoch        uint64

	// Messages pass from raw to whole to queue, in the order that the master published them.
	raw   chan *nats.Msg
	whole chan arrival
	queue []arrival

	replica    *replica.Replica
	extensions []extension.Extension
	// seq is the last frame applied.
	seq uint64
	pulser
}

// attend runs one session, and says why it ended.
func (n *node) attend(ctx context.Context) (err error) {
	s := &session{node: n, id: rand.Uint64() | 1, raw: make(chan *nats.Msg, queueLength), whole: make(chan arrival, queueLength)}
	s.ctx, s.end = context.WithCancelCause(ctx)
	var pulsing sync.WaitGroup
	defer func() {
		n.current.Store(nil)
		s.end(nil)
		pulsing.Wait()
		s.frames.Close()
		s.requests.Close()
	}()
	welcome, err := s.greet()
	if _, refused := errors.AsType[*link.Refusal](err); refused {
		return fatal{fmt.Errorf("refused: %w", err)}
	} else if err != nil {
		return err
	}
	s.wanted = make(chan struct{}, 1)
	pulsing.Go(s.keepPulse)
	pulsing.Go(s.listen)
	n.current.Store(s)

	if err = s.join(&welcome); err == nil {
		n.said = ""
		n.Logger.Info("joined the wall", "frame", s.seq)
		err = s.run()
	}
	if _, isFatal := errors.AsType[fatal](err); ctx.Err() != nil {
		s.leave("")
	} else if s.ctx.Err() != nil {
		return context.Cause(s.ctx)
	} else if isFatal {
		s.leave(err.Error())
	}
	return err
}

func (s *session) greet() (welcome link.Welcome, err error) {
	lost := nats.ClosedHandler(func(*nats.Conn) { s.end(errors.New("the connection was lost")) })
	var second sync.WaitGroup
	var secondErr error
	second.Go(func() { s.requests, secondErr = s.server.Connect(s.ctx, s.subjects.Inbox(s.token), lost) })
	s.frames, err = s.server.Connect(s.ctx, s.subjects.Inbox(s.token), lost)
	if second.Wait(); cmp.Or(err, secondErr) != nil {
		return welcome, cmp.Or(err, secondErr)
	}
	for _, subject := range []string{s.subjects.Down(s.token), s.subjects.Beacon()} {
		if _, err := s.frames.ChanSubscribe(subject, s.raw); err != nil {
			return welcome, err
		}
	}
	flushing, cancel := context.WithTimeout(s.ctx, 2*time.Second)
	defer cancel()
	if err := s.frames.FlushWithContext(flushing); err != nil {
		return welcome, err
	}
	welcome, stamp, err := link.Ask[link.Welcome](s.ctx, s.requests, s.subjects.Ask(s.token), s.stamp(link.HelloKind, 0), link.Hello{Schema: link.Schema(), Instance: s.instance})
	if errors.Is(err, nats.ErrNoResponders) {
		err = fmt.Errorf("the server at %s has none for a wall of that name", s.server.URL)
	}
	s.epoch, s.seq = stamp.Epoch, stamp.Seq
	return welcome, err
}

func (s *session) stamp(kind link.Kind, seq uint64) link.Stamp {
	return link.Stamp{Kind: kind, Epoch: s.epoch, Session: s.id, Seq: seq}
}

// tell loses what cannot be sent, in which case the session is about to end.
func tell[T any](s *session, kind link.Kind, seq uint64, body T, large bool) {
	parts, _ := link.Seal(s.stamp(kind, seq), &body, large && !s.server.Local)
	for _, part := range parts {
		_ = s.frames.Send(s.subjects.Up(s.token), part)
	}
}

func (s *session) leave(reason string) {
	tell(s, link.LeaveKind, 0, link.Leave{Reason: reason}, false)
	_ = s.frames.FlushTimeout(link.Heartbeat) // The master also notices silence.
}

// run does as the master says, until the session ends.
func (s *session) run() error {
	for {
		message, err := s.next()
		if err == nil {
			err = s.obey(message)
		}
		if err != nil {
			return err
		}
	}
}

// listen takes messages in while the node is busy, as it is for long when it joins, and tells
// the master that they are not piling up on the way.
func (s *session) listen() {
	const unreported = 2 << 20
	joiner, bytes := link.Joiner{Limit: 2 * link.LargestPushed}, 0
	for {
		var raw *nats.Msg
		select {
		case raw = <-s.raw:
		case <-s.ctx.Done():
			return
		}
		var message *link.Message
		part, err := s.frames.Receive(raw)
		if err == nil {
			message, err = joiner.Take(part)
		}
		if bytes += len(raw.Data); err != nil {
			s.Logger.Warn("refused a message", "reason", err)
		}
		if message == nil {
			continue
		}
		if message.Kind == link.FrameKind && message.Epoch == s.epoch {
			if s.received.Store(message.Seq); bytes > unreported {
				bytes = 0
				parallel.Signal(s.wanted)
			}
		}
		select {
		case s.whole <- arrival{message, time.Now()}:
		default: // The gap will end the session.
		}
	}
}

// next returns the first message, with all that have arrived behind it in the queue.
func (s *session) next() (arrival, error) {
	for len(s.queue) == 0 || len(s.whole) > 0 && len(s.queue) < queueLength {
		select {
		case message := <-s.whole:
			s.queue = append(s.queue, message)
		case <-s.exposed:
			if err := s.present(); err != nil {
				return arrival{}, err
			}
		case <-s.ctx.Done():
			return arrival{}, context.Cause(s.ctx)
		}
	}
	message := s.queue[0]
	s.queue[0], s.queue = arrival{}, s.queue[1:]
	return message, context.Cause(s.ctx)
}

func (s *session) obey(m arrival) error {
	switch {
	case m.Kind == link.RejoinKind && m.Session == s.id:
		return errors.New("it has ended this node's session")
	case m.Kind == link.CopyKind && m.Epoch == s.epoch && m.Session == s.id:
		return s.copy(m.Message)
	case m.Epoch != s.epoch || m.Seq < s.seq || m.Kind == link.FrameKind && m.Seq == s.seq:
		return nil // It is stale, or a duplicate.
	case m.Kind == link.FrameKind && m.Seq == s.seq+1:
		return s.frame(m)
	case m.Seq > s.seq:
		return fmt.Errorf("frame %d did not arrive", s.seq+1)
	case m.Kind == link.SwapKind:
		return s.swap()
	case m.Kind == link.BeaconKind:
		if beacon, err := link.Read[link.Beacon](m.Message); err != nil || beacon.Swapped < s.seq {
			return err
		}
		return s.swap()
	case m.Kind == link.PeekKind:
		return s.peek(m.Message)
	}
	return nil
}

func (s *session) copy(m *link.Message) error {
	copied, err := link.Read[link.Copy](m)
	if err == nil && s.windows != nil {
		s.windows.desktop.Copy(copied.Text)
	}
	return err
}

func (s *session) peek(m *link.Message) error {
	peek, err := link.Read[link.Peek](m)
	if err != nil {
		return err
	}
	buffers, err := s.list[0].renderer.ReadBuffers(peek.Buffers)
	if err != nil {
		return fatal{err}
	}
	tell(s, link.PeekedKind, s.seq, link.Peeked{Ticket: peek.Ticket, Buffers: buffers}, true)
	return nil
}

// pulser gathers what the next pulse will say. Any goroutine may add to it.
type pulser struct {
	mu      sync.Mutex
	pending link.Pulse
	// text counts the bytes of its events' texts.
	text int
	// received and answered are a pulse's Received and Next.
	received, answered atomic.Uint64
	// wanted sends it early.
	wanted chan struct{}
}

// wantFrame asks the master for a frame, since something has loaded.
func (p *pulser) wantFrame() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pending.Redraw = true
	parallel.Signal(p.wanted)
}

// note takes input. A dropped file stays here, since its path means nothing on the master.
func (p *pulser) note(events []frontend.Event) {
	// A pulse must fit in one part.
	const mostEvents, mostText = 1024, link.PartBytes / 2
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, e := range events {
		next := &p.pending
		next.Held = slices.DeleteFunc(next.Held, func(key frontend.Key) bool {
			return e.Kind == frontend.FocusLost || key == e.Key && (e.Kind == frontend.Press || e.Kind == frontend.Release)
		})
		if e.Kind == frontend.Press {
			next.Held = append(next.Held, e.Key)
		}
		if e.Kind != frontend.Drop && len(next.Events) < mostEvents && p.text+len(e.Text) <= mostText {
			next.Events, p.text = append(next.Events, e), p.text+len(e.Text)
		}
	}
	parallel.Signal(p.wanted)
}

// keepPulse has its own goroutine, so that a node which is busy is not taken for dead.
func (s *session) keepPulse() {
	ticks := time.Tick(link.Heartbeat)
	for number := uint64(1); ; number++ {
		select {
		case <-s.ctx.Done():
			return
		case <-ticks:
		case <-s.wanted:
		}
		s.mu.Lock()
		pulse := s.pending
		s.pending, s.text = link.Pulse{Held: slices.Clone(pulse.Held)}, 0
		s.mu.Unlock()
		pulse.Received, pulse.Next = s.received.Load(), s.answered.Load()
		tell(s, link.PulseKind, number, pulse, false)
	}
}
