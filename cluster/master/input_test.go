package master

import (
	"strings"
	"testing"

	"github.com/diorama3d/diorama/cluster/internal/link"
	"github.com/diorama3d/diorama/frontend"
)

func TestTheTypingThatWaitsForABusySceneIsBounded(t *testing.T) {
	m, p := &Master{}, &peer{session: session{held: map[frontend.Key]bool{}}}
	text := strings.Repeat("a", 100_000)
	for number := range uint64(100) {
		m.pulse(p, number+1, &link.Pulse{Events: []frontend.Event{{Kind: frontend.Type, Text: text}, {Kind: frontend.Press, Key: frontend.KeyA, Text: text}}})
	}
	waiting := 0
	for _, e := range m.input {
		waiting += len(e.Text)
	}
	if waiting != 1_000_000 {
		t.Errorf("%d bytes wait", waiting)
	}
}

func TestACopyIsForNoNodeWhenTwoMayHaveAsked(t *testing.T) {
	var p presser
	a, b := &peer{name: "a"}, &peer{name: "b"}
	for i, update := range []struct {
		presses []*peer
		want    *peer
	}{{nil, nil}, {[]*peer{a, a}, a}, {nil, a}, {[]*peer{b}, b}, {[]*peer{a, b, b}, nil}, {[]*peer{a}, a}} {
		for _, node := range update.presses {
			p.note(node)
		}
		if p.endUpdate(); p.node != update.want {
			t.Errorf("after update %d it is for %v", i, p.node)
		}
	}
}
