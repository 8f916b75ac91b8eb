//go:build unix

package cluster_test

import (
	"fmt"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/diorama3d/diorama/cluster/master"
	"github.com/diorama3d/diorama/cluster/node"
	"github.com/diorama3d/diorama/cluster/wall"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/nats-io/nats.go"
)

// bare is a frame's messages with nothing in them and nothing done with them: one of a size
// to each node, a short one back from each, and a short one to each.
func bare(b *testing.B, url string, nodes int) (frame func(size int)) {
	sender, ready, short := connect(b, url), make(chan *nats.Msg, nodes), make([]byte, 50)
	testkit.Must(sender.ChanSubscribe("bare.up", ready))
	var subjects []string
	for i := range nodes {
		conn := connect(b, url)
		subjects = append(subjects, fmt.Sprint("bare.down.", i))
		testkit.Must(conn.Subscribe(subjects[i], func(m *nats.Msg) {
			if len(m.Data) != len(short) {
				_ = conn.Publish("bare.up", short)
			}
		}))
		testkit.OK(b, conn.Flush())
	}
	testkit.OK(b, sender.Flush())
	payload := make([]byte, 1<<20)
	return func(size int) {
		for _, subject := range subjects {
			testkit.OK(b, sender.Publish(subject, payload[:size]))
		}
		for range nodes {
			<-ready
		}
		for _, subject := range subjects {
			testkit.OK(b, sender.Publish(subject, short))
		}
	}
}

func median(times []time.Duration) float64 {
	return float64(slices.Sorted(slices.Values(times))[len(times)/2]) / float64(time.Millisecond)
}

// BenchmarkSync times a frame of 1,000 moving entities, from its update to its swap, on nodes
// that decode and apply it and draw nothing. Each is followed by bare messages of its size.
func BenchmarkSync(b *testing.B) {
	for _, nodes := range []int{4, 16, 64} {
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			// Another wall lends its server, so that both senders reach it over TCP.
			lender := testkit.Must(wall.Grid(1, 1, 9, 9))
			lender.Name = "lender"
			url := start(b, frontend.NewScene(), lender, master.Options{}).URL()
			r := start(b, swinging(999), testkit.Must(wall.Grid(nodes, 1, 100*nodes, 100)), master.Options{URL: url, Patient: true})
			r.hostAll(node.Options{NoGPU: true})
			bareFrame := bare(b, r.URL(), nodes)
			r.step()
			var ours, theirs []time.Duration
			size := 0
			for b.Loop() {
				before, began := r.status("r1c1").Received, time.Now()
				r.step()
				ours, size = append(ours, time.Since(began)), int(r.status("r1c1").Received-before)
				began = time.Now()
				bareFrame(size)
				theirs = append(theirs, time.Since(began))
			}
			b.ReportMetric(median(ours), "ms/frame")
			b.ReportMetric(median(theirs), "ms/bare")
			b.ReportMetric(median(ours)/median(theirs), "x-bare")
			b.ReportMetric(float64(size), "bytes/node")
		})
	}
}

// BenchmarkRecovery times the longest that a fault of one of four processes holds up a
// frame, and how soon after its return that node is in step.
func BenchmarkRecovery(b *testing.B) {
	for _, fault := range []string{"frozen", "killed"} {
		b.Run(fault, func(b *testing.B) {
			w := testkit.Must(wall.Grid(2, 2, 160, 90))
			w.Deadline = 0
			r := start(b, swinging(999), w, master.Options{})
			for _, name := range w.Nodes()[1:] {
				r.spawn(name)
			}
			victim := r.spawn("r1c1")
			var stalls, returns []time.Duration
			for b.Loop() {
				r.await(master.InStep, r.step)
				pictureOf(b, r.Engine())
				testkit.OK(b, victim.Signal(map[string]syscall.Signal{"frozen": syscall.SIGSTOP, "killed": syscall.SIGKILL}[fault]))
				var stall time.Duration
				r.await(master.Lost, func() { began := time.Now(); r.step(); stall = max(stall, time.Since(began)) }, "r1c1")
				began := time.Now()
				if fault == "frozen" {
					testkit.OK(b, victim.Signal(syscall.SIGCONT))
				} else {
					victim = r.spawn("r1c1")
				}
				r.await(master.InStep, r.step)
				stalls, returns = append(stalls, stall), append(returns, time.Since(began))
			}
			b.ReportMetric(median(stalls), "ms/stall")
			b.ReportMetric(median(returns), "ms/return")
		})
	}
}
