package testkit

import (
	"errors"
	"strings"
	"testing"
)

// OK stops the test if any of the errors is not nil.
func OK(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// Must returns the value, or panics with the error. Unlike [OK], it works on any goroutine.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// ExpectError checks that there is an error, and that it has each of the phrases.
func ExpectError(t testing.TB, err error, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("got the error %v, want one with %q", err, phrase)
		}
	}
}
