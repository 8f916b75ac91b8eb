// KHR_materials_sheen: the distribution of Estevez and Kulla (2017), with Ashikhmin's visibility.

{{define "material"}}{{if .Fields.sheen_color}}
    engine_extensions.sheen_color = material.sheen_color * {{.Texel "sheen_color_map"}}.rgb;
    engine_extensions.sheen_roughness = material.sheen_roughness * {{.Texel "sheen_roughness_map"}}.a;
{{end}}{{end}}

{{define "lighting"}}{{if .Uses "sheen_color"}}
// The share of light at this cosine that white fibres catch: a fit to the integral of their BRDF.
fn engine_caught(roughness: f32, given: f32) -> f32 {
    let cosine = saturate(given);
    let q = 1.0 / (roughness + 0.1);
    return saturate(exp(0.212 * q - 0.307 - 0.583 * roughness + cosine * (0.075 - q * (0.926 + 0.198 * q + 0.494 * cosine))));
}
{{end}}{{end}}

{{define "lobe fields"}}{{if .Uses "sheen_color"}}
    sheen: vec3f,
    sheen_roughness: f32,
    // What the fibres catch of the light that goes to the eye.
    caught: f32,
{{end}}{{end}}

{{define "lobes"}}{{if .Uses "sheen_color"}}
    s.sheen = saturate(engine_extensions.sheen_color);
    s.sheen_roughness = clamp(engine_extensions.sheen_roughness, 0.07, 1.0);
    s.caught = engine_caught(s.sheen_roughness, dot(s.normal, s.to_eye));
{{end}}{{end}}

{{define "direct layers"}}{{if .Uses "sheen_color"}}{
    let sharpness = 1.0 / (s.sheen_roughness * s.sheen_roughness);
    let nh = dot(s.normal, half);
    let nv = saturate(dot(s.normal, s.to_eye));
    let fibres = (2.0 + sharpness) * pow(max(1.0 - nh * nh, 1e-6), sharpness / 2.0) / (2.0 * ENGINE_PI);
    let under = 1.0 - engine_most(s.sheen) * max(s.caught, engine_caught(s.sheen_roughness, nl));
    light = light * under + s.sheen * fibres * nl / max(4.0 * (nl + nv - nl * nv), 1.0);
}{{end}}{{end}}

{{define "indirect layers"}}{{if .Uses "sheen_color"}}{
    let under = 1.0 - engine_most(s.sheen) * s.caught;
    light = light * under + s.sheen * s.caught * matte;
    entering *= under;
}{{end}}{{end}}
