{{define "types"}}
struct EngineSunMaps {
    right: vec3f,
    up: vec3f,
    cascades: array<vec4f, 4>,
    maps: array<vec4f, 4>,
}
{{end}}

{{define "view"}}
    sun_maps: array<EngineSunMaps, 4>,
    shadow_texel: f32,
    shadow_depth: f32,
    shadow_detail: f32,
{{end}}

{{define "lighting"}}{{if .Lit}}
{{if or .Options.Cascades .Options.LampShadows}}
{{.Texture "shadows"}} engine_shadows: texture_depth_2d_array;
{{.Sampler "shadows"}} engine_shadows_sampler: sampler_comparison;

// Glass is lit from behind too.
fn engine_lit_side(normal: vec3f, to_light: vec3f) -> vec3f {
    return {{if .Uses "transmission"}}faceForward(normal, -to_light, normal){{else}}normal{{end}};
}

// How far a simplified surface may be from the one in the maps.
fn engine_surface_error(from_eye: vec3f) -> f32 {
    return view.shadow_detail * mix(1.0, length(from_eye - view.viewer.from_eye), view.perspective);
}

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
// The finer and the coarser map at a point, with one over their radii, or zero for none, and their shares in its shadow.
struct EngineCascades {
    fine: vec4f,
    coarse: vec4f,
    scales: vec2f,
    shares: vec2f,
}

// The first cascade that holds the point fades, towards its rim, into the next that does.
fn engine_cascades(sun: EngineSunMaps, point: vec3f, faces_sun: bool) -> EngineCascades {
    var fine = vec4f();
    var coarse = vec4f();
    var scales = vec2f();
    var apart = 1.0;
    {{range .Options.Cascades}}{
        const N = {{$.Last $.Options.Cascades}} - {{.}};
        let sphere = sun.cascades[N];
        let offset = (point * sphere.w - sphere.xyz){{if eq . 0}} * vec3f(1.0, 1.0, view.shadow_depth){{end}};
        let squared = dot(offset, offset);
        let inside = squared < {{cascadeRim}} * {{cascadeRim}};
        coarse = select(coarse, fine, inside);
        fine = select(fine, sun.maps[N], inside);
        scales = select(scales, vec2f(sphere.w, scales.x), inside);
        apart = select(apart, squared, inside);
    }{{end}}
    let fade = saturate((sqrt(apart) - {{cascadeCore}}) / ({{cascadeRim}} - {{cascadeCore}}));
    return EngineCascades(fine, coarse, scales, select(vec2f(), vec2f(1.0 - fade, fade), (scales > vec2f()) & vec2(faces_sun)));
}

fn engine_sun_lift(normal: vec3f) -> vec3f {
    return normal + vec3f(0.0, 0.0, 0.5);
}

// A point in a sun's map. It moves a texel or so out of its own surface's shadow, and more if that surface may be further off.
fn engine_in_sun_map(map: vec4f, scale: f32, point: vec3f, lift: vec3f, from_eye: vec3f) -> vec3f {
    let at = point * scale - map.xyz + lift * max(2.0 * view.shadow_texel, engine_surface_error(from_eye) * scale);
    return vec3f(at.xy * vec2f(0.5, -0.5) + 0.5, at.z);
}

fn engine_sunlit(sun: EngineSunMaps, toward: vec3f, from_eye: vec3f, normal: vec3f) -> f32 {
    let axes = mat3x3f(sun.right, sun.up, toward);
    let point = from_eye * axes;
    let lift = engine_sun_lift(normal * axes);
    var c = engine_cascades(sun, point, lift.z > 0.5);
    var lit = 1.0;
    // A CPU driver would run both sides of a branch, but leaves a loop once no pixel needs it.
    while c.shares.x > 0.0 {
        let at = engine_in_sun_map(c.fine, c.scales.x, point, lift, from_eye);
        lit -= c.shares.x * (1.0 - engine_unshadowed(at.xy, c.fine.w, max(at.z + 1.0, 0.0) / ({{sunReach}} + 1.0)));
        c.fine = c.coarse;
        c.scales.x = c.scales.y;
        c.shares = vec2f(c.shares.y, 0.0);
    }
    return lit;
}
{{end}}

{{if .Options.LampShadows}}
fn engine_lamplit(map: f32, from_lamp: vec3f, from_eye: vec3f, normal: vec3f) -> f32 {
    var at = view.clusters.lamps + u32(abs(map));
    let distance = length(from_lamp);
    let point = from_lamp + (normal * distance - from_lamp * 0.5) * max(engine_vector(at + 4u).y, 1.5 * engine_surface_error(from_eye) / max(distance, 1e-20));
    if map < 0.0 {
        let size = abs(point);
        let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
        at += 5u * (2u * axis + u32(point[axis] < 0.0));
    }
    let map_from_lamp = mat4x4f(engine_vector(at), engine_vector(at + 1u), engine_vector(at + 2u), engine_vector(at + 3u));
    let seen = map_from_lamp * vec4f(point, 1.0);
    let record = engine_vector(at + 4u);
    let sharp = engine_unshadowed(seen.xy / seen.w, record.x, seen.z / seen.w);
    {{if .Options.SoftLamps}}
    return select(sharp, engine_softly_lamplit(map_from_lamp, record, point, from_eye, normal), record.z > 0.0);
    {{else}}
    return sharp;
    {{end}}
}
{{end}}
{{end}}{{end}}

{{define "sun"}}{{with index .Options (print "SunShadows" .Index)}} * engine_{{if eq . 2}}softly_{{end}}sunlit(view.sun_maps[{{$.Index}}], view.suns[{{$.Index}}].toward, from_eye, engine_lit_side(s.normal, view.suns[{{$.Index}}].toward)){{end}}{{end}}

{{define "lamp"}}{{if .Options.LampShadows}}
        let side = engine_lit_side(s.normal, to_light);
        if color.w != 0.0 && share * dot(to_light, side) > 0.0 {
            share *= engine_lamplit(color.w, -offset, from_eye, side);
        }
{{end}}{{end}}
