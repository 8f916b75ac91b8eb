//go:build unix

package main

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/go-gl/mathgl/mgl32"
)

// grid is rolling hills with this many squares a side, each of two triangles.
type grid int

func (g grid) vertices() int  { return int((g + 1) * (g + 1)) }
func (g grid) triangles() int { return int(2 * g * g) }

func (g grid) position(vertex int) mgl32.Vec3 {
	x, z := float64(vertex%int(g+1))/float64(g)*10, float64(vertex/int(g+1))/float64(g)*10
	return mgl32.Vec3{float32(x), float32(math.Sin(x) * math.Cos(z)), float32(z)}
}

func (g grid) normal(vertex int) mgl32.Vec3 {
	p := g.position(vertex)
	sinX, cosX := math.Sincos(float64(p[0]))
	sinZ, cosZ := math.Sincos(float64(p[2]))
	return mgl32.Vec3{float32(-cosX * cosZ), 1, float32(sinX * sinZ)}.Normalize()
}

func (g grid) triangle(i int) [3]int {
	row := int(g + 1)
	first := i/2/int(g)*row + i/2%int(g)
	if i%2 == 0 {
		return [3]int{first, first + row, first + 1}
	}
	return [3]int{first + 1, first + row, first + row + 1}
}

type sample struct {
	name  string
	write func(writer)
}

func (g grid) samples() []sample {
	return []sample{
		{"plain.obj", g.plainOBJ}, {"normals-uvs.obj", g.fullOBJ},
		{"binary.ply", g.binaryPLY}, {"text.ply", g.textPLY},
		{"binary.stl", g.binarySTL}, {"text.stl", g.textSTL},
	}
}

func (s sample) save(path string) (size int64, err error) {
	file, err := os.Create(path)
	if err != nil {
		return 0, err
	}
	w := writer{bufio.NewWriter(file)}
	s.write(w)
	err = w.Flush()
	size, seekErr := file.Seek(0, io.SeekCurrent)
	return size, errors.Join(err, seekErr, file.Sync(), file.Close())
}

// writer leaves errors for Flush to report.
type writer struct{ *bufio.Writer }

func (w writer) printf(format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }
func (w writer) vector(prefix string, v mgl32.Vec3) {
	w.printf("%s%f %f %f\n", prefix, v[0], v[1], v[2])
}
func pack[T any](w writer, values ...T) { _ = binary.Write(w, binary.LittleEndian, values) }

func (g grid) plainOBJ(w writer) {
	for i := range g.vertices() {
		w.vector("v ", g.position(i))
	}
	for i := range g.triangles() {
		t := g.triangle(i)
		w.printf("f %d %d %d\n", t[0]+1, t[1]+1, t[2]+1)
	}
}

func (g grid) fullOBJ(w writer) {
	for i := range g.vertices() {
		p := g.position(i)
		w.vector("v ", p)
		w.vector("vn ", g.normal(i))
		w.printf("vt %f %f\n", p[0]/10, p[2]/10)
	}
	for i := range g.triangles() {
		t := g.triangle(i)
		w.printf("f %[1]d/%[1]d/%[1]d %[2]d/%[2]d/%[2]d %[3]d/%[3]d/%[3]d\n", t[0]+1, t[1]+1, t[2]+1)
	}
}

func (g grid) headerPLY(w writer, format string) {
	w.printf("ply\nformat %s 1.0\nelement vertex %d\nproperty float x\nproperty float y\nproperty float z\n", format, g.vertices())
	w.printf("element face %d\nproperty list uchar int vertex_indices\nend_header\n", g.triangles())
}

func (g grid) binaryPLY(w writer) {
	g.headerPLY(w, "binary_little_endian")
	for i := range g.vertices() {
		p := g.position(i)
		pack(w, p[:]...)
	}
	for i := range g.triangles() {
		t := g.triangle(i)
		pack(w, uint8(3))
		pack(w, int32(t[0]), int32(t[1]), int32(t[2]))
	}
}

func (g grid) textPLY(w writer) {
	g.headerPLY(w, "ascii")
	for i := range g.vertices() {
		w.vector("", g.position(i))
	}
	for i := range g.triangles() {
		t := g.triangle(i)
		w.printf("3 %d %d %d\n", t[0], t[1], t[2])
	}
}

func (g grid) binarySTL(w writer) {
	w.printf("%80s", "hills")
	pack(w, uint32(g.triangles()))
	for i := range g.triangles() {
		t := g.triangle(i)
		for _, v := range []mgl32.Vec3{g.normal(t[0]), g.position(t[0]), g.position(t[1]), g.position(t[2])} {
			pack(w, v[:]...)
		}
		pack(w, uint16(0))
	}
}

func (g grid) textSTL(w writer) {
	w.printf("solid hills\n")
	for i := range g.triangles() {
		t := g.triangle(i)
		w.vector("facet normal ", g.normal(t[0]))
		w.printf(" outer loop\n")
		for _, vertex := range t {
			w.vector("  vertex ", g.position(vertex))
		}
		w.printf(" endloop\nendfacet\n")
	}
	w.printf("endsolid hills\n")
}
