package link

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

// DefaultURL is where a node looks for its server unless told.
const DefaultURL = "nats://127.0.0.1:4222"

// IsLoopback reports whether a host is this machine, and cannot be reached from another.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

// Server is where to connect, and as whom.
type Server struct {
	URL string
	// It has a Key, or if it is Local, it may have a Secret instead.
	Key    *Key
	Secret *Secret
	Local  bool
}

// NewServer takes a URL or a host, with or without a port. Empty means DefaultURL.
// With no key, the secret is as for [NewSecret].
func NewServer(address string, key *Key, secret string) (Server, error) {
	if address = cmp.Or(address, DefaultURL); !strings.Contains(address, "://") {
		address = "nats://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.Scheme != "nats" && u.Scheme != "tls" || u.User != nil || strings.Contains(address, ",") {
		return Server{}, fmt.Errorf("%q is not the address of a server, such as %s", address, DefaultURL)
	}
	s := Server{URL: u.String(), Key: key, Local: IsLoopback(u.Hostname())}
	switch {
	case key != nil:
	case s.Local:
		s.Secret, err = NewSecret(secret)
	default:
		err = fmt.Errorf("%s is not this machine's loopback, so it needs a key; make them with diorama wall keys", u.Hostname())
	}
	return s, err
}

// Find is NewServer for the file of a key, if there is one. That names the wall.
func Find(address, keyFile, secret, wallName string) (Server, Subjects, error) {
	key, err := LoadKey(keyFile)
	if err != nil {
		return Server{}, "", err
	}
	if key != nil {
		if wallName != "" && wallName != key.Wall {
			return Server{}, "", fmt.Errorf("%s is a key of the wall %q", keyFile, key.Wall)
		}
		wallName = key.Wall
	}
	s, err := NewServer(address, key, secret)
	return s, SubjectsOf(wallName), err
}

// Connect returns a [*Refusal] if trying again would not help.
func (s Server) Connect(ctx context.Context, inbox string, options ...nats.Option) (Conn, error) {
	d := &dialer{greeting: ctx}
	// TCP retries ever more slowly, so it is quicker to give up on a cut cable and dial again and again.
	all := []nats.Option{
		nats.CustomInboxPrefix(inbox), nats.NoReconnect(), nats.IgnoreDiscoveredServers(), nats.Timeout(2 * time.Second),
		nats.SetCustomDialer(d), nats.PingInterval(Heartbeat), nats.MaxPingsOutstanding(8),
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}),
	}
	var credentials []nats.Option
	if s.Key != nil {
		credentials = []nats.Option{nats.UserInfo(s.Key.User(), s.Key.Password), nats.Secure(s.Key.trust())}
	} else {
		credentials = []nats.Option{nats.Nkey(s.Secret.PublicKey, s.Secret.signer.Sign)}
	}
	conn, err := nats.Connect(s.URL, slices.Concat(all, credentials, options)...)
	if errors.Is(err, nats.ErrNkeysNotSupported) { // A separate server may admit anyone.
		conn, err = nats.Connect(s.URL, slices.Concat(all, options)...)
	}
	if d.greeted(); err != nil {
		return Conn{}, s.explain(err)
	}
	if most := conn.MaxPayload(); most < PartBytes+headerBytes+checksumSize+encryptionBytes {
		conn.Close()
		return Conn{}, &Refusal{fmt.Sprintf("the server at %s has a max_payload of %d; give it the default of 1MB", s.URL, most)}
	}
	return Conn{conn, s.Secret}, nil
}

// dialer hangs up on a server that has not yet answered when the context ends.
type dialer struct {
	mu sync.Mutex
	// greeting is nil once the first connection has been made, or has failed.
	greeting context.Context
	stops    []func() bool
}

func (d *dialer) Dial(network, address string) (net.Conn, error) {
	conn, err := net.DialTimeout(network, address, 300*time.Millisecond)
	d.mu.Lock()
	defer d.mu.Unlock()
	if err == nil && d.greeting != nil {
		d.stops = append(d.stops, context.AfterFunc(d.greeting, func() { _ = conn.Close() }))
	}
	return conn, err
}

func (d *dialer) greeted() {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, stop := range d.stops {
		stop()
	}
	d.greeting = nil
}

func (s Server) explain(err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	var reason string
	switch denied := strings.Contains(strings.ToLower(err.Error()), nats.AUTHORIZATION_ERR); {
	case untrusted && s.Key == nil:
		reason = "needs a key"
	case denied && s.Key == nil:
		reason = "is another user's, is kept for the nodes that its program started, or needs a key"
	case untrusted:
		reason = "does not have this key's certificate; the key is another wall's, or an old one"
	case denied:
		reason = "refused this key's name or password"
	case errors.Is(err, nats.ErrSecureConnWanted):
		reason = "does not use keys; start it with them, or leave this one out"
	default:
		// The error names a port of this machine, which would make each try's message a new one.
		if failed, ok := errors.AsType[*net.OpError](err); ok {
			err = failed.Err
		} else if errors.Is(err, nats.ErrNoServers) {
			err = errors.New("nothing is listening there")
		}
		return fmt.Errorf("cannot reach %s: %w", s.URL, err)
	}
	return &Refusal{fmt.Sprintf("the server at %s %s", s.URL, reason)}
}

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
