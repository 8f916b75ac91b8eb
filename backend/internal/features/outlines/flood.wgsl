// One jump of the flood. A seed keeps its own way.

@group(0) @binding(4) var ways: texture_2d<f32>;

@fragment
fn fragment_main(in: Corner) -> @location(0) vec4f {
    let pixel = vec2i(in.clip.xy);
    let s = search(ways, pixel, slot_at(pixel) != 0u);
    return texel_of(select(s.best, s.held, is_seed(s.held)));
}
