package testkit

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net"
	"strings"
	"sync"
	"testing"
	"time"
)

// longestWait bounds every wait for a condition. It is long, because the machine may be busy.
const longestWait = patience / 3

// Poll repeats a check until it passes, or returns its last error after a minute. It is for
// code that is not on a test's goroutine; the rest uses [Eventually] or [Until].
func Poll(check func() error) error {
	start := time.Now()
	for {
		err := check()
		waited := time.Since(start)
		if err == nil || waited > longestWait {
			return err
		}
		// A short wait ends promptly, and a long one costs little.
		time.Sleep(min(waited/8, 30*time.Millisecond))
	}
}

// Eventually waits until a check passes, and stops the test if it never does.
func Eventually(t testing.TB, what string, check func() error) {
	t.Helper()
	if err := Poll(check); err != nil {
		t.Fatalf("waiting for %s: %v", what, err)
	}
}

// Until is [Eventually] for a check that has no reason to give.
func Until(t testing.TB, what string, done func() bool) {
	t.Helper()
	Eventually(t, what, func() error {
		if !done() {
			return context.DeadlineExceeded
		}
		return nil
	})
}

// Receive returns a channel's next value, and stops the test if none comes.
func Receive[T any](t testing.TB, what string, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(longestWait):
		t.Fatalf("waiting for %s: %v", what, context.DeadlineExceeded)
	}
	return value
}

// Context is for a call that runs until the test stops it, such as an engine's Run. If the
// test has not done so in time, the context ends and the test fails.
func Context(t testing.TB) (ctx context.Context, stop func()) {
	ctx, stop = context.WithTimeout(t.Context(), patience)
	t.Cleanup(func() {
		if stop(); errors.Is(ctx.Err(), context.DeadlineExceeded) {
			t.Errorf("it was still running after %v", patience)
		}
	})
	return ctx, stop
}

// FreeAddress returns a HOST:PORT on the loopback at which nothing was listening just now.
func FreeAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close() //nolint:errcheck // it took no connection
	return listener.Addr().String()
}

// Log keeps what is logged, from any goroutine.
type Log struct {
	mu   sync.Mutex
	text bytes.Buffer
}

// Logger returns one that writes to the log.
func (l *Log) Logger() *slog.Logger { return slog.New(slog.NewTextHandler(l, nil)) }

func (l *Log) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(line)
}

func (l *Log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

// Expect waits until the log has a phrase.
func (l *Log) Expect(t testing.TB, phrase string) {
	t.Helper()
	Eventually(t, "the log to say "+phrase, func() error {
		if text := l.String(); !strings.Contains(text, phrase) {
			return errors.New("it has only: " + text)
		}
		return nil
	})
}
