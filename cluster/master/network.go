package master

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"path/filepath"
	"strconv"
	"time"

	"github.com/diorama3d/diorama/cluster/internal/link"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

// network is the master's connections, and its server if it embeds one.
type network struct {
	url      string
	subjects link.Subjects
	server   *server.Server
	// frames and requests are apart, so that a node's pulling assets never holds up a frame.
	frames, requests link.Conn
	// distant says that messages may leave this machine, and so be worth compressing.
	distant bool
}

func (m *Master) connect(o *Options) error {
	if o.Listen != "" && o.URL != "" {
		return errors.New("a master either listens, or uses another server; give one of the two")
	}
	key, err := m.ownKey(o.Keys)
	if err != nil {
		return err
	}
	options := []nats.Option{func(o *nats.Options) error {
		// What is published while cut off is lost, and not late: the nodes see the gap.
		o.AllowReconnect, o.MaxReconnect, o.ReconnectWait, o.ReconnectBufSize = true, -1, link.Heartbeat, -1
		return nil
	}}
	var to link.Server
	if o.URL != "" {
		to, err = link.NewServer(o.URL, key, o.Secret)
		m.url, m.distant = to.URL, !to.Local
	} else if to.Secret, err = m.embed(cmp.Or(o.Listen, "127.0.0.1:0"), o.Keys, o.Secret); err == nil {
		to.URL, to.Key, options = m.url, key, append(options, nats.InProcessServer(m.server), func(o *nats.Options) error {
			o.Secure, o.TLSConfig, o.MaxPingsOut = false, nil, 1<<30 // It is a pipe, within this process.
			return nil
		})
	}
	if err != nil {
		return err
	}
	if m.requests, err = to.Connect(m.life, m.subjects.Inbox(link.Operator), options...); err != nil {
		return err
	}
	if _, err := askStatus(m.life, m.requests, m.subjects, link.Operator); !errors.Is(err, nats.ErrNoResponders) && !errors.Is(err, errSilent) {
		return m.errSecond()
	}
	m.frames, err = to.Connect(m.life, m.subjects.Inbox(link.Operator), append(options, nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
		if err != nil && m.life.Err() == nil {
			m.log.Warn("lost the NATS server, and will keep trying", "error", err)
		}
	}))...)
	return err
}

func (n *network) errSecond() error {
	return fmt.Errorf("the wall already has a master at %s; stop that one, or give this wall another name", n.url)
}

// hearBeacon gives way to an older master, which was frozen or cut off when this one started.
func (m *Master) hearBeacon(raw *nats.Msg) {
	message, err := m.frames.Open(raw)
	if err != nil || message.Epoch == m.epoch {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if other, err := link.Read[link.Beacon](message); err == nil && other.Age > time.Since(m.started) {
		if m.end(m.errSecond()); m.redraw != nil {
			m.redraw()
		}
	}
}

func (m *Master) ownKey(folder string) (*link.Key, error) {
	if folder == "" {
		return nil, nil
	}
	key, err := link.LoadKey(filepath.Join(folder, masterFile))
	if err == nil && link.SubjectsOf(key.Wall) != m.subjects {
		err = fmt.Errorf("the keys in %s are for a wall called %q", folder, key.Wall)
	}
	return key, err
}

// embed starts a server that admits the keys, or with none, those who have the secret that it returns.
func (m *Master) embed(address, keys, secretText string) (secret *link.Secret, err error) {
	host, port, err := net.SplitHostPort(address)
	number, notNumber := strconv.ParseUint(port, 10, 16)
	if err != nil || notNumber != nil {
		return nil, fmt.Errorf("cannot listen on %q: give HOST:PORT, such as 127.0.0.1:4222", address)
	}
	if m.distant = !link.IsLoopback(host); m.distant && keys == "" {
		return nil, fmt.Errorf("listening on %s lets other machines connect, so it needs keys; make them with diorama wall keys", address)
	}
	o := &server.Options{Host: cmp.Or(host, "0.0.0.0"), Port: cmp.Or(int(number), server.RANDOM_PORT), NoSigs: true}
	if keys != "" {
		err = secure(o, keys, m.wall)
	} else if secret, err = link.NewSecret(secretText); err == nil {
		o.Nkeys = []*server.NkeyUser{{Nkey: secret.PublicKey}}
	}
	if err == nil {
		m.server, err = server.NewServer(o)
	}
	if err != nil {
		return nil, err
	}
	log := &serverLog{log: m.log}
	m.server.SetLogger(log, false, false)
	if m.server.Start(); log.fatal != nil || !m.server.ReadyForConnections(10*time.Second) {
		return nil, fmt.Errorf("cannot listen on %s: %w", address, cmp.Or(log.fatal, errors.New("the server did not start")))
	}
	bound := m.server.Addr().(*net.TCPAddr)
	if host = bound.IP.String(); bound.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	m.url = "nats://" + net.JoinHostPort(host, strconv.Itoa(bound.Port))
	return secret, nil
}

// serverLog passes on the server's errors, which are its refusals of connections.
type serverLog struct {
	log *slog.Logger
	// fatal is set only while it starts.
	fatal error
}

func (l *serverLog) Fatalf(format string, args ...any) { l.fatal = fmt.Errorf(format, args...) }

func (l *serverLog) Errorf(format string, args ...any) {
	l.log.Warn("refused by the NATS server", "reason", fmt.Sprintf(format, args...))
}

func (*serverLog) Warnf(string, ...any)   {}
func (*serverLog) Noticef(string, ...any) {}
func (*serverLog) Debugf(string, ...any)  {}
func (*serverLog) Tracef(string, ...any)  {}

func (m *Master) subscribe() error {
	// Pictures come all at once, from every node.
	const mostPending = 1 << 30
	up, err := m.frames.Subscribe(m.subjects.Up("*"), m.hear)
	if err == nil {
		err = up.SetPendingLimits(-1, mostPending)
	}
	if err == nil {
		_, err = m.frames.Subscribe(m.subjects.Beacon(), m.hearBeacon)
	}
	if err == nil {
		err = m.frames.Flush()
	}
	if err == nil {
		_, err = m.requests.Subscribe(m.subjects.Ask("*"), m.serve)
	}
	return cmp.Or(err, m.requests.Flush())
}

// publish loses what cannot be sent, from which the nodes recover as from any gap.
func (n *network) publish(subject string, parts ...[]byte) {
	for _, part := range parts {
		_ = n.frames.Send(subject, part)
	}
}

func (n *network) disconnect() {
	n.frames.Close()
	n.requests.Close()
	if n.server != nil {
		n.server.Shutdown()
		n.server.WaitForShutdown()
	}
}
