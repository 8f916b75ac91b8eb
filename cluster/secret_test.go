package cluster_test

import (
	"bytes"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/diorama3d/diorama/cluster/internal/link"
	"github.com/diorama3d/diorama/cluster/master"
	"github.com/diorama3d/diorama/cluster/node"
	"github.com/diorama3d/diorama/cluster/wall"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/nats-io/nats.go"
)

func TestAMastersServerAdmitsOnlyThoseWithItsSecret(t *testing.T) {
	t.Parallel()
	for _, secret := range []string{"", rand.Text()} {
		r := start(t, swinging(0), testkit.Must(wall.Grid(1, 1, 60, 40)), master.Options{Secret: secret})
		if _, err := nats.Connect(r.URL()); !errors.Is(err, nats.ErrAuthorization) {
			t.Errorf("a client with no secret got %v", err)
		}
		expectRefusal(t, node.Options{Name: "r1c1", URL: r.URL(), Secret: rand.Text()}, "is another user's")
		r.hostAll(node.Options{NoGPU: true, Secret: secret})
		r.await(master.InStep, r.step)
		testkit.Must(master.AskStatus(t.Context(), &master.StatusOptions{URL: r.URL(), Secret: secret}))
	}
}

func TestAServerThatAdmitsAnyoneGivesThemNothing(t *testing.T) {
	t.Parallel()
	address, w, subjects := testkit.FreeAddress(t), testkit.Must(wall.Grid(1, 1, 60, 40)), link.SubjectsOf("")
	separateServer(t, address, "")
	other := testkit.Must(nats.Connect(address))
	defer other.Close()
	overheard := testkit.Must(other.SubscribeSync(">"))
	testkit.OK(t, other.Flush())
	w.Screens[0].Name = "confidential"
	r := start(t, swinging(0), w, master.Options{URL: address})
	r.hostAll(node.Options{NoGPU: true})
	r.await(master.InStep, r.step)

	// The wall is in the welcome, and so comes before the first frame.
	var requests []*nats.Msg
	testkit.Until(t, "the node's hello and its first frame", func() bool {
		raw := testkit.Must(overheard.NextMsg(time.Minute))
		if _, err := link.Open(raw.Data); err == nil || bytes.Contains(raw.Data, []byte("confidential")) {
			t.Fatalf("a message on %s can be read", raw.Subject)
		}
		if raw.Subject == subjects.Ask("r1c1") {
			requests = append(requests, raw)
		}
		return raw.Subject == subjects.Down("r1c1") && requests != nil
	})
	expectRefusal(t, node.Options{Name: "r1c1", URL: address, Secret: rand.Text()}, "belong to different users")
	// A true message counts only on its own subject.
	testkit.OK(t, other.Publish(subjects.Up("r1c1"), requests[0].Data))
	r.log.Expect(t, `node=r1c1 reason="the message is corrupt"`)

	// The first request is the node's hello, which must not begin its session again.
	user := connect(t, address, nats.CustomInboxPrefix(subjects.Inbox("r1c1")))
	if _, err := user.Open(testkit.Must(user.Request(requests[0].Subject, requests[0].Data, time.Minute))); err == nil || !strings.Contains(err.Error(), "must join again") {
		t.Errorf("a copy of the hello got %v", err)
	}
}

func TestANodeDoesNotFollowAMasterThatLacksItsSecret(t *testing.T) {
	t.Parallel()
	address, w := testkit.FreeAddress(t), testkit.Must(wall.Grid(1, 1, 60, 40))
	separateServer(t, address, "")
	other := testkit.Must(nats.Connect(address))
	defer other.Close()
	testkit.Must(other.Subscribe(link.SubjectsOf("").Ask("*"), func(raw *nats.Msg) {
		_ = raw.Respond(link.One(link.Stamp{Kind: link.HelloKind}, link.Welcome{Wall: *w}))
	}))
	testkit.OK(t, other.Flush())
	expectRefusal(t, node.Options{Name: "r1c1", URL: address}, "belong to different users")
}

func TestTheUsersSecretIsMadeOnceAndKeptPrivate(t *testing.T) {
	config := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", config)
	var together sync.WaitGroup
	var keys [8]string
	for i := range keys {
		together.Go(func() { keys[i] = testkit.Must(link.NewSecret("")).PublicKey })
	}
	together.Wait()
	path := filepath.Join(config, "diorama", "wall.secret")
	if mode := testkit.Must(os.Stat(path)).Mode(); mode != 0o600 || strings.Count(strings.Join(keys[:], " "), keys[0]) != len(keys) {
		t.Errorf("its mode is %v, and it gave %q", mode, keys)
	}

	o := node.Options{Name: "r1c1", URL: testkit.FreeAddress(t)}
	testkit.OK(t, os.Truncate(path, 3))
	expectRefusal(t, o, "wall.secret is cut short")
	testkit.OK(t, os.Chmod(path, 0o644))
	expectRefusal(t, o, "wall.secret is open to other users")
	o.Secret = "guessable"
	expectRefusal(t, o, "at least 16 bytes")
}
