{{define "types"}}
struct EngineGrid {
    color: vec4f,
    u: vec3f,
    v: vec3f,
    w: vec3f,
    depth: vec3f,
    slant: vec3f,
    thickness: f32,
    phases: array<vec4f, {{levels}} / 2>,
}
{{end}}

{{define "view"}}grid: EngineGrid,{{end}}

{{define "grid"}}
struct EngineRuled {
    @location(0) color: vec4f,
    {{if .Target.Depth}}@builtin(frag_depth) depth: f32,{{end}}
}

@fragment
fn fragment_main(in: Screen) -> EngineRuled {
    // Lines start to show when they are this many of their widths apart, and gain for two powers of ten.
    const CLOSEST = 4.0;
    // It fades into the horizon below an angle of this sine.
    const HAZE = 0.03;
    const TEN = 3.321928;
    let pixel = vec3f(in.clip.xy - view.viewport.xy, 1.0);
    let w = max(dot(view.grid.w, pixel), 1e-6);
    let at = vec2f(dot(view.grid.u, pixel), dot(view.grid.v, pixel)) / w;
    let per_pixel = vec2f(length(view.grid.u.xy - at.x * view.grid.w.xy), length(view.grid.v.xy - at.y * view.grid.w.xy)) / w;

    let crowded = log2(max(per_pixel.x, per_pixel.y) * CLOSEST * max(view.grid.thickness, 1.0)) / TEN;
    let finest = u32(clamp(ceil(crowded), 0.0, {{levels}}.0 - 1.0));
    let phases = view.grid.phases[finest / 2u];
    var level = f32(finest + 2u);
    let scale = exp2(-level * TEN);
    var cells = at * scale + select(phases.xy, phases.zw, finest % 2u == 1u);
    var pixels = 1.0 / (per_pixel * scale);
    var alpha = 0.0;
    {{range 3}}
    {
        let off = abs(cells - round(cells)) * pixels;
        let strength = saturate((level - crowded) / 2.0);
        alpha = max(alpha, clamp(view.grid.thickness / 2.0 + 0.5 - min(off.x, off.y), 0.0, min(view.grid.thickness, 1.0)) * strength * sqrt(strength));
        cells *= 10.0;
        pixels /= 10.0;
        level -= 1.0;
    }
    {{end}}
    alpha *= saturate(view.grid.color.a) * smoothstep(0.0, HAZE, dot(view.grid.slant, pixel));

    let depth = saturate(dot(view.grid.depth, pixel));
    let light = fogged(view.grid.color.rgb, from_eye_at(in.uv, max(depth, 1e-12)));
    return EngineRuled(vec4f(light, 1.0) * alpha{{if .Target.Depth}}, depth{{end}});
}
{{end}}
