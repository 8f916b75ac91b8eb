{{define "fragment"}}{{if and .ShadowOnly .Lit}}
fn engine_unshadowed_light(s: EngineLobes, from_eye: vec3f) -> vec3f {
    var light = vec3f();
    {{(.Without "sun" "lamp").Hook "direct light"}}
    return light;
}

fn engine_darkness(s: Surface, from_eye: vec3f) -> f32 {
    const BRIGHTNESS = vec3f(0.2126, 0.7152, 0.0722);
    let ambient = engine_matte_light(s.normal);
    let full = dot(ambient + engine_unshadowed_light(EngineLobes(s.normal), from_eye), BRIGHTNESS);
    return (full - dot(ambient * s.occlusion + engine_direct_light(EngineLobes(s.normal), from_eye), BRIGHTNESS)) / max(full, 1e-30);
}
{{end}}{{end}}

{{define "surface"}}{{if .ShadowOnly}}s.alpha *= {{if .Lit}}engine_darkness(s, in.from_eye){{else}}0.0{{end}};{{end}}{{end}}
