// The built-in material's parameters, which bind by name as a user's do.

struct EngineMaterial {
    color: vec4f,
    emissive: vec3f,
    alpha_cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    {{if .Thick}}thickness: f32,{{end}}
    {{range $name, $type := .Fields}}{{$name}}: {{$type}},{{end}}
    {{range .Transformed}}{{.}}_transform: mat4x4f,{{end}}
}

var<uniform> material: EngineMaterial;
{{range $name, $uv := .Maps}}
var {{$name}}_map: texture_2d<f32>;
var {{$name}}_map_sampler: sampler;
{{end}}
{{range .Declarations}}{{.}}
{{end}}
// Variables of features, which bind by name too.
{{.Hook "parameters"}}
