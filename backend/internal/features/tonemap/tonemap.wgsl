{{define "view"}}exposure: f32,{{end}}

{{define "lighting"}}
// Khronos's PBR Neutral takes out the 4% that every dielectric reflects, so that a surface shows its
// own colour, then bends what is left above the knee towards white.
fn engine_neutral(light: vec3f) -> vec3f {
    const REFLECTED = 0.04;
    const KNEE = 0.8 - REFLECTED;
    const WHITENING = 0.15;
    let darkest = min(min(min(light.r, light.g), light.b), 2.0 * REFLECTED);
    let own = light - (darkest - darkest * darkest / (4.0 * REFLECTED));
    let peak = max(engine_most(own), KNEE);
    let fitted = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3f(fitted), own * (fitted / peak), 1.0 / (WHITENING * (peak - fitted) + 1.0));
}

fn engine_aces(light: vec3f) -> vec3f {
    let x = 0.6 * light;
    return saturate(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
}
{{end}}

{{define "display"}}
    light *= view.exposure;
    {{with .Options.ToneMap}}light = {{if eq . 1}}engine_neutral{{else}}engine_aces{{end}}(clamp(light, vec3f(), vec3f(1e9)));{{end}}
{{end}}
