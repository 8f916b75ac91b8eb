// Each texel has the sample at the top left corner of a pixel.
@group(0) @binding(0) var corners: texture_2d<f32>;

@fragment
fn fragment_main(@builtin(position) clip: vec4f) -> @location(0) vec4f {
    let at = vec2i(clip.xy);
    return (textureLoad(corners, at, 0) + textureLoad(corners, at + vec2i(1, 0), 0) +
        textureLoad(corners, at + vec2i(0, 1), 0) + textureLoad(corners, at + vec2i(1, 1), 0)) / 4.0;
}
