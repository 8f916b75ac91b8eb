package gltf_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/model"
)

func seeds() []*file {
	return []*file{
		textured(`{"bufferView":2}`).view(0, dot(red())).list("textures", `{"source":0,"sampler":0}`).list("samplers", `{"wrapS":33071}`),
		indexed(`"componentType":5121`, []byte{0, 1, 2}).primitives(`{"attributes":{"POSITION":0,"NORMAL":0},"indices":1,"mode":5}`),
		sparse(`"bufferView":1,`, 1, 3),
		skinned([]uint16{0, 1, 2, 3, 4, 5, 6, 7}, 1, 2, 3, 4, 5, 6, 7, 8).floats(16, make([]float32, 144)...).
			list("skins", `{"joints":[1,2,3,4,5,6,7,8,9],"inverseBindMatrices":5}`).list("scenes", `{"nodes":[0,1]}`),
		morphing().animated("weights", "CUBICSPLINE", 1, make([]float32, 12)...).animated("rotation", "LINEAR", 4, 0, 0, 0, 1, 1, 0, 0, 0),
		mirrored().list("materials", `{"normalTexture":{"index":0,"extensions":{"KHR_texture_transform":{"scale":[2,3],"texCoord":0}}}}`),
		varied(redAndBumpy), mirrored().list("materials", extended(strings.ReplaceAll(everyMap, "%s", `{"index":0}`))),
		withDraco(dracoTriangle(dracoCorners(1))).primitives(dracoPrimitive(1, `,"NORMAL":0`, `,"NORMAL":11`, `,"mode":4,"targets":[{"POSITION":0}]`)),
		instanced(`"TRANSLATION":0,"ROTATION":1`), compressed(""), lit(`{"type":"spot","spot":{"outerConeAngle":1}}`),
		filmed(`{"type":"perspective","perspective":{"yfov":1,"znear":1}}`),
		nodes(`{"mesh":0,"extras":{"diorama":{"version":1,"bare":true,"stand":{"survey":{"mapUnit":2,"origin":[1,2,3]}}}}}`).
			set("asset", `{"version":"2.0","copyright":"a","extras":{"diorama":{"version":1,"notices":[{"extras":1}]}}}`),
		nodes(`{"children":[1],"rotation":[0,1,0,0]}`, `{"mesh":0,"matrix":[-1,0,0,0,0,2,0,0,0,0,0,0,1,2,3,1]}`).list("scenes", `{"nodes":[0]}`),
	}
}

// exercise wants an error that names the file, or a model that can be measured and played.
func exercise(t *testing.T, data []byte) {
	m, err := loadBytes(data)
	if err != nil {
		testkit.ExpectError(t, err, "gltf: test.glb: ")
		return
	}
	scene := frontend.NewScene()
	root := scene.Instantiate(m)
	for _, name := range m.Variants {
		if err := scene.SetVariant(root, name); err != nil {
			t.Error(err)
		}
	}
	for _, clip := range append(m.Clips, &model.Clip{}) {
		if s := m.Pose(clip, clip.Duration()/2).Summarize(); s.Bounds.Empty() != (s.Triangles+s.Lines+s.Points == 0) {
			t.Errorf("summary %+v contradicts itself", s)
		}
		scene.PlayWith(frontend.PlayOptions{Loop: true, Fade: 1}, root, clip)
		scene.Update(time.Second / 2)
	}
}

func FuzzLoad(f *testing.F) {
	for _, seed := range seeds() {
		f.Add(seed.glb())
		f.Add(seed.embedded())
	}
	f.Fuzz(exercise)
}

// Random bytes seldom leave the JSON whole, so this changes each of its numbers in turn.
func TestNoNumberCanBreakTheLoader(t *testing.T) {
	for _, seed := range seeds() {
		text := seed.text("")
		for _, at := range regexp.MustCompile(`[:,\[]([0-9.e-]+)`).FindAllSubmatchIndex(text, -1) {
			for _, number := range []string{"0", "1", "2", "5", "5121", "4e9", "-3e38"} {
				changed := slices.Concat(text[:at[2]], []byte(number), text[at[3]:])
				exercise(t, glb(chunk("JSON", pad(changed, ' ')), chunk("BIN\x00", seed.bin)))
			}
		}
	}
}
