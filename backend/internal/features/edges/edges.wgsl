{{define "view"}}
    edge_color: vec4f,
    edge_thickness: f32,
{{end}}

{{define "attributes"}}{{if .Options.Edges}}@location(3) faces: vec4f,{{end}}{{end}}

{{define "vertex"}}{{if .Options.Edges}}
// How much nearer a face comes for each step aside, if it can be seen.
fn engine_face_slope(folded: vec2f, turn: mat3x3f, to_eye: vec3f) -> f32 {
    // A face that is steeper than this would pull its edges through whatever is in front.
    const STEEPEST = 8.0;
    let z = 1.0 - abs(folded.x) - abs(folded.y);
    let turned = vec3f(folded - sign(folded) * max(-z, 0.0), z) * turn;
    let cosine = dot(engine_unit(turned / max(max(abs(turned.x), abs(turned.y)), max(abs(turned.z), 1e-37))), to_eye) * ENGINE_HANDEDNESS;
    let slope = sqrt(saturate(1.0 - cosine * cosine)) / max(abs(cosine), 1.0 / STEEPEST);
    return {{if .TwoSided}}slope{{else}}select(0.0, slope, cosine > -0.05){{end}};
}
{{end}}{{end}}

// A line has one depth across its width, so it is drawn as near as its faces come within that. It stays at the same pixels.
{{define "outputs"}}{{if .Options.Edges}}
    let turn = mat3x3f(cross(y.xyz, z.xyz), cross(z.xyz, x.xyz), cross(x.xyz, y.xyz));
    let back = view.back - from_eye * view.perspective;
    let slope = max(engine_face_slope(in.faces.xy, turn, engine_unit(back)), engine_face_slope(in.faces.zw, turn, engine_unit(back)));
    let nearer = (1.0 + slope * (view.edge_thickness / 2.0 + 1.0)) * engine_pixel_size(1.0);
    out.clip = view.clip_from_eye * vec4f(from_eye + back * select(nearer, min(nearer, 0.5), view.perspective > 0.0), 1.0);
{{end}}{{end}}

// The fragment stage of edges that have a colour of their own.
{{define "edges"}}
@fragment
fn engine_stage(in: Fragment) -> @location(0) vec4f {
    {{if and .Mask .Scale .Standard}}
    // What a colour scale hides has no edges.
    if standard_surface(in).alpha < material.alpha_cutoff {
        discard;
    }
    {{end}}
    var light = view.edge_color.rgb;
    {{.Hook "finish"}}
    return vec4f(light, 1.0) * saturate(view.edge_color.a);
}
{{end}}
