{{define "types"}}
struct EngineSunMaps {
    right: vec3f,
    layer: f32,
    up: vec3f,
    cascades: array<vec4f, 4>,
}
{{end}}

{{define "view"}}
    sun_maps: array<EngineSunMaps, 4>,
    shadow_texel: f32,
    shadow_depth: f32,
{{end}}

{{define "lighting"}}{{if .Lit}}
{{if or .Options.Cascades .Options.LampShadows}}
{{.Texture "shadows"}} engine_shadows: texture_depth_2d_array;
{{.Sampler "shadows"}} engine_shadows_sampler: sampler_comparison;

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

{{if .Options.Cascades}}
// The point moves a texel or so along lift, out of its own surface's shadow.
fn engine_cascade(sphere: vec4f, layer: f32, point: vec3f, lift: vec3f) -> f32 {
    let at = (point - sphere.xyz) / sphere.w + lift * 2.0 * view.shadow_texel;
    return engine_unshadowed(at.xy * vec2f(0.5, -0.5) + 0.5, layer, max(at.z + 1.0, 0.0) / ({{sunReach}} + 1.0));
}

// The first cascade that holds the point fades, towards its rim, into the next that does.
fn engine_sunlit(sun: EngineSunMaps, toward: vec3f, from_eye: vec3f, normal: vec3f) -> f32 {
    let axes = mat3x3f(sun.right, sun.up, toward);
    let point = from_eye * axes;
    var fine = vec4f();
    var coarse = vec4f();
    var layers = vec2f();
    var fade = 1.0;
    {{range .Options.Cascades}}{
        let sphere = sun.cascades[{{.}}];
        let offset = (point - sphere.xyz) / max(sphere.w, 1e-30){{if eq . ($.Last $.Options.Cascades)}} * vec3f(1.0, 1.0, view.shadow_depth){{end}};
        let out = (length(offset) - {{cascadeCore}}) / (0.98 - {{cascadeCore}});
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
        {{if gt .Options.Cascades 1}}
        if fade > 0.0 && coarse.w > 0.0 {
            lit.y = engine_cascade(coarse, layers.y, point, lift);
        }
        {{end}}
    }
    return mix(lit.x, lit.y, fade);
}
{{end}}

{{if .Options.LampShadows}}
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
{{end}}{{end}}

{{define "sun"}}{{if index .Options (print "SunShadows" .Index)}} * engine_sunlit(view.sun_maps[{{.Index}}], view.suns[{{.Index}}].toward, from_eye, s.normal){{end}}{{end}}

{{define "lamp"}}{{if .Options.LampShadows}}
        if color.w != 0.0 && share * dot(to_light, s.normal) > 0.0 {
            share *= engine_lamplit(color.w, -offset, s.normal);
        }
{{end}}{{end}}
