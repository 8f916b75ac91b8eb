package link

import (
	"bytes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/diorama3d/diorama/internal/outfile"
	"github.com/gofrs/flock"
	"github.com/nats-io/nkeys"
	"golang.org/x/crypto/chacha20poly1305"
)

const (
	shortestSecret = 16
	// An encrypted part is its secret's mark, a nonce, and the ciphertext.
	markBytes       = 8
	envelopeBytes   = markBytes + chacha20poly1305.NonceSizeX
	encryptionBytes = envelopeBytes + chacha20poly1305.Overhead
)

// Secret keeps a wall that has no keys from the machine's other users. The master's own server
// admits only those who have it. Messages are also encrypted with it, since a separate server
// may admit anyone, and anyone may listen at the port where a node looks for its master.
// A nil Secret encrypts nothing, for walls whose keys give them TLS.
type Secret struct {
	// PublicKey is the NKey that a server is to admit. No server learns more, so none can pass for a client.
	PublicKey string

	signer nkeys.KeyPair
	// cipher has nonces long enough to be chosen at random for years.
	cipher cipher.AEAD
	// mark tells a stranger's message from a damaged one.
	mark []byte
}

// errStranger is that of a message that was not encrypted with the secret.
var errStranger = &Refusal{"the master and the node belong to different users, or are of different releases"}

// NewSecret takes an empty text for the user's own secret.
func NewSecret(text string) (_ *Secret, err error) {
	material := []byte(text)
	if text == "" {
		if material, err = usersOwn(); err != nil {
			return nil, fmt.Errorf("a wall with no keys needs a secret in your configuration folder: %w", err)
		}
	}
	if len(material) < shortestSecret {
		return nil, fmt.Errorf("a wall's secret needs at least %d bytes, such as those of crypto/rand's Text", shortestSecret)
	}
	const keyBytes = 32
	derived, err := hkdf.Key(sha256.New, material, nil, "diorama wall", 2*keyBytes+markBytes)
	if err != nil {
		return nil, err
	}
	s := &Secret{mark: derived[2*keyBytes:]}
	if s.cipher, err = chacha20poly1305.NewX(derived[:keyBytes]); err != nil {
		return nil, err
	}
	if s.signer, err = nkeys.FromRawSeed(nkeys.PrefixByteUser, derived[keyBytes:2*keyBytes]); err != nil {
		return nil, err
	}
	s.PublicKey, err = s.signer.PublicKey()
	return s, err
}

// usersOwn reads the file that all of a user's masters and nodes share, and makes it the first time.
func usersOwn() ([]byte, error) {
	folder, err := os.UserConfigDir()
	if err != nil {
		return nil, err
	}
	path := filepath.Join(folder, "diorama", "wall.secret")
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = makeOnce(path); err == nil {
			info, err = os.Stat(path)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0: // Windows has no such bits, and its folder is private.
		return nil, fmt.Errorf("%s is open to other users; delete it, and another will be made", path)
	case info.Size() < shortestSecret:
		return nil, fmt.Errorf("%s is cut short; delete it, and another will be made", path)
	}
	return os.ReadFile(path)
}

// makeOnce takes a lock, so that processes that start together get the same secret.
func makeOnce(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close() //nolint:errcheck // the process's end frees it too
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return outfile.Write(path, []byte(rand.Text()), 0o600)
}

// encrypt binds a part to its subject, so that it cannot be sent again on another.
func (s *Secret) encrypt(subject string, part []byte) []byte {
	if s == nil {
		return part
	}
	data := make([]byte, envelopeBytes, encryptionBytes+len(part))
	nonce := data[copy(data, s.mark):]
	_, _ = rand.Read(nonce) // It never fails.
	return s.cipher.Seal(data, nonce, part, []byte(subject))
}

// decrypt spends the data.
func (s *Secret) decrypt(subject string, data []byte) ([]byte, error) {
	if s == nil {
		return data, nil
	}
	if len(data) < envelopeBytes || !bytes.HasPrefix(data, s.mark) {
		return nil, errStranger
	}
	ciphertext := data[envelopeBytes:]
	part, err := s.cipher.Open(ciphertext[:0], data[markBytes:envelopeBytes], ciphertext, []byte(subject))
	if err != nil {
		return nil, ErrCorrupt
	}
	return part, nil
}
