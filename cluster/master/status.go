package master

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/diorama3d/diorama/cluster/internal/link"
	"github.com/nats-io/nats.go"
)

// State is where a node stands with its master.
type State string

// The states.
const (
	// Absent has not joined, or has left.
	Absent State = "absent"
	// Joining is getting the scene.
	Joining State = "joining"
	// Behind shows frames as it can, and is not waited for.
	Behind State = "behind"
	// InStep is waited for, and shows each frame when the others do.
	InStep State = "in step"
	// Lost went silent, or fell too far behind. It joins again by itself if it can.
	Lost State = "lost"
	// Failed stopped with an error, which the master has logged.
	Failed State = "failed"
)

// Status is how one node is doing.
type Status struct {
	Node  string
	State State
	// Frame is the last that it has applied, and Behind how many have been sent since.
	Frame  uint64
	Behind int
	// Lag is how long after that frame was sent the node was ready to show it.
	Lag time.Duration
	// Missed counts the frames that waited out their deadline for it.
	Missed int
	// Received is the bytes of frames and assets that it has been sent.
	Received int64
}

// Status lists the wall's nodes.
func (m *Master) Status() []Status {
	m.mu.Lock()
	defer m.mu.Unlock()
	var all []Status
	for _, p := range m.peers {
		frame := max(p.next, 1) - 1
		all = append(all, Status{Node: p.name, State: p.state, Frame: frame, Behind: int(m.history.seq - frame), Lag: p.lag, Missed: p.missed, Received: p.received})
	}
	return all
}

// StatusOptions say where a master is. The zero value is a wall of the default name, at
// port 4222 of this machine.
type StatusOptions struct {
	// URL is that of the NATS server.
	URL string
	// Key is the file of the master's key or of any node's, and names the wall. Without one, Wall does.
	Key, Wall string
	// Secret is the master's, if its [Options] give one.
	Secret string
}

// AskStatus is [Master.Status] for a master in another process. Nil options are the defaults.
func AskStatus(ctx context.Context, options *StatusOptions) ([]Status, error) {
	options = cmp.Or(options, &StatusOptions{})
	server, subjects, err := link.Find(options.URL, options.Key, options.Secret, options.Wall)
	if err != nil {
		return nil, err
	}
	conn, err := server.Connect(ctx, subjects.Inbox(server.Key.Token()))
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	all, err := askStatus(ctx, conn, subjects, server.Key.Token())
	if errors.Is(err, nats.ErrNoResponders) {
		err = fmt.Errorf("the server at %s has no master for a wall of that name", server.URL)
	}
	return all, err
}

var errSilent = errors.New("the master does not answer")

func askStatus(ctx context.Context, conn link.Conn, subjects link.Subjects, token string) ([]Status, error) {
	all, _, err := link.Ask[[]Status](ctx, conn, subjects.Ask(token), link.Stamp{Kind: link.StatusKind}, link.None{})
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		err = errSilent
	}
	return all, err
}
