package link

import (
	"context"
	"time"

	"github.com/nats-io/nats.go"
)

// Conn is a connection to a server. Parts go by Send and come by Receive, which apply its secret.
type Conn struct {
	*nats.Conn
	secret *Secret
}

// Send publishes a part.
func (c Conn) Send(subject string, part []byte) error {
	return c.Publish(subject, c.secret.encrypt(subject, part))
}

// Receive returns the part in a message, once.
func (c Conn) Receive(raw *nats.Msg) ([]byte, error) { return c.secret.decrypt(raw.Subject, raw.Data) }

// Open is Receive for a message of one part.
func (c Conn) Open(raw *nats.Msg) (*Message, error) {
	part, err := c.Receive(raw)
	if err != nil {
		return nil, err
	}
	return Open(part)
}

// Call sends a request of one part, and waits up to two seconds for its reply.
func (c Conn) Call(ctx context.Context, subject string, request []byte) (*Message, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	raw, err := c.RequestWithContext(ctx, subject, c.secret.encrypt(subject, request))
	if err != nil {
		return nil, err
	}
	return c.Open(raw)
}

// Ask is [Conn.Call] with the request's and the reply's bodies.
func Ask[Reply, Request any](ctx context.Context, conn Conn, subject string, stamp Stamp, request Request) (reply Reply, _ Stamp, err error) {
	m, err := conn.Call(ctx, subject, One(stamp, request))
	if err != nil {
		return reply, stamp, err
	}
	reply, err = Read[Reply](m)
	return reply, m.Stamp, err
}
