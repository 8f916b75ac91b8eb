// Package master runs a scene on a wall. The application, its animation and its picking stay
// here, and need no GPU; each frame's changes go to the nodes, which draw. Programs on
// package app get all this from --wall.
//
//   - Run a scene on a wall: [Start], and then the methods of [Master.Engine].
//   - Let other machines connect: [MakeKeys].
//   - See how the nodes are doing: [Master.Status], or from another process [AskStatus].
package master

import (
	"cmp"
	"context"
	"errors"
	"image"
	"log/slog"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/cluster/internal/link"
	"github.com/diorama3d/diorama/cluster/wall"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/camera"
	"github.com/diorama3d/diorama/internal/parallel"
	"github.com/diorama3d/diorama/internal/wire"
	"github.com/go-gl/mathgl/mgl64"
)

// Options configure a master. The zero value serves this user's nodes on this machine alone, at a free port.
type Options struct {
	// Listen is the HOST:PORT of the NATS server that the master embeds. Any host but the
	// loopback needs Keys.
	Listen string
	// URL is that of a NATS server to use instead. Any but one on the loopback needs Keys.
	URL string
	// Keys is a folder that [MakeKeys] has filled.
	Keys string
	// Secret is what the master and its nodes must share when there are no Keys: a random text,
	// such as that of crypto/rand's Text. Empty means the user's own, which is kept in
	// diorama/wall.secret in their configuration folder.
	Secret string
	// Patient has every frame wait for every node, however long that takes, as when pictures
	// are being saved. Otherwise only the frames whose pictures are read do.
	Patient bool
	// Engine configures the scene's engine. A zero size means the wall's own, and
	// FramesInFlight is 2 unless set. Its Device, Surface and NoGPU are ignored.
	Engine diorama.Options
}

// Master is a scene on a wall. Its methods are goroutine-safe, except Close, which belongs
// to the scene's goroutine.
type Master struct {
	wall    *wall.Wall
	patient bool
	log     *slog.Logger
	engine  *diorama.Engine
	network
	epoch   uint64
	started time.Time
	// recording holds the first frame until there is a node to draw it.
	recording bool

	// life ends at Close, which then waits for the work, or on meeting an older master.
	life context.Context
	end  context.CancelCauseFunc
	work sync.WaitGroup

	// encoding keeps a snapshot from falling within a frame. It is taken before mu.
	encoding sync.Mutex
	encoder  *wire.Encoder
	layout   *link.Layout
	head     link.Head
	squeeze  squeezer
	// room is that of the last frame, and nil for a wall with no viewer.
	room atomic.Pointer[camera.Room]
	// text counts the bytes of typing that wait for the scene.
	text atomic.Int64
	// presser belongs to the scene's goroutine.
	presser presser

	// mu guards the rest, and keeps what is published in order.
	mu sync.Mutex
	// peers are in the order of the wall's nodes.
	peers   []*peer
	byToken map[string]*peer
	history history
	// extensions and redraw, which asks for a frame, are the engine's.
	extensions []extension.Extension
	redraw     func()
	store      store
	strain     strain
	input      []input
	// reviewed is when the peers last were, and loaded when a frame was last given time to load.
	reviewed, loaded time.Time
	// serving counts the requests under way.
	serving int
	// complained is when each sender's last bad message was logged.
	complained map[string]time.Time
	// changed wakes the frame that is waiting, and typed the goroutine that passes on input.
	changed, typed chan struct{}
}

// Start puts a scene that has no engine on a wall, whose nodes may start before or after.
// Nil options are the defaults. The wall must not be changed afterwards.
func Start(scene *frontend.Scene, w *wall.Wall, options *Options) (*Master, error) {
	o := *cmp.Or(options, &Options{})
	if err := w.Validate(); err != nil {
		return nil, err
	}
	m := &Master{
		wall: w, patient: o.Patient, log: cmp.Or(o.Engine.Logger, slog.Default()), epoch: rand.Uint64() | 1,
		started: time.Now(), recording: o.Engine.Record != "", encoder: wire.NewEncoder(), layout: &link.Layout{Wall: w}, byToken: map[string]*peer{}, store: newStore(),
		complained: map[string]time.Time{}, changed: make(chan struct{}, 1), typed: make(chan struct{}, 1),
	}
	m.life, m.end = context.WithCancelCause(context.Background())
	m.subjects = link.SubjectsOf(w.Name)
	for _, name := range w.Nodes() {
		p := &peer{name: name, down: m.subjects.Down(link.Token(name)), state: Absent, begun: map[uint64]bool{}}
		m.peers, m.byToken[link.Token(name)] = append(m.peers, p), p
	}
	err := m.connect(&o)
	if err == nil {
		err = m.startEngine(scene, o.Engine)
	}
	if err == nil {
		err = m.subscribe()
	}
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	scene.OnCopy(m.copy)
	scene.OnShow(m.presser.endUpdate)
	m.work.Go(m.keepTime)
	m.work.Go(func() { m.passInput(scene) })
	return m, nil
}

func (m *Master) startEngine(scene *frontend.Scene, o diorama.Options) (err error) {
	if o.Width == 0 && o.Height == 0 {
		size := m.wall.Size()
		o.Width, o.Height = size.X, size.Y
	}
	o.NoGPU, o.Device, o.Surface, o.FramesInFlight = true, nil, nil, cmp.Or(o.FramesInFlight, 2)
	remote := arbiter.Inside(&o)
	if remote.Send = m.send; m.wall.Viewer != nil {
		remote.Surround = func(point mgl64.Vec3) (mgl64.Vec2, bool) { return m.room.Load().Project(point) }
	}
	if m.engine, err = diorama.NewEngine(scene, &o); err != nil || m.wall.Viewer == nil {
		return err
	}
	m.layout = m.layout.Fit(image.Pt(o.Width, o.Height))
	m.trackHead()
	return nil
}

// Engine returns the scene's engine. Its frames go to the nodes, and its pictures are
// stitched from theirs, with black for the bezels and the left eye's view for stereo.
func (m *Master) Engine() *diorama.Engine { return m.engine }

// URL returns the address at which nodes on this machine find the server.
func (m *Master) URL() string { return m.url }

// Close closes the engine too. The nodes keep their last picture, and wait for another master.
func (m *Master) Close() (err error) {
	m.mu.Lock()
	m.end(errClosed)
	m.mu.Unlock()
	if m.engine != nil {
		err = m.engine.Close()
	}
	m.work.Wait()
	m.disconnect()
	return err
}

// keepTime sends the beacon, and notices what has not happened.
func (m *Master) keepTime() {
	ticks := time.Tick(link.Heartbeat)
	for parallel.Await(m.life, ticks) {
		m.mu.Lock()
		m.review(time.Now())
		m.publish(m.subjects.Beacon(), link.One(m.stamp(link.BeaconKind), link.Beacon{Swapped: m.history.swapped, Age: time.Since(m.started)}))
		m.mu.Unlock()
	}
}

// stamp is for a message about the last frame.
func (m *Master) stamp(kind link.Kind) link.Stamp {
	return link.Stamp{Kind: kind, Epoch: m.epoch, Seq: m.history.seq}
}

// complain logs a refusal, but not more than once in a while for one sender. Mu must be held.
func (m *Master) complain(token string, reason error) {
	const pause, mostSenders = 5 * time.Second, 1024
	if len(m.complained) > mostSenders {
		clear(m.complained)
	}
	if key := token + reason.Error(); time.Since(m.complained[key]) > pause {
		m.complained[key] = time.Now()
		m.log.Warn("refused a node's message", "node", token, "reason", reason)
	}
}
