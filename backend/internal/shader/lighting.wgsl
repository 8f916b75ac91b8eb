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

// Shading may lower this, where the picture is to stay partly transparent.
var<private> engine_cover = 1.0;

fn engine_most(v: vec3f) -> f32 {
    return max(max(v.r, v.g), v.b);
}

// How light shows in the view's target.
fn engine_displayed(given: vec3f) -> vec3f {
    var light = given;
    {{.Hook "display"}}
    return light;
}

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

{{if and .Lit (not .PBR)}}
struct EngineLobes {
    normal: vec3f,
}

fn engine_brdf(s: EngineLobes, to_light: vec3f) -> f32 {
    return saturate(dot(s.normal, to_light)) / ENGINE_PI;
}
{{end}}

{{if .PBR}}
// Smoother than this, a sun's highlight would fall between pixels.
const ENGINE_LEAST_ROUGHNESS = 0.045;
const ENGINE_DIELECTRIC = vec3f(0.04);

struct EngineLobes {
    normal: vec3f,
    to_eye: vec3f,
    color: vec3f,
    metallic: f32,
    roughness: f32,
    // What the part that is no metal reflects head-on and at its rim, and the colour of what is under that.
    dielectric: vec3f,
    rim: f32,
    diffuse: vec3f,
    {{.Hook "lobe fields"}}
}

fn engine_roughness(given: f32) -> f32 {
    var r = clamp(given, ENGINE_LEAST_ROUGHNESS, 1.0);
    {{.Hook "roughness"}}
    return r;
}

// Schlick's share of the way to full reflection, at an angle of this cosine.
fn engine_grazing(cosine: f32) -> f32 {
    let x = 1.0 - saturate(cosine);
    return x * x * x * x * x;
}

// How many facets turn a light to the eye, and are seen by both: GGX, with Smith's visibility.
fn engine_facets(normal: vec3f, to_eye: vec3f, to_light: vec3f, roughness: f32) -> f32 {
    let nl = saturate(dot(normal, to_light));
    let nv = saturate(dot(normal, to_eye));
    let nh = saturate(dot(normal, engine_unit(to_light + to_eye)));
    let a2 = roughness * roughness * roughness * roughness;
    let spread = nh * nh * (a2 - 1.0) + 1.0;
    let distribution = a2 / (ENGINE_PI * spread * spread);
    return distribution * 0.5 / max(nl * sqrt(a2 + (1.0 - a2) * nv * nv) + nv * sqrt(a2 + (1.0 - a2) * nl * nl), 1e-6);
}

// The BRDF of glTF 2.0, appendix B, times the cosine of the light's angle.
fn engine_brdf(s: EngineLobes, to_light: vec3f) -> vec3f {
    let half = engine_unit(to_light + s.to_eye);
    let nl = saturate(dot(s.normal, to_light));
    let grazing = engine_grazing(dot(s.to_eye, half));
    var facets = engine_facets(s.normal, s.to_eye, to_light, s.roughness);
    var dielectric = mix(s.dielectric, vec3f(s.rim), grazing);
    var metal = mix(s.color, vec3f(1.0), grazing);
    // Changes to those three.
    {{.Hook "reflection"}}
    var light = mix((1.0 - engine_most(dielectric)) * s.diffuse / ENGINE_PI + dielectric * facets, metal * facets, s.metallic) * nl;
    // Layers over that light.
    {{.Hook "direct layers"}}
    return light;
}

// The scale and the bias that turn a reflectance into its integral over all around, by Karis's fit (2014).
fn engine_split(roughness: f32, cosine: f32) -> vec2f {
    let fit = roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let rim = min(fit.x * fit.x, exp2(-9.28 * saturate(cosine))) * fit.x + fit.y;
    return vec2f(-1.04, 1.04) * rim + fit.zw;
}

// The share of light from all around that facets reflect at the first bounce, and after more (Fdez-Agüera, 2019).
fn engine_bounces(reflectance: vec3f, rim: f32, split: vec2f) -> mat2x3f {
    let first = reflectance * split.x + rim * split.y;
    let missed = (1.0 - split.x - split.y) * mix(reflectance, vec3f(rim), 1.0 / 21.0);
    return mat2x3f(first, first * missed / (1.0 - missed));
}

fn engine_reflected_light(normal: vec3f, to_eye: vec3f, roughness: f32) -> vec3f {
    return engine_mirrored_light(engine_unit(mix(reflect(-to_eye, normal), normal, roughness * roughness)), roughness);
}

fn shade(given: Surface, from_eye: vec3f) -> vec3f {
    var s: EngineLobes;
    s.normal = given.normal;
    s.to_eye = engine_unit(view.back - from_eye * view.perspective);
    s.color = given.color;
    s.metallic = saturate(given.metallic);
    s.roughness = engine_roughness(given.roughness);
    s.dielectric = ENGINE_DIELECTRIC;
    s.rim = 1.0;
    s.diffuse = given.color;
    var emissive = given.emissive;
    // Mirror is the normal about which the surroundings are reflected.
    var mirror = s.normal;
    // Changes to those three.
    {{.Hook "lobes"}}

    let split = engine_split(s.roughness, dot(s.normal, s.to_eye));
    var metal = engine_bounces(s.color, 1.0, split);
    var dielectric = engine_bounces(s.dielectric, s.rim, split);
    // Changes to those two.
    {{.Hook "bounces"}}
    var entering = 1.0 - engine_most(dielectric[0] + dielectric[1]);
    let matte = engine_matte_light(s.normal);
    var light = mix(dielectric[0], metal[0], s.metallic) * engine_reflected_light(mirror, s.to_eye, s.roughness) +
        mix(dielectric[1] + s.diffuse * entering, metal[1], s.metallic) * matte;
    // Layers over that light, which also dim what is entering.
    {{.Hook "indirect layers"}}

    light = emissive + light * given.occlusion + engine_direct_light(s, from_eye);
    var shown = engine_displayed(light);
    // Changes to what is shown.
    {{.Hook "shown"}}
    return shown;
}
{{else if .ShadowOnly}}
fn shade(s: Surface, from_eye: vec3f) -> vec3f {
    return vec3f();
}
{{else if .Lit}}
fn shade(s: Surface, from_eye: vec3f) -> vec3f {
    return engine_displayed(s.emissive + s.color * (engine_matte_light(s.normal) * s.occlusion + engine_direct_light(EngineLobes(s.normal), from_eye)));
}
{{else}}
fn shade(s: Surface, from_eye: vec3f) -> vec3f {
    return s.color{{if .Glows}} + s.emissive{{end}};
}
{{end}}
