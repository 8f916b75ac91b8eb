package cluster_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/diorama3d/diorama/cluster/internal/link"
	"github.com/diorama3d/diorama/cluster/master"
	"github.com/diorama3d/diorama/cluster/node"
	"github.com/diorama3d/diorama/cluster/wall"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/extension"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/nats-io/nats.go"
)

// separateServer runs nats-server in a folder until the test ends, or stop is called.
func separateServer(t *testing.T, address, folder string, flags ...string) (stop func()) {
	program, err := exec.LookPath("nats-server")
	if err != nil {
		t.Skip("install nats-server to run this test")
	}
	host, port, _ := net.SplitHostPort(address)
	server := exec.Command(program, append(flags, "-a", host, "-p", port)...)
	server.Dir = folder
	testkit.OK(t, server.Start())
	stop = sync.OnceFunc(func() { _, _ = server.Process.Kill(), server.Wait() })
	t.Cleanup(stop)
	testkit.Eventually(t, "nats-server", func() error {
		conn, err := net.Dial("tcp", address)
		if err == nil {
			err = conn.Close()
		}
		return err
	})
	return stop
}

// share is a component. The shares of every whole frame add up to zero.
type share struct{ Amount [8]int32 }

// audit counts the frames that it sees, and fails on one that does not add up.
func audit(frames *atomic.Int64) extension.Extension {
	return extension.Extension{Name: "audit", Components: []extension.Component{extension.Mirror[share]("share")}, NewSystem: func() extension.System {
		held := map[ecs.Entity]share{}
		return func(f extension.Frame) error {
			changes, sum := extension.Changes[share](f), int32(0)
			for i, e := range changes.Entities {
				held[e] = changes.Values[i]
			}
			for _, s := range held {
				sum += s.Amount[0] + s.Amount[7]
			}
			if frames.Add(1); sum != 0 {
				return fmt.Errorf("a frame adds up to %d", sum)
			}
			return nil
		}
	}}
}

// relay joins two servers, and has spoil say what becomes of each message to a node.
func relay(t *testing.T, masters, nodes string, spoil func([]byte) [][]byte) {
	near, far := connect(t, masters, nats.NoEcho()), connect(t, nodes, nats.NoEcho())
	testkit.Must(near.Subscribe(">", func(m *nats.Msg) {
		messages := [][]byte{m.Data}
		if !strings.Contains(m.Subject, ".inbox.") {
			messages = spoil(m.Data)
		}
		for _, data := range messages {
			_ = far.Publish(m.Subject, data)
		}
	}))
	testkit.Must(far.Subscribe(">", func(m *nats.Msg) { _ = near.PublishMsg(&nats.Msg{Subject: m.Subject, Reply: m.Reply, Data: m.Data}) }))
	testkit.OK(t, errors.Join(near.Flush(), far.Flush()))
}

func TestMessagesThatAreLostRepeatedStaleOrCorruptNeverMakeAWrongFrame(t *testing.T) {
	scene, random := frontend.NewScene(), rand.New(rand.NewPCG(1, 1))
	scene.AddExtension(audit(new(atomic.Int64)))
	entities := make([]ecs.Entity, 9000)
	for i := range entities {
		entities[i] = scene.Spawn(share{})
	}
	scene.AddSystem(func(t frontend.Tick) {
		// Every eighth frame takes several parts.
		for range max(20, 15000*(int(t.Frame%8)-6)) {
			amount, from := random.Int32N(1000), ecs.Mut[share](scene.World(), entities[random.IntN(len(entities))])
			from.Amount = [8]int32{from.Amount[0] - amount, amount, amount, amount, amount, amount, amount, from.Amount[7]}
			ecs.Mut[share](scene.World(), entities[random.IntN(len(entities))]).Amount[7] += amount
		}
	})
	w := testkit.Must(wall.Grid(1, 1, 60, 40))
	r, far := start(t, scene, w, master.Options{}), testkit.FreeAddress(t)
	separateServer(t, far, "")
	var calm atomic.Bool
	var past [][]byte
	chance := rand.New(rand.NewPCG(2, 2))
	relay(t, r.URL(), far, func(data []byte) [][]byte {
		past = append(past, data)
		switch roll := chance.IntN(40); {
		case calm.Load() || roll > 8:
			return [][]byte{data}
		case roll == 0:
			return nil
		case roll == 1:
			return [][]byte{append(slices.Clone(data[:len(data)-1]), ^data[len(data)-1])}
		default:
			return [][]byte{data, data, past[chance.IntN(len(past))]}
		}
	})
	var frames atomic.Int64
	log := host(t, node.Options{Name: "r1c1", URL: far, NoGPU: true, Extensions: []extension.Extension{audit(&frames)}})
	testkit.Eventually(t, "every kind of mishap", func() error {
		for range 4 {
			r.step()
		}
		if said := log.String(); frames.Load() < 100 || strings.Count(said, "joined") < 4 || !strings.Contains(said, "corrupt") || !strings.Contains(said, "did not arrive") {
			return errors.New(said)
		}
		return nil
	})
	calm.Store(true)
	testkit.Eventually(t, "the node to catch up", func() error {
		if s := r.status("r1c1"); s.Behind > 0 || s.State != master.InStep {
			return fmt.Errorf("%+v", s)
		}
		return nil
	})
}

func expectRefusal(t *testing.T, o node.Options, phrase string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	o.NoGPU, o.CacheBytes, o.Logger = true, -1, new(testkit.Log).Logger()
	if err := node.Run(ctx, &o); err == nil || !strings.Contains(err.Error(), phrase) {
		t.Errorf("%+v: got %v, want %q", o, err, phrase)
	}
}

func TestTheWallRefusesWhatIsWrongAndGoesOn(t *testing.T) {
	t.Parallel()
	scene := frontend.NewScene()
	r := start(t, scene, testkit.Must(wall.Grid(2, 1, 60, 40)), master.Options{})
	host(t, node.Options{Name: "r1c1", URL: r.URL(), NoGPU: true, Extensions: []extension.Extension{gate()}})
	r.await(master.InStep, r.step, "r1c1")

	expectRefusal(t, node.Options{Name: "r1c1", URL: r.URL()}, "another node of that name is running")
	expectRefusal(t, node.Options{Name: "r9.*", URL: r.URL()}, "no node of that name; it has r1c1, r1c2")
	conn, subjects := connect(t, r.URL(), nats.CustomInboxPrefix("diorama.wall.inbox.r1c2")), link.SubjectsOf("")
	hello := link.One(link.Stamp{Kind: link.HelloKind}, link.Hello{})
	for phrase, request := range map[string][]byte{"different releases": hello, "version 2 of the protocol": append([]byte{'D', 'W', 2, 0}, hello[4:]...), "corrupt": hello[:20]} {
		if _, err := conn.Call(t.Context(), subjects.Ask("r1c2"), request); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got %v, want %q", err, phrase)
		}
		r.log.Expect(t, phrase)
	}
	testkit.OK(t, conn.PublishRequest(subjects.Ask("r1c2"), subjects.Down("r1c1"), hello))
	r.log.Expect(t, "outside its inbox")
	testkit.OK(t, conn.Send(subjects.Up("r1c1"), []byte("noise")))
	r.log.Expect(t, `node=r1c1 reason="the message is corrupt"`)

	scene.AddExtension(gate())
	r.step()
	expectRefusal(t, node.Options{Name: "r1c2", URL: r.URL()}, `version 0 of the extension "gate"`)
	r.await(master.Failed, r.step, "r1c2")
	r.log.Expect(t, `extension \"gate\"`)

	if _, err := master.Start(frontend.NewScene(), testkit.Must(wall.Grid(1, 1, 9, 9)), &master.Options{URL: r.URL()}); err == nil || !strings.Contains(err.Error(), "already has a master") {
		t.Errorf("a second master got %v", err)
	}
	if r.await(master.InStep, r.step, "r1c1"); strings.Count(r.log.String(), `joined" node=r1c1`) != 1 {
		t.Error("the first node was disturbed")
	}
}

func TestOtherMachinesNeedKeys(t *testing.T) {
	w := testkit.Must(wall.Grid(1, 1, 9, 9))
	for phrase, o := range map[string]master.Options{
		"needs keys": {Listen: ":0"}, "needs a key": {URL: "nats://wall.invalid"}, "HOST:PORT": {Listen: "4222"},
		"one of the two": {Listen: ":0", URL: "localhost"}, "master.key": {Keys: t.TempDir()}, "not the address": {URL: "http://localhost"},
		"address already in use": {Listen: strings.TrimPrefix(start(t, frontend.NewScene(), w, master.Options{}).URL(), "nats://")},
	} {
		if _, err := master.Start(frontend.NewScene(), w, &o); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%+v: got %v, want %q", o, err, phrase)
		}
	}
	expectRefusal(t, node.Options{Name: "r1c1", URL: "wall.invalid"}, "needs a key")
}

func TestKeysAdmitEachNodeToItsOwnSubjectsAlone(t *testing.T) {
	t.Parallel()
	w, keys, others := testkit.Must(wall.Grid(2, 1, 60, 40)), t.TempDir(), t.TempDir()
	w.Name, w.Screens[1].Node = "lab \"1\".*", "pc $2"
	testkit.OK(t, errors.Join(master.MakeKeys(keys, w), master.MakeKeys(others, w)))
	own := master.KeyOf(keys, "r1c1")
	before := testkit.Must(os.ReadFile(own))
	if testkit.OK(t, master.MakeKeys(keys, w)); !slices.Equal(before, testkit.Must(os.ReadFile(own))) || testkit.Must(os.Stat(own)).Mode().Perm() != 0o600 {
		t.Error("making the keys again changed one, or others can read it")
	}
	guessed := filepath.Join(t.TempDir(), "guessed.key")
	testkit.OK(t, os.WriteFile(guessed, []byte(strings.Replace(string(before), "password = '", "password = 'x", 1)), 0o600))

	try := func(t *testing.T, r *rig) {
		expectRefusal(t, node.Options{URL: r.URL(), Key: guessed}, "refused this key's name or password")
		expectRefusal(t, node.Options{URL: r.URL(), Key: master.KeyOf(others, "r1c1")}, "does not have this key's certificate")
		expectRefusal(t, node.Options{URL: r.URL(), Name: "r1c1"}, "needs a key")
		expectRefusal(t, node.Options{URL: r.URL(), Name: "pc $2", Key: own}, "is the key of r1c1")
		for _, name := range w.Nodes() {
			host(t, node.Options{URL: r.URL(), Key: master.KeyOf(keys, name), NoGPU: true})
		}
		r.await(master.InStep, r.step)
		if all := testkit.Must(master.AskStatus(t.Context(), &master.StatusOptions{URL: r.URL(), Key: own})); len(all) != 2 || all[1].Node != "pc $2" || all[1].State != master.InStep {
			t.Errorf("the status is %+v", all)
		}
		expectConfined(t, r.URL(), own)
	}
	t.Run("embedded", func(t *testing.T) { try(t, start(t, swinging(0), w, master.Options{Keys: keys})) })
	t.Run("separate", func(t *testing.T) {
		address := testkit.FreeAddress(t)
		stop := separateServer(t, address, keys, "-c", "nats.conf")
		r := start(t, swinging(0), w, master.Options{URL: address, Keys: keys})
		try(t, r)
		stop()
		r.await(master.Lost, r.step)
		separateServer(t, address, keys, "-c", "nats.conf")
		r.await(master.InStep, r.step)
	})
}

func expectConfined(t *testing.T, url, key string) {
	server, subjects, err := link.Find(url, key, "", "")
	testkit.OK(t, err)
	denials, other := make(chan error, 8), link.Token("pc $2")
	conn := testkit.Must(server.Connect(t.Context(), subjects.Inbox("r1c1"), nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { denials <- err })))
	defer conn.Close()
	forbidden := []string{subjects.Down(other), subjects.Down("r1c1"), subjects.Beacon(), subjects.Up(other), subjects.Inbox(other) + ".x"}
	for _, subject := range forbidden {
		testkit.OK(t, conn.Publish(subject, nil))
	}
	testkit.Must(conn.SubscribeSync(subjects.Up(other)))
	for range len(forbidden) + 1 {
		if err := testkit.Receive(t, "the server to refuse a node another's subject", denials); !errors.Is(err, nats.ErrPermissionViolation) {
			t.Error(err)
		}
	}
}

// narrow returns an address that leads to another, from which it carries some bytes a second.
func narrow(t *testing.T, to string, rate int) string {
	listener := testkit.Must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { testkit.OK(t, listener.Close()) })
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			far, err := net.Dial("tcp", to)
			if err != nil {
				_ = near.Close()
				continue
			}
			go func() { _, _ = io.Copy(far, near); _ = far.Close() }()
			go func() { _, _ = io.Copy(near, io.TeeReader(far, sleeper(rate))); _ = near.Close() }()
		}
	}()
	return listener.Addr().String()
}

// sleeper takes this many bytes a second.
type sleeper int

func (s sleeper) Write(data []byte) (int, error) {
	time.Sleep(time.Duration(len(data)) * time.Second / time.Duration(s))
	return len(data), nil
}

func TestTheMasterSaysWhenTheLinkLimitsTheFrameRate(t *testing.T) {
	t.Parallel()
	w, keys := testkit.Must(wall.Grid(1, 1, 60, 40)), t.TempDir()
	testkit.OK(t, master.MakeKeys(keys, w))
	r := start(t, swinging(4000), w, master.Options{Listen: ":0", Keys: keys, Patient: true})
	host(t, node.Options{Key: master.KeyOf(keys, "r1c1"), URL: narrow(t, strings.TrimPrefix(r.URL(), "nats://"), 500<<10), NoGPU: true})
	testkit.Eventually(t, "the warning", func() error {
		if r.step(); !strings.Contains(r.log.String(), "the link limits the wall to ") {
			return errors.New(r.log.String())
		}
		return nil
	})
}

func TestFramesAreCompressedOnlyOffTheLoopback(t *testing.T) {
	w, keys := testkit.Must(wall.Grid(1, 1, 60, 40)), t.TempDir()
	testkit.OK(t, master.MakeKeys(keys, w))
	received := func(listen string) int64 {
		scene := frontend.NewScene()
		for i := range 5000 {
			scene.Spawn(components.At(float64(i), 0, 0))
		}
		r := start(t, scene, w, master.Options{Listen: listen, Keys: keys, Patient: true})
		host(t, node.Options{URL: r.URL(), Key: master.KeyOf(keys, "r1c1"), NoGPU: true})
		r.step()
		return r.status("r1c1").Received
	}
	if near, far := received("127.0.0.1:0"), received(":0"); far > near/4 {
		t.Errorf("%d bytes on the loopback, and %d beyond it", near, far)
	}
}

func TestAMasterGivesWayToAnOlderOne(t *testing.T) {
	t.Parallel()
	r := start(t, swinging(0), testkit.Must(wall.Grid(1, 1, 60, 40)), master.Options{})
	conn := connect(t, r.URL())
	hear := func(age time.Duration) error {
		testkit.OK(t, conn.Send(link.SubjectsOf("").Beacon(), link.One(link.Stamp{Kind: link.BeaconKind, Epoch: 2}, link.Beacon{Age: age})))
		testkit.OK(t, conn.Flush())
		return cmp.Or(r.Engine().Step(t.Context(), step), r.Engine().Flush(t.Context()))
	}
	for range 5 {
		testkit.OK(t, hear(0))
	}
	testkit.Eventually(t, "the master to stop", func() error {
		if err := hear(time.Hour); err == nil || !strings.Contains(err.Error(), "already has a master") {
			return fmt.Errorf("got %w", err)
		}
		return nil
	})
}
