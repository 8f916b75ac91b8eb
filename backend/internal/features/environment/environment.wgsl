{{define "types"}}
struct EngineEnvironment {
    axes: mat3x3f,
    matte: array<vec3f, 9>,
    sun: vec4f,
    sun_toward: vec4f,
    strength: f32,
    roughest: f32,
}

struct EngineFog {
    color: vec3f,
    density: f32,
    level: f32,
    thinning: f32,
}
{{end}}

{{define "view"}}
    environment: EngineEnvironment,
    fog: EngineFog,
{{end}}

{{define "lighting"}}
// Other features filter with this too, since a stage has room for no more samplers. It repeats in u.
{{.Sampler "panorama"}} engine_sampler: sampler;

{{if .Options.Panorama}}
{{.Texture "panorama"}} engine_panorama: texture_2d<f32>;

fn engine_panorama_at(direction: vec3f, level: f32) -> vec3f {
    let d = direction * view.environment.axes;
    // atan2 has no value at the poles.
    let uv = vec2f(atan2(d.x, select(-d.z, 1e-9, d.z == 0.0)) / (2.0 * ENGINE_PI) + 0.5, atan2(length(d.xz), select(d.y, 1e-9, d.y == 0.0)) / ENGINE_PI);
    return textureSampleLevel(engine_panorama, engine_sampler, uv, level).rgb * view.environment.strength;
}
{{end}}

fn sky(direction: vec3f) -> vec3f {
    return {{if .Options.Panorama}}engine_panorama_at(direction, 0.0){{else}}vec3f(){{end}};
}

fn fogged(color: vec3f, from_eye: vec3f) -> vec3f {
    {{if .Options.Fog}}
    // The mean of the exponential along the ray. The limits keep it finite.
    let start = min(view.fog.level, 40.0);
    let end = min(view.fog.level - from_eye.y * view.fog.thinning, 40.0);
    let mean = select((exp(start) - exp(end)) / (start - end), exp((start + end) / 2.0), abs(start - end) < 0.01);
    return mix(view.fog.color, color, exp(-min(view.fog.density * length(from_eye) * mean, 80.0)));
    {{else}}
    return color;
    {{end}}
}
{{end}}

{{define "matte light"}}{{if .Options.Panorama}}
    let n = normal * view.environment.axes;
    let m = view.environment.matte;
    let sum = m[0] + (m[1] + m[4] * n.y + m[7] * n.x) * n.x + (m[2] + m[5] * n.z + m[8] * n.y) * n.y + (m[3] + m[6] * n.x) * n.z;
    light += (max(sum, vec3f()) + view.environment.sun.rgb * max(dot(n, view.environment.sun_toward.xyz), 0.0)) * view.environment.strength;
{{end}}{{end}}

{{define "mirrored light"}}{{if .Options.Panorama}}
    light += engine_panorama_at(lobe, view.environment.roughest + log2(roughness) / log2({{roughnessStep}}));
{{end}}{{end}}

{{define "finish"}}{{if .Options.Fog}}light = fogged(light, in.from_eye);{{end}}{{end}}
