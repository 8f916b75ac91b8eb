{{define "view"}}
    shading_strength: f32,
    shading_pixels: f32,
{{end}}

// Darkens each pixel that a point was drawn in, by how much nearer those around it are (Boucheny, 2009).
{{define "shade by depth"}}
{{.Image "depth"}}
{{.Image "opaque_depth"}}

@fragment
fn fragment_main(in: Screen) -> @location(0) vec4f {
    // Steeper than this is an outline, which should not be black.
    const STEEPEST = 8.0;
    let pixel = vec2i(in.clip.xy);
    let drawn = engine_drawn_pixels();
    let depth = textureLoad(engine_depth, pixel, 0);
    let is_point = depth != textureLoad(engine_opaque_depth, pixel, 0);
    let ahead = engine_ahead(max(depth, 1e-20));
    var sum = 0.0;
    for (var i = 0.0; i < 8.0 && is_point; i += 1.0) {
        let offset = round(vec2f(cos(i * ENGINE_PI / 4.0), sin(i * ENGINE_PI / 4.0)) * view.shading_pixels);
        let other = engine_ahead(max(textureLoad(engine_depth, clamp(pixel + vec2i(offset), drawn.xy, drawn.zw), 0), 1e-20));
        sum += clamp((ahead - other) / (engine_pixel_size(ahead) * length(offset)), 0.0, STEEPEST);
    }
    return vec4f(vec3f(exp(-0.07 * view.shading_strength * sum)), 1.0);
}
{{end}}
