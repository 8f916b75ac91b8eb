package backend

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/ecs"
	"github.com/diorama3d/diorama/internal/affine"
	"github.com/diorama3d/diorama/internal/plan"
)

// Explain says what each view of the last frame did with an entity. Unlike Build,
// it follows one entity through every stage, so frames keep no record for it.
func (b *Backend) Explain(e ecs.Entity) []arbiter.Verdict {
	var verdicts []arbiter.Verdict
	for i, v := range b.views {
		verdict := arbiter.Verdict{View: v.step.Path, Reason: "it is newer than the last frame"}
		if int(e.Index()) < len(b.tree.rows) {
			verdict.Reason = b.whyNot(v, e)
		}
		// The shadow maps of a step count as one view.
		if verdict.Drawn = verdict.Reason == ""; i == 0 || b.views[i-1].step != v.step {
			verdicts = append(verdicts, verdict)
		} else if verdict.Drawn {
			verdicts[len(verdicts)-1] = verdict
		}
	}
	return verdicts
}

func (b *Backend) whyNot(v *view, e ecs.Entity) string {
	if slices.ContainsFunc(v.anchored, func(d *anchoredDraw) bool { return d.View.Entity == e }) {
		return ""
	}
	if reason := b.whyNowhere(e); reason != "" {
		return reason
	}
	return b.whyNotIn(v, e.Index())
}

// whyNowhere gives the reasons that hold in every view, or "".
func (b *Backend) whyNowhere(e ecs.Entity) string {
	t, i := b.tree, e.Index()
	if t.rows[i].look == 0 || t.entity(i) != e {
		return "it had no Drawable with a mesh"
	}
	if b.assets.looks[t.rows[i].look].mesh == 0 {
		return "its Drawable has no mesh, and no extension drew it in this view"
	}
	for at := i; ; at = t.parentOf(at).entity {
		who := "it"
		if at != i {
			who = "its ancestor " + b.sparse.describe(t.entity(at))
		}
		switch {
		case t.hidden.Has(at):
			return who + " is hidden"
		case t.broken.Has(at):
			return who + " has a broken transform"
		}
		if t.rows[at].parent == 0 {
			break
		}
	}
	id := b.assets.looks[t.rows[i].look].mesh
	if m := &b.assets.meshes[id]; !m.shape.solid {
		return cmp.Or(b.assets.meshFaults[id], "its mesh is empty")
	}
	if x := t.extraOf(i); x != nil && x.fault != nil {
		return x.fault.Error()
	} else if x != nil && x.copies != nil && !t.index.Spheres[i].Present() {
		return "it has no instance or particle to draw"
	}
	var world affine.Matrix
	t.worldMatrix(i, &world)
	if x, y, z := world.Column(0), world.Column(1), world.Column(2); x.Cross(y).Len()+y.Cross(z).Len()+z.Cross(x).Len() == 0 {
		return "it or an ancestor has a zero scale"
	}
	return ""
}

// whyNotIn gives the reasons that depend on the view, or "".
func (b *Backend) whyNotIn(v *view, i uint32) string {
	t, step := b.tree, v.step
	look := t.rows[i].look
	m := b.assets.materialOf(look)
	filter := slices.IndexFunc(step.Filters, func(f plan.LayerFilter) bool { return !f.Passes(t.layersOf(i)) })
	switch {
	case b.assets.blends(look) && step.Action != plan.DrawBlended:
		return "its material blends, and this view draws what is opaque"
	case !b.assets.blends(look) && step.Action == plan.DrawBlended:
		return "its material is opaque, and this view draws what blends"
	case v.sight == nil:
		return "the view has no pixels, or no camera that works"
	case b.isShadows(step.Target) && (m.NoShadow || b.assets.meshOf(look).topology != asset.Triangles):
		return "its material or its mesh casts no shadow"
	case filter >= 0:
		return fmt.Sprintf("it is on the layers %#b, which the filter %+v drops", t.layersOf(i), step.Filters[filter])
	case m.technique(step.TechniqueKeys) < 0:
		return fmt.Sprintf("its material has no technique with the keys %q", step.TechniqueKeys)
	case !m.hasPassIn(step):
		return fmt.Sprintf("its material has no pass with the keys %q", step.PassKeys)
	case !v.passes(t, i):
		return "it is too far from the entity of a Near node"
	}
	if level := t.outOfRange(i, &v.viewer); level != 0 {
		return fmt.Sprintf("the LOD of %s is %+v, and the camera is at %.4g", b.sparse.describe(t.entity(level)), t.details.ranges[level], t.detailDistance(level, &v.viewer))
	}
	switch _, seen := slices.BinarySearch(v.sight.entities, i); {
	case seen:
		return ""
	case b.isShadows(step.Target):
		return "its shadow falls outside the lights' maps, or out of view"
	case v.eye != v.viewer || v.viewport.Empty():
		return "it is outside the crop that was last drawn"
	}
	return "it is outside the camera's view"
}

// warnIfEmpty gives the commonest reason why nothing was drawn, once, until
// something has been.
func (b *Backend) warnIfEmpty() {
	const sampled = 256
	if b.assembler.shown {
		b.saidEmpty = false
		return
	}
	if b.saidEmpty || len(b.assets.looks) == 1 || b.request.Width == 0 || b.cropped() {
		return
	}
	b.saidEmpty = true
	reasons, entities := map[string]int{}, 0
	for i := 0; i < len(b.tree.rows) && entities < sampled; i++ {
		if look := b.tree.rows[i].look; look != 0 {
			entities++
			reasons[b.mainReason(b.tree.entity(uint32(i)), b.assets.blends(look))]++
		}
	}
	if entities > 0 {
		commonest := slices.MaxFunc(slices.Sorted(maps.Keys(reasons)), func(x, y string) int { return reasons[x] - reasons[y] })
		b.out.Warnings = append(b.out.Warnings, fmt.Sprintf("no entity was drawn; for %d of the first %d, %s", reasons[commonest], entities, commonest))
	}
}

// mainReason is that of the first view that draws materials of the entity's kind.
func (b *Backend) mainReason(e ecs.Entity, blends bool) string {
	for _, v := range b.views {
		if blends == (v.step.Action == plan.DrawBlended) && !b.isShadows(v.step.Target) {
			return b.whyNot(v, e)
		}
	}
	return "the frame graph has no view for its material that is on; add Forward(), outside any NoDraw or Switch"
}
