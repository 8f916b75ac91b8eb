// What every shader can use. Like the other files here, this is a Go template.

struct EngineViewer {
    from_eye: vec3f,
    perspective: f32,
    up: vec3f,
    back: vec3f,
}

// Types and functions that any stage can use.
{{.Hook "types"}}

struct View {
    clip_from_eye: mat4x4f,
    eye_from_clip: mat4x4f,
    viewport: vec4f,
    crop: vec4f,
    eye_high: vec3f,
    perspective: f32,
    eye_low: vec3f,
    time: f32,
    back: vec3f,
    seconds: f32,
    viewer: EngineViewer,
    // Fields of each feature that has a uniform.
    {{range .Blocks "view"}}@align(16) {{.}}{{end}}
}

@group(0) @binding(0) var<uniform> view: View;

// Where a table keeps a vector.
fn engine_cell(index: u32) -> vec2u {
    return vec2u(index % {{.TableWidth}}u, index / {{.TableWidth}}u);
}

// Unlike normalize, this takes a zero vector.
fn engine_unit(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-37));
}

fn engine_linear(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
}

fn from_eye_at(uv: vec2f, depth: f32) -> vec3f {
    let drawn = (uv - view.crop.xy) / view.crop.zw;
    let point = view.eye_from_clip * vec4f(drawn.x * 2.0 - 1.0, 1.0 - drawn.y * 2.0, depth, 1.0);
    return point.xyz / point.w;
}

// How far ahead of the camera a depth is.
fn engine_ahead(depth: f32) -> f32 {
    let point = view.eye_from_clip[2] * depth + view.eye_from_clip[3];
    return select(-dot(point.xyz, view.back), 1.0 / point.w, view.perspective > 0.0);
}

// The height of a pixel, that far ahead.
fn engine_pixel_size(ahead: f32) -> f32 {
    return 2.0 * length(view.eye_from_clip[1].xyz) / (view.viewport.w * view.crop.w) * mix(1.0, ahead, view.perspective);
}

// The first and the last pixel of the viewport that this frame draws.
fn engine_drawn_pixels() -> vec4i {
    let first = view.viewport.xy + view.viewport.zw * view.crop.xy;
    return vec4i(floor(vec4f(first, first + view.viewport.zw * view.crop.zw - 1.0) + 0.25));
}

fn direction_at(uv: vec2f) -> vec3f {
    return engine_unit(from_eye_at(uv, 1.0) * view.perspective - view.back);
}
