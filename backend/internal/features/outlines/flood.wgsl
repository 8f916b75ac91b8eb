// One jump of the flood. A seed keeps its own way.

@group(0) @binding(4) var ways: texture_2d<f32>;

@fragment
fn fragment_main(in: Corner) -> @location(0) vec4f {
    let pixel = vec2i(in.clip.xy);
    let held = textureLoad(ways, pixel, 0);
    return select(best_way(ways, pixel, slot_at(pixel) != 0u), held, is_seed(held));
}
