// How a surface answers the view's lights.

struct Surface {
    color: vec3f,
    alpha: f32,
    normal: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
    emissive: vec3f,
}

const ENGINE_PI = 3.14159265;

// Declarations for any stage that draws.
{{.Hook "lighting"}}

{{if .Lit}}
// What a matte white surface shows of the light from all around.
fn engine_matte_light(normal: vec3f) -> vec3f {
    var light = vec3f();
    {{.Hook "matte light"}}
    return light;
}

// What a white metal shows of it, whose lobe is around this direction.
fn engine_mirrored_light(lobe: vec3f, roughness: f32) -> vec3f {
    var light = vec3f();
    {{.Hook "mirrored light"}}
    return light;
}

// The sum of engine_brdf over the lights that come from one direction each.
fn engine_direct_light(s: EngineLobes, from_eye: vec3f) -> vec3f {
    var light = vec3f();
    {{.Hook "direct light"}}
    return light;
}
{{end}}

{{if .PBR}}
// Smoother than this, a sun's highlight would fall between pixels.
const ENGINE_LEAST_ROUGHNESS = 0.045;
const ENGINE_DIELECTRIC = vec3f(0.04);

struct EngineLobes {
    normal: vec3f,
    to_eye: vec3f,
    diffuse: vec3f,
    reflectance: vec3f,
    roughness: f32,
}

// Schlick's share of the way to full reflection, at an angle of this cosine.
fn engine_grazing(cosine: f32) -> f32 {
    let x = 1.0 - saturate(cosine);
    return x * x * x * x * x;
}

// The BRDF of glTF 2.0, appendix B, times the cosine of the light's angle.
fn engine_brdf(s: EngineLobes, to_light: vec3f) -> vec3f {
    let half = engine_unit(to_light + s.to_eye);
    let nl = saturate(dot(s.normal, to_light));
    let nv = saturate(dot(s.normal, s.to_eye));
    let nh = saturate(dot(s.normal, half));
    let a2 = s.roughness * s.roughness * s.roughness * s.roughness;

    let spread = nh * nh * (a2 - 1.0) + 1.0;
    let distribution = a2 / (ENGINE_PI * spread * spread);
    let visibility = 0.5 / max(nl * sqrt(a2 + (1.0 - a2) * nv * nv) + nv * sqrt(a2 + (1.0 - a2) * nl * nl), 1e-6);
    let grazing = engine_grazing(dot(s.to_eye, half));
    let fresnel = mix(s.reflectance, vec3f(1.0), grazing);
    let entering = 1.0 - mix(ENGINE_DIELECTRIC, vec3f(1.0), grazing);
    return (entering * s.diffuse / ENGINE_PI + fresnel * distribution * visibility) * nl;
}

// The share of light from all around that facets reflect at the first bounce, and
// after more (Fdez-Agüera, 2019). Split is the scale and bias of their reflectance.
fn engine_bounces(reflectance: vec3f, split: vec2f) -> mat2x3f {
    let first = reflectance * split.x + split.y;
    let missed = (1.0 - split.x - split.y) * mix(reflectance, vec3f(1.0), 1.0 / 21.0);
    return mat2x3f(first, first * missed / (1.0 - missed));
}

fn engine_indirect_light(s: EngineLobes, color: vec3f, metallic: f32) -> vec3f {
    // Karis's fit to the integral of the BRDF (2014).
    let fit = s.roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let rim = min(fit.x * fit.x, exp2(-9.28 * saturate(dot(s.normal, s.to_eye)))) * fit.x + fit.y;
    let split = vec2f(-1.04, 1.04) * rim + fit.zw;

    let metal = engine_bounces(color, split);
    let coat = engine_bounces(ENGINE_DIELECTRIC, split);
    let scattered = mix(coat[1] + color * (1.0 - coat[0] - coat[1]), metal[1], metallic);
    let lobe = engine_unit(mix(reflect(-s.to_eye, s.normal), s.normal, s.roughness * s.roughness));
    return mix(coat[0], metal[0], metallic) * engine_mirrored_light(lobe, s.roughness) + scattered * engine_matte_light(s.normal);
}

fn shade(given: Surface, from_eye: vec3f) -> vec3f {
    let metallic = saturate(given.metallic);
    let s = EngineLobes(
        given.normal, engine_unit(view.back - from_eye * view.perspective), given.color * (1.0 - metallic),
        mix(ENGINE_DIELECTRIC, given.color, metallic), clamp(given.roughness, ENGINE_LEAST_ROUGHNESS, 1.0));
    return given.emissive + engine_indirect_light(s, given.color, metallic) * given.occlusion + engine_direct_light(s, from_eye);
}
{{else if .Lit}}
struct EngineLobes {
    normal: vec3f,
}

fn engine_brdf(s: EngineLobes, to_light: vec3f) -> f32 {
    return saturate(dot(s.normal, to_light)) / ENGINE_PI;
}

fn shade(s: Surface, from_eye: vec3f) -> vec3f {
    return s.emissive + s.color * (engine_matte_light(s.normal) * s.occlusion + engine_direct_light(EngineLobes(s.normal), from_eye));
}
{{else}}
fn shade(s: Surface, from_eye: vec3f) -> vec3f {
    return s.color{{if .Glows}} + s.emissive{{end}};
}
{{end}}
