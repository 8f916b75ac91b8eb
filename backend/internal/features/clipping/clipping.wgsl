// Drops what is beyond a draw's planes, and paints caps.

{{define "vertex"}}{{if .Planes}}
struct EngineCut {
    // Each column is a plane, from the eye.
    planes: array<mat4x4f, 4>,
    // A cap may have a colour of its own, and is lifted towards the eye by this much depth.
    color: vec3f,
    lift: f32,
    // A surface is kept this far beyond a plane: a metre ahead, and anywhere.
    slack: vec2f,
}

@group({{.PlanesGroup}}) @binding(0) var<uniform> engine_planes: EngineCut;
{{end}}{{end}}

// This is from_eye and then 1. Lavapipe scales what it finds at a sample, and dividing by the 1 undoes that.
{{define "varyings"}}{{if .CutsBySample}}{{.CutVarying.Attributes}} engine_sampled: vec4f,{{end}}{{end}}

{{define "outputs"}}
    {{if .CutsBySample}}out.engine_sampled = vec4f(from_eye, 1.0);{{end}}
    {{if .Cap.Drawn}}out.clip.z += engine_planes.lift * out.clip.w;{{end}}
{{end}}

{{define "fragment"}}{{if .Planes}}
fn engine_cut(given: {{.CutVarying.Type}}) {
    let from_eye = given{{if .CutsBySample}}.xyz / given.w{{end}};
    var beyond = vec4f();
    {{range .Planes}}beyond = max(beyond, vec4f(from_eye, 1.0) * engine_planes.planes[{{.}}]);{{end}}
    if any(beyond > vec4f(dot(engine_planes.slack, vec2f(length(from_eye), 1.0)))) {
        discard;
    }
}
{{end}}{{end}}

// A cap has no coordinates in the maps, so it takes the mean of each from its last mipmap.
{{define "material"}}{{if .Cap.Drawn}}
    {{if .Cap.ColorMap}}
    let mean = textureSampleLevel(color_map, color_map_sampler, vec2f(0.5), 32.0);
    s.color *= mean.rgb{{if .Cap.Premultiplied}} / max(mean.a, 1e-4){{end}};
    {{if .Blend}}s.alpha *= mean.a;{{end}}
    {{end}}
    {{if .Cap.MetalMap}}
    let mean_metal = textureSampleLevel(metallic_roughness_map, metallic_roughness_map_sampler, vec2f(0.5), 32.0);
    s.metallic *= mean_metal.b;
    s.roughness *= mean_metal.g;
    {{end}}
    {{if .Cap.EmissiveMap}}s.emissive *= textureSampleLevel(emissive_map, emissive_map_sampler, vec2f(0.5), 32.0).rgb;{{end}}
{{end}}{{end}}

{{define "surface"}}{{if .Cap.Painted}}
    s = Surface(engine_planes.color, s.alpha, s.normal, 0.0, 1.0, 1.0, vec3f());
{{end}}{{end}}

{{define "finish"}}{{if and .Planes (not .CutsAtStart)}}engine_cut(in.{{.CutVarying.Member}});{{end}}{{end}}
