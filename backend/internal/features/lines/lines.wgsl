// Draws each line or point as a quad, whose ends the fragment stage rounds.

{{define "varyings"}}{{if .Quads}}@location(8) @interpolate(flat) ends: vec4f,{{end}}{{end}}

{{define "vertex"}}{{if .Quads}}
{{if .Fills}}
struct EngineMaterial {
    thickness: f32,
}

var<private> material = EngineMaterial(2.0);
{{end}}

fn engine_thickness() -> f32 {
    return {{if .Options.Edges}}view.edge_thickness{{else}}max(material.thickness, 1.0){{end}};
}

{{if .Lines}}
struct EngineFarEnd {
    @location(9) position: vec3f,
    {{if .Normals}}@location(10) normal: vec3f,{{end}}
    {{if .Options.Joined}}@location(11) strip: vec4f,{{end}}
    {{if .UV0}}@location(12) uv0: vec2f,{{end}}
    {{if .UV1}}@location(13) uv1: vec2f,{{end}}
    {{if .Colors}}@location(14) color: vec4f,{{end}}
    {{if .Scalars}}@location(14) scalar: u32,{{end}}
    {{if .Options.Skinned}}@location(15) joints: vec4u,{{end}}
}

// Moves an end that is before the near plane along the line, up to that plane.
fn engine_in_front(end: Fragment, other: Fragment) -> Fragment {
    let before = end.clip.z - end.clip.w;
    let share = select(0.0, before / max(before + other.clip.w - other.clip.z, before), before > 0.0);
    var moved = end;
    moved.clip = mix(end.clip, other.clip, share);
    moved.color = mix(end.color, other.color, share);
    {{if and .Scalars (not .Scale.Categorical)}}moved.engine_place = mix(end.engine_place, other.engine_place, share);{{end}}
    {{if .FromEye}}moved.from_eye = mix(end.from_eye, other.from_eye, share);{{end}}
    {{if .Options.Joined}}moved.along = mix(end.along, other.along, share);{{end}}
    return moved;
}

{{if .Options.Joined}}{{.Hook "strip ends"}}{{end}}
{{end}}

fn engine_pixel(clip: vec4f) -> vec2f {
    return view.viewport.xy + view.viewport.zw * (view.crop.xy + view.crop.zw * (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5));
}

@vertex
fn vertex_main(given: Attributes{{if .Lines}}, far: EngineFarEnd{{end}}) -> Fragment {
    let corner = vec2f(vec2u((given.index >> 1u) & 1u, given.index & 1u)) * 2.0 - 1.0;
    var in = given;
    in.index = {{if .Corners}}(given.index / 4u){{else}}given.instance{{end}}{{if .Lines}} * 2u{{end}};
    var out = place_vertex(in);
    {{if .Lines}}
    {{if .Options.Joined}}
    let near = in;
    in.strip = far.strip;
    {{end}}
    let first = out;
    in.index += 1u;
    in.position = far.position;
    {{if .Normals}}in.normal = far.normal;{{end}}
    {{if .UV0}}in.uv0 = far.uv0;{{end}}
    {{if .UV1}}in.uv1 = far.uv1;{{end}}
    {{if .Colors}}in.color = far.color;{{end}}
    {{if .Scalars}}in.scalar = far.scalar;{{end}}
    {{if .Options.Skinned}}in.joints = far.joints;{{end}}
    let second = place_vertex(in);
    let other = engine_in_front(second, first);
    out = engine_in_front(first, second);
    let ends = vec4f(engine_pixel(out.clip), engine_pixel(other.clip));
    {{if .Options.Joined}}let reach = vec4f(out.along.x, other.along.x, out.clip.w, other.clip.w);{{end}}
    if corner.x > 0.0 {
        out = other;
    }
    {{if .Options.Joined}}
    out.along = reach;
    out.neighbours = vec4f(engine_neighbour(near, first, ends.xy), engine_neighbour(in, second, ends.zw));
    {{end}}
    let along = select(engine_unit(vec3f(ends.zw - ends.xy, 0.0)).xy, vec2f(1.0, 0.0), all(ends.xy == ends.zw));
    {{else}}
    let ends = engine_pixel(out.clip).xyxy;
    let along = vec2f(1.0, 0.0);
    {{end}}
    out.ends = ends;
    let pixels = (along * corner.x + vec2f(-along.y, along.x) * corner.y) * engine_thickness();
    out.clip += vec4f(pixels * vec2f(1.0, -1.0) / (view.viewport.zw * view.crop.zw) * out.clip.w, 0.0, 0.0);
    return out;
}

fn engine_beyond(pixel: vec2f, end: vec2f, other: vec2f) -> bool {
    return dot(pixel - end, other - end) <= 0.0 && 2.0 * distance(pixel, end) > engine_thickness();
}
{{end}}{{end}}

{{define "finish"}}{{if .Quads}}
    if engine_beyond(in.clip.xy, in.ends.xy, in.ends.zw) || engine_beyond(in.clip.xy, in.ends.zw, in.ends.xy) {
        discard;
    }
{{end}}{{end}}
