// The last jump of the flood, and the colour that it finds.

@group(0) @binding(4) var ways: texture_2d<f32>;

@fragment
fn fragment_main(in: Corner) -> @location(0) vec4f {
    // In a target of another size, a pixel's middle may fall right between two of the mask's.
    let pixel = within(vec2i(in.at + 1.0 / 64.0));
    let slot = slot_at(pixel);
    let way = best_way(ways, pixel, slot != 0u);
    var color = vec4f();
    // A CPU driver leaves a loop where there is nothing to ink.
    for (var more = way.z > 0.0 || slot != 0u; more; more = false) {
        color = ink(pixel, slot, way);
    }
    return color;
}

fn ink(pixel: vec2i, slot: u32, best: vec4f) -> vec4f {
    var way = best;
    var style = style_of(slot_at(pixel + vec2i(round(way.xy))));
    var cover = saturate(min(depth_of(way), length(way.xy)));
    // An outline stays out of its own objects, but for the part of a seed that they leave.
    let own_style = style_of(slot);
    if way.z == 0.0 || style.x == own_style.x {
        way = textureLoad(ways, pixel, 0);
        style = own_style;
        cover = select(0.0, length(way.xy), is_seed(way) && has(way, INWARD));
    }
    let color = vec4f(unpack2x16unorm(style.y), unpack2x16unorm(style.z));
    return vec4f(color.rgb, 1.0) * color.a * cover * select(unpack2x16unorm(style.w).y, 1.0, has(way, SHOWS));
}
