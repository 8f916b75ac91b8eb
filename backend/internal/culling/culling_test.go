package culling_test

import (
	"image"
	"slices"
	"testing"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/backend/internal/backendtest"
	"github.com/diorama3d/diorama/backend/internal/culling"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/frontend"
	"github.com/diorama3d/diorama/internal/spatial"
)

func TestAQueryFindsWhatIsInViewInRangeAndInItsVolumes(t *testing.T) {
	scene, box := frontend.NewScene(), components.Drawable{Mesh: asset.Box(1, 1, 1)}
	near, far := scene.Spawn(box, components.At(0, 0, -10)), scene.Spawn(box, components.At(0, 0, -100))
	beside, behind := scene.Spawn(box, components.At(6.5, 0, -10)), scene.Spawn(box, components.At(0, 0, 10))
	detailed := scene.SpawnChild(scene.Spawn(components.LOD{To: 15}, components.At(0, 0, -20)), box)
	scene.Spawn(box, components.At(0, 0, -10), components.Hidden{})
	m := backendtest.NewMirror(t, scene)
	m.Sync()

	c, closer, short := backendtest.Camera(0, 0, 0), backendtest.Camera(0, 0, -10), backendtest.Camera(0, 0, 0)
	short.Far = 50
	for name, test := range map[string]struct {
		query  culling.Query
		margin float32
		want   []ecs.Entity
	}{
		"plain":         {culling.Query{Camera: c, Viewer: c}, 0, []ecs.Entity{near, far}},
		"with a margin": {culling.Query{Camera: c, Viewer: c}, 20, []ecs.Entity{near, far, beside}},
		"unculled":      {culling.Query{Camera: c, Viewer: c, Unculled: true}, 0, []ecs.Entity{near, far, beside, behind}},
		"viewer closer": {culling.Query{Camera: c, Viewer: closer}, 0, []ecs.Entity{near, far, detailed}},
		"a volume":      {culling.Query{Camera: c, Viewer: c, Volumes: []spatial.Frustum{short.Frustum()}}, 0, []ecs.Entity{near}},
		"no volumes":    {culling.Query{Camera: c, Viewer: c, Volumes: []spatial.Frustum{}}, 0, nil},
	} {
		var v culling.Visible
		v.Aim(&test.query, image.Rect(0, 0, 100, 100), test.margin)
		v.Find(m.Tree)
		var got []ecs.Entity
		for o := range v.Objects(m.Tree) {
			got = append(got, m.Tree.Entity(o.Entity))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: found %v, want %v", name, got, test.want)
		}
	}
}
