package master

import (
	"bytes"
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/diorama3d/diorama/cluster/internal/link"
	"github.com/diorama3d/diorama/cluster/wall"
	"github.com/diorama3d/diorama/internal/outfile"
	"github.com/nats-io/nats-server/v2/server"
	"github.com/pelletier/go-toml/v2"
)

const (
	masterFile, serverFile, configFile = "master.key", "server.pem", "nats.conf"
	nodesFolder                        = "nodes"
	configHeading                      = "# Run nats-server -c " + configFile + " in this folder."
)

// KeyOf returns the file of a node's key, in a folder that [MakeKeys] has filled.
func KeyOf(folder, node string) string {
	return filepath.Join(folder, nodesFolder, link.Token(node)+".key")
}

// MakeKeys fills a folder with what a wall needs in order to run over a network: the server's
// certificate, a key for the master and for each node, and nats.conf, for a separate server that
// is started in that folder. Keys that are there stay, so run it again when the wall gains a
// node. To withdraw a key, delete it first.
func MakeKeys(folder string, w *wall.Wall) error {
	if err := w.Validate(); err != nil {
		return err
	}
	config := filepath.Join(folder, configFile)
	if old, err := os.ReadFile(config); err == nil && len(old) > 0 && !bytes.Contains(old, []byte(configHeading)) {
		return fmt.Errorf("%s is there already, and was not made with a wall's keys; put them in another folder", config)
	}
	if err := os.MkdirAll(filepath.Join(folder, nodesFolder), 0o700); err != nil {
		return err
	}
	if err := writeIfAbsent(filepath.Join(folder, serverFile), newCertificate); err != nil {
		return err
	}
	pair, err := loadPair(folder)
	if err != nil {
		return err
	}
	certificate := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}))
	for node, path := range keyFiles(folder, w) {
		key := link.Key{Version: link.KeyVersion, Wall: cmp.Or(w.Name, wall.DefaultName), Node: node, Password: rand.Text(), Certificate: certificate}
		if err := writeIfAbsent(path, func() ([]byte, error) { return toml.Marshal(key) }); err != nil {
			return err
		}
	}
	users, err := usersOf(folder, w, pair)
	if err != nil {
		return err
	}
	return outfile.Write(config, serverConfig(users), 0o600)
}

// keyFiles returns the paths by node, with the master's under no name.
func keyFiles(folder string, w *wall.Wall) map[string]string {
	files := map[string]string{"": filepath.Join(folder, masterFile)}
	for _, node := range w.Nodes() {
		files[node] = KeyOf(folder, node)
	}
	return files
}

func writeIfAbsent(path string, content func() ([]byte, error)) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	data, err := content()
	if err != nil {
		return err
	}
	return outfile.Write(path, data, 0o600)
}

// newCertificate returns one that signs itself, and its private key. It holds at any date,
// since the machines of a wall often have no source of time.
func newCertificate() ([]byte, error) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: link.ServerName}, DNSNames: []string{link.ServerName},
		NotBefore: time.Unix(0, 0), NotAfter: time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	if err != nil {
		return nil, err
	}
	secret, err := x509.MarshalPKCS8PrivateKey(private)
	return append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret})...), err
}

func loadPair(folder string) (tls.Certificate, error) {
	path := filepath.Join(folder, serverFile)
	pair, err := tls.LoadX509KeyPair(path, path)
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return pair, err
}

// usersOf confines each node to its own subjects.
func usersOf(folder string, w *wall.Wall, pair tls.Certificate) (users []*server.User, _ error) {
	files := keyFiles(folder, w)
	for _, node := range append([]string{""}, w.Nodes()...) {
		key, err := link.LoadKey(files[node])
		if err != nil {
			return nil, fmt.Errorf("%w; diorama wall keys makes those that are missing", err)
		}
		if block, _ := pem.Decode([]byte(key.Certificate)); key.Node != node || link.SubjectsOf(key.Wall) != link.SubjectsOf(w.Name) || !bytes.Equal(block.Bytes, pair.Certificate[0]) {
			return nil, fmt.Errorf("%s is for another node, wall or certificate; delete it, and make the keys again", files[node])
		}
		publish, subscribe := key.Permissions()
		users = append(users, &server.User{Username: key.User(), Password: key.Password, Permissions: &server.Permissions{
			Publish: &server.SubjectPermission{Allow: publish}, Subscribe: &server.SubjectPermission{Allow: subscribe},
		}})
	}
	return users, nil
}

// secure has the embedded server take only TLS, and only the wall's keys.
func secure(o *server.Options, folder string, w *wall.Wall) error {
	pair, err := loadPair(folder)
	if err != nil {
		return err
	}
	o.TLSConfig, o.TLSTimeout = &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS13}, 5
	o.Users, err = usersOf(folder, w, pair)
	return err
}

func serverConfig(users []*server.User) []byte {
	list := func(subjects []string) string { return `["` + strings.Join(subjects, `", "`) + `"]` }
	config := fmt.Appendf(nil, "%s\ntls { cert_file: %q, key_file: %[2]q }\nauthorization {\n  users = [\n", configHeading, serverFile)
	for _, u := range users {
		config = fmt.Appendf(config, "    {user: %q, password: %q, permissions: {publish: %s, subscribe: %s}}\n",
			u.Username, u.Password, list(u.Permissions.Publish.Allow), list(u.Permissions.Subscribe.Allow))
	}
	return append(config, "  ]\n}\n"...)
}
