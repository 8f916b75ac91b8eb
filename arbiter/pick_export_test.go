package arbiter

// WithoutLoaders returns the meshes with the zero Loader, so that tests can compare them with literals.
func WithoutLoaders(meshes []Mesh) (plain []Mesh) {
	for _, m := range meshes {
		m.loader = Loader{}
		plain = append(plain, m)
	}
	return plain
}
