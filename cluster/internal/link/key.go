package link

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"

	"github.com/diorama3d/diorama/internal/infile"
	"github.com/pelletier/go-toml/v2"
)

const (
	// KeyVersion is that of key files.
	KeyVersion = 1
	// ServerName is in every wall's certificate. Keys trust that one certificate, so it
	// does not matter at which address the server is.
	ServerName = "diorama.invalid"

	maxKey = 64 << 10
)

// Key is one machine's credentials, as its file holds them.
type Key struct {
	Version int    `toml:"version"`
	Wall    string `toml:"wall"`
	// Node is empty for the master.
	Node     string `toml:"node"`
	Password string `toml:"password"`
	// Certificate is the server's, in PEM.
	Certificate string `toml:"certificate,multiline"`
}

// LoadKey returns nil for an empty path.
func LoadKey(path string) (*Key, error) {
	if path == "" {
		return nil, nil
	}
	data, err := infile.Head(path, maxKey)
	if err == nil {
		data, err = infile.UTF8(data)
	}
	if err != nil {
		return nil, err
	}
	var k Key
	switch err := toml.Unmarshal(data, &k); {
	case k.Version > KeyVersion:
		return nil, fmt.Errorf("%s is a key of version %d, and this release reads up to %d", path, k.Version, KeyVersion)
	case err != nil || k.Version < 1 || k.Password == "" || !x509.NewCertPool().AppendCertsFromPEM([]byte(k.Certificate)):
		return nil, errors.Join(fmt.Errorf("%s is not a whole key of those that diorama wall keys makes", path), err)
	}
	return &k, nil
}

// Token returns the one in the key's subjects.
func (k *Key) Token() string {
	if k == nil || k.Node == "" {
		return Operator
	}
	return Token(k.Node)
}

// User returns its name on the server, where several walls may meet.
func (k *Key) User() string { return Token(k.Wall) + "." + k.Token() }

// Permissions returns the subjects that it may publish to, and those that it may subscribe to.
func (k *Key) Permissions() (publish, subscribe []string) {
	s, token := SubjectsOf(k.Wall), k.Token()
	if k.Node == "" {
		return []string{s.All()}, []string{s.All()}
	}
	return []string{s.Up(token), s.Ask(token)}, []string{s.Down(token), s.Beacon(), s.Inbox(token) + ".>"}
}

func (k *Key) trust() *tls.Config {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(k.Certificate))
	return &tls.Config{RootCAs: roots, ServerName: ServerName, MinVersion: tls.VersionTLS13}
}
