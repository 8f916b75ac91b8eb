// Package memo remembers what has been made.
package memo

// Map holds the one value made for each key. The zero value is empty.
type Map[K comparable, V any] map[K]V

// Get returns a key's value, which build makes if there is none yet. A failure is not remembered.
func (m *Map[K, V]) Get(key K, build func() (V, error)) (V, error) {
	if value, ok := (*m)[key]; ok {
		return value, nil
	}
	value, err := build()
	if err == nil {
		if *m == nil {
			*m = Map[K, V]{}
		}
		(*m)[key] = value
	}
	return value, err
}
