{{define "view"}}
    shading_strength: f32,
    shading_pixels: f32,
{{end}}

// Darkens each pixel that a point was drawn in, by how much nearer those around it are (Boucheny, 2009).
{{define "shade by depth"}}
{{.Image "depth"}}
{{.Image "opaque_depth"}}

fn ahead_at(pixel: vec2i) -> f32 {
    let drawn = engine_drawn_pixels();
    return engine_ahead(max(textureLoad(engine_depth, clamp(pixel, drawn.xy, drawn.zw), 0), 1e-20));
}

@fragment
fn fragment_main(in: Screen) -> @location(0) vec4f {
    // Steeper than this is an outline, which should not be black.
    const STEEPEST = 4.0;
    let pixel = vec2i(in.clip.xy);
    let is_point = textureLoad(engine_depth, pixel, 0) != textureLoad(engine_opaque_depth, pixel, 0);
    let ahead = ahead_at(pixel);
    var sum = 0.0;
    for (var i = 0.0; i < 4.0 && is_point; i += 1.0) {
        let way = vec2f(cos(i * ENGINE_PI / 4.0), sin(i * ENGINE_PI / 4.0));
        let offset = round(way * view.shading_pixels);
        let nearer = (ahead - vec2f(ahead_at(pixel + vec2i(offset)), ahead_at(pixel - vec2i(offset)))) / (engine_pixel_size(ahead) * length(offset));
        // What is far behind those on both sides is seen through a gap in them, which should not show as a speck.
        let gap = all(nearer > vec2f(STEEPEST));
        // Those above and to the left count more, as if the light came from there.
        sum += select(dot(clamp(nearer, vec2f(), vec2f(STEEPEST)), 1.0 + vec2f(-0.5, 0.5) * (way.x + way.y)), 0.0, gap);
    }
    return vec4f(vec3f(exp(-0.12 * view.shading_strength * sum)), 1.0);
}
{{end}}
