// The last jump of the flood, and the colour that it finds.

@group(0) @binding(4) var ways: texture_2d<f32>;

@fragment
fn fragment_main(in: Corner) -> @location(0) vec4f {
    // In a target of another size, a pixel's middle may fall right between two of the mask's.
    let pixel = within(vec2i(in.at + 1.0 / 64.0));
    let slot = slot_at(pixel);
    let s = search(ways, pixel, slot != 0u);
    // An outline stays out of the mask, but for other outlines' objects.
    var found = s.best.z > 0.0 && slot == 0u;
    if slot != 0u && has(s.best, OVER) {
        found = style_of(slot_of(pixel, s.best)).x != style_of(slot).x;
    }
    // Otherwise it has the part of a seed that the object leaves.
    let way = select(s.held, s.best, found);
    let bare = saturate(length(way.xy)) * f32(found || (is_seed(way) && has(way, INWARD)));
    // The object's own edge is blended with the background, which would show as a seam unless the band lapped over it.
    let cover = saturate(min(depth_of(way), bare * (2.0 - bare)));
    let style = style_of(slot_of(pixel, way));
    let color = vec4f(unpack2x16unorm(style.y), unpack2x16unorm(style.z));
    return vec4f(color.rgb, 1.0) * color.a * cover * select(unpack2x16unorm(style.w).y, 1.0, has(way, SHOWS));
}

// Returns the mask at a way's seed.
fn slot_of(pixel: vec2i, way: vec4f) -> u32 {
    return slot_at(pixel + vec2i(round(way.xy)));
}
