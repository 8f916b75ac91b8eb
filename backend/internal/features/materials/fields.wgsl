// What a surface has beyond a Surface. The built-in material fills it in, and a user's shader may.

{{define "lighting"}}{{if .Extended}}
struct EngineExtensions {
    ior: f32,
    transmission: f32,
    // In metres.
    volume_thickness: f32,
    absorption: vec3f,
    dispersion: f32,
    specular: f32,
    specular_color: vec3f,
    clearcoat: f32,
    clearcoat_roughness: f32,
    // Zero is the surface's own.
    clearcoat_normal: vec3f,
    sheen_color: vec3f,
    sheen_roughness: f32,
    iridescence: f32,
    iridescence_ior: f32,
    iridescence_thickness: f32,
    anisotropy: f32,
    anisotropy_direction: vec3f,
}

var<private> engine_extensions = EngineExtensions(1.5, 0.0, 0.0, vec3f(), 0.0, 1.0, vec3f(1.0), 0.0, 0.0, vec3f(), vec3f(), 0.0, 0.0, 1.3, 400.0, 0.0, vec3f());
{{end}}{{end}}
