// Gives a fragment's depth, normal and record, as the planes of package arbiter hold them.

// What is sensed never has its sides drawn apart, which has this location otherwise.
{{define "varyings"}}{{if .Sensed}}@location(6) @interpolate(flat) engine_slot: u32,{{end}}{{end}}

{{define "outputs"}}{{if .Sensed}}out.engine_slot = in.slot + 1u;{{end}}{{end}}

{{define "vertex"}}{{if .Sensed}}
struct EngineSensed {
    {{if .Stage}}
    // A target with one image gets only the slot.
    {{$alone := eq (or .Outputs .Target.Outputs) 1}}
    @location({{if $alone}}2{{else}}0{{end}}) depth: f32,
    @location(1) normal: vec4f,
    @location({{if $alone}}0{{else}}2{{end}}) slot: vec4f,
    {{with .Borrowed}}{{if .Depth}}@builtin(frag_depth) moved: f32,{{end}}{{end}}
    {{else}}
    @location(0) color: vec4f,
    @location(1) depth: f32,
    @location(2) normal: vec4f,
    @location(3) slot: vec4f,
    {{end}}
}

{{if .Defines.vertex_main}}
// The user's vertex stage is made to start with one of these, and to end with the other.
var<private> engine_own_slot: u32;

fn engine_note_slot(slot: u32) {
    engine_own_slot = slot + 1u;
}

fn engine_with_slot(given: Fragment) -> Fragment {
    var out = given;
    out.engine_slot = engine_own_slot;
    return out;
}
{{end}}

// The normal of the side that is seen, with any length. Lines and points may have none.
fn engine_sensed_normal(in: Fragment, front: bool) -> vec3f {
    {{if and .Defines.vertex_main (not (or .Lines .Points))}}
    // That stage may have filled in nothing but the pixel.
    let placed = from_eye_at((in.clip.xy - view.viewport.xy) / view.viewport.zw, in.clip.z);
    let at = select(placed, in.from_eye, any(in.from_eye != vec3f()));
    let flat = cross(engine_unit(dpdy(at)), engine_unit(dpdx(at)));
    return select(flat, select(-in.normal, in.normal, front), any(in.normal != vec3f()));
    {{else if .Normals}}
    return select(-in.normal, in.normal, front);
    {{else if or .Lines .Points}}
    return vec3f();
    {{else}}
    return cross(engine_unit(dpdy(in.from_eye)), engine_unit(dpdx(in.from_eye)));
    {{end}}
}

fn engine_sensed(in: Fragment, normal: vec3f) -> EngineSensed {
    let right = engine_unit(view.eye_from_clip[0].xyz);
    let up = engine_unit(view.eye_from_clip[1].xyz);
    let back = cross(right, up);
    let local = normal * mat3x3f(right, up, back);
    let size = abs(local.x) + abs(local.y) + abs(local.z);
    // The octahedron's far half folds out to the square's corners.
    let near = local.xy / max(size, 1e-37);
    let folded = select(near, (1.0 - abs(near.yx)) * select(vec2f(-1.0), vec2f(1.0), near >= vec2f()), local.z < 0.0);
    let steps = vec2u(folded * 32767.0 + 32768.5);

    var out: EngineSensed;
    // The position is finer than an orthographic view's depth, but a user's vertex stage need not keep it true.
    out.depth = {{if .Defines.vertex_main}}engine_ahead(in.clip.z){{else}}-dot(in.from_eye, back){{end}};
    // Zero is kept for where nothing is.
    out.depth = select(out.depth, 1e-30, out.depth == 0.0);
    out.normal = unpack4x8unorm(select(0u, steps.x | (steps.y << 16u), size > 0.0));
    out.slot = unpack4x8unorm(in.engine_slot);
    return out;
}
{{end}}{{end}}

// A user's surface has the last word on the normal.
{{define "surface"}}{{if .Sensed}}
    var seen_normal = engine_sensed_normal(in, engine_side > 0.0);
    {{.Hook "own normal"}}
{{end}}{{end}}

{{define "own normal"}}{{if and .Defines.surface (not (or (and .Writes .Stage) .Lines .Points))}}
    seen_normal = select(seen_normal, s.normal, dot(s.normal, s.normal) > 0.0);
{{end}}{{end}}

// Ends the engine's own fragment stage, in a view that fills the planes as it shades.
{{define "sensed result"}}
    var out = engine_sensed(in, seen_normal);
    out.color = vec4f(light, engine_cover) * alpha;
    return out;
{{end}}

// The fragment stage of a view that is drawn again.
{{define "sense"}}
{{$own := .Borrowed}}
{{with $own}}{{.Source}}{{end}}

@fragment
fn engine_stage(in: Fragment, @builtin(front_facing) front: bool) -> EngineSensed {
    var alpha = 1.0;
    {{if and .Standard .TwoSided}}engine_side = select(-1.0, 1.0, front);{{end}}
    {{if .Defines.fragment_main}}
    var seen_normal = engine_sensed_normal(in, front);
    {{if and .Defines.surface (not .Writes)}}let s = surface(in);{{.Hook "own normal"}}{{end}}
    {{else}}
    var s = {{if and .Defines.surface (not .Writes)}}surface{{else}}standard_surface{{end}}(in);
    {{.Hook "surface"}}
    {{if .Mask}}
    if s.alpha < material.alpha_cutoff {
        discard;
    }
    {{end}}
    alpha = s.alpha;
    var light = vec3f();
    {{.Hook "finish"}}
    {{end}}

    var out = engine_sensed(in, seen_normal);
    {{with $own}}
    {{if or .Alpha .Depth}}let own = {{end}}{{.Call}};
    {{with .Alpha}}alpha = {{.}};{{end}}
    {{with .Depth}}
    out.moved = {{.}};
    out.depth = engine_ahead(out.moved);
    {{end}}
    {{end}}
    {{if and .Blend .Over}}
    if alpha < {{faintest}} {
        discard;
    }
    {{end}}
    return out;
}
{{end}}

// For a shader that failed, which the picture shows in magenta.
{{define "sensed stand-in"}}
@fragment
fn fragment_main(in: Fragment) -> EngineSensed {
    var out = engine_sensed(in, engine_sensed_normal(in, true));
    {{if not .Stage}}out.color = vec4f(1.0, 0.0, 1.0, 1.0);{{end}}
    return out;
}
{{end}}
