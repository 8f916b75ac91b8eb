package stream

import (
	"math"
	"testing"
)

func TestEverySpellingOfNaNIsANumberInAMesh(t *testing.T) {
	for _, word := range []string{"nan", "-nan(ind)", "1.#QNAN", "NaNQ", "-nan0x7fc00000"} {
		s := Scan(&Block{Data: []byte(word + "\n")})
		if v, err := s.Float(); err != nil || !math.IsNaN(v) {
			t.Errorf("%s gives %v: %v", word, v, err)
		}
	}
	if _, ok := ParseFloat([]byte("Nancy")); ok {
		t.Error("a name in a table is taken for a number")
	}
}
