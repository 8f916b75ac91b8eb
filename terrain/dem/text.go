package dem

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// endOfFileMark ends a text from DOS.
const endOfFileMark = "\x1a"

func wordsOf(text io.Reader) *bufio.Scanner {
	words := bufio.NewScanner(text)
	words.Buffer(make([]byte, bufio.MaxScanTokenSize), 0)
	words.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		used, word, err := bufio.ScanWords(data, atEOF)
		if used == 0 && len(data) >= bufio.MaxScanTokenSize {
			err = fmt.Errorf("this is not text: it has a word longer than %d bytes", bufio.MaxScanTokenSize-1)
		}
		return used, word, err
	})
	return words
}

// parseNumber takes a decimal comma too, which ArcGIS writes in some locales.
func parseNumber(word string) (float64, bool) {
	v, err := strconv.ParseFloat(strings.Replace(word, ",", ".", 1), 64)
	return v, err == nil
}
