// The light that suns and lamps bring to a point, past what shadows it.

{{if or .SunShadows .LampShadows}}
@group(0) @binding(5) var engine_shadows: texture_depth_2d_array;
@group(0) @binding(6) var engine_shadows_sampler: sampler_comparison;

// Four filtered taps make a tent three texels wide.
fn engine_unshadowed(uv: vec2f, layer: f32, depth: f32) -> f32 {
    let half = view.shadow_texel / 2.0;
    var sum = 0.0;
    {{range 4}}
    sum += textureSampleCompareLevel(engine_shadows, engine_shadows_sampler, uv + vec2f({{.}} % 2 * 2 - 1, {{.}} / 2 * 2 - 1) * half, i32(layer), depth);
    {{end}}
    return sum / 4.0;
}
{{end}}

{{if .SunShadows}}
// The point moves a texel or so along lift, out of its own surface's shadow.
fn engine_cascade(sphere: vec4f, layer: f32, point: vec3f, lift: vec3f) -> f32 {
    let at = (point - sphere.xyz) / sphere.w + lift * 2.0 * view.shadow_texel;
    return engine_unshadowed(at.xy * vec2f(0.5, -0.5) + 0.5, layer, max(at.z + 1.0, 0.0) / ({{.SunReach}}.0 + 1.0));
}

// The first cascade that holds the point fades, towards its rim, into the next that does.
fn engine_sunlit(sun: EngineSun, from_eye: vec3f, normal: vec3f) -> f32 {
    let axes = mat3x3f(sun.right, sun.up, sun.toward);
    let point = from_eye * axes;
    var fine = vec4f();
    var coarse = vec4f();
    var layers = vec2f();
    var fade = 1.0;
    {{range .Cascades}}{
        let sphere = sun.cascades[{{.}}];
        let offset = (point - sphere.xyz) / max(sphere.w, 1e-30){{if eq . $.LastCascade}} * vec3f(1.0, 1.0, view.shadow_depth){{end}};
        let out = (length(offset) - {{$.CascadeCore}}) / (0.98 - {{$.CascadeCore}});
        if out < 1.0 && fine.w == 0.0 {
            fine = sphere;
            layers.x = sun.layer + {{.}}.0;
            fade = max(out, 0.0);
        } else if out < 1.0 && coarse.w == 0.0 {
            coarse = sphere;
            layers.y = sun.layer + {{.}}.0;
        }
    }{{end}}
    let lift = normal * axes + vec3f(0.0, 0.0, 0.5);
    var lit = vec2f(1.0);
    if fine.w > 0.0 && lift.z > 0.5 {
        lit.x = engine_cascade(fine, layers.x, point, lift);
        {{if gt .Cascades 1}}
        if fade > 0.0 && coarse.w > 0.0 {
            lit.y = engine_cascade(coarse, layers.y, point, lift);
        }
        {{end}}
    }
    return mix(lit.x, lit.y, fade);
}
{{end}}

{{if .Lamps}}
{{if .LampShadows}}
fn engine_lamplit(map: f32, from_lamp: vec3f, normal: vec3f) -> f32 {
    var at = view.clusters.lamps + u32(abs(map));
    let distance = length(from_lamp);
    let point = from_lamp + (normal * distance - from_lamp * 0.5) * engine_vector(at + 4u).y;
    if map < 0.0 {
        let size = abs(point);
        let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
        at += 5u * (2u * axis + u32(point[axis] < 0.0));
    }
    let seen = mat4x4f(engine_vector(at), engine_vector(at + 1u), engine_vector(at + 2u), engine_vector(at + 3u)) * vec4f(point, 1.0);
    return engine_unshadowed(seen.xy / seen.w, engine_vector(at + 4u).x, seen.z / seen.w);
}
{{end}}

// Where the list of the lamps that may reach a point starts and ends, in words.
fn engine_cluster(from_eye: vec3f) -> vec2u {
    let c = view.clusters;
    let clip = view.clip_from_eye * vec4f(from_eye, 1.0);
    let slice = log2(max(dot(from_eye, c.ahead) + c.shift, 1e-30)) * c.scale + c.bias;
    let cell = floor(clamp(vec3f((clip.xy / clip.w * 0.5 + 0.5) * c.cells.xy, slice), vec3f(), c.cells - 1.0));
    let at = c.starts + u32(cell.x + c.cells.x * (cell.y + c.cells.y * cell.z));
    return c.starts + vec2u(engine_word(at), engine_word(at + 1u));
}
{{end}}

fn engine_direct_light(s: EngineLobes, from_eye: vec3f) -> vec3f {
    var light = vec3f();
    {{range .Suns}}
    light += engine_brdf(s, view.suns[{{.}}].toward) * view.suns[{{.}}].lux * sun_filter{{if index $.Shadowed .}} * engine_sunlit(view.suns[{{.}}], from_eye, s.normal){{end}};
    {{end}}
    {{if .MoreSuns}}
    for (var i = 0u; i < {{.MoreSuns}}u; i++) {
        light += engine_brdf(s, engine_vector(2u * i).xyz) * engine_vector(2u * i + 1u).rgb * sun_filter;
    }
    {{end}}
    {{if .Lamps}}
    let list = engine_cluster(from_eye);
    for (var i = list.x; i < list.y; i++) {
        let at = view.clusters.lamps + engine_word(i);
        let place = engine_vector(at);
        let color = engine_vector(at + 1u);
        let offset = place.xyz - from_eye;
        let squared = max(dot(offset, offset), 1e-20);
        let to_light = offset * inverseSqrt(squared);
        let out = squared * place.w;
        var share = saturate(1.0 - out * out) / squared;
        {{if .Spots}}
        let cone = saturate(dot(engine_vector(at + 2u), vec4f(to_light, 1.0)));
        share *= cone * cone;
        {{end}}
        {{if .LampShadows}}
        if color.w != 0.0 && share * dot(to_light, s.normal) > 0.0 {
            share *= engine_lamplit(color.w, -offset, s.normal);
        }
        {{end}}
        light += engine_brdf(s, to_light) * color.rgb * share;
    }
    {{end}}
    return light;
}
