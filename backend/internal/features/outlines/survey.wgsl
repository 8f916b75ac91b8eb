// Gives each tile the corners of a box around the pixels at which the mask changes, in it or at its
// right or bottom side. They count from the tile's own corner, in 255ths. With no change, the second is zero.

@group(0) @binding(1) var mask: texture_2d<f32>;

@vertex
fn vertex_main(@location(0) rectangle: vec4f, @builtin(vertex_index) index: u32) -> Corner {
    return corner_of(rectangle, index);
}

@fragment
fn fragment_main(in: Corner) -> @location(0) vec4f {
    let corner = own.bounds.xy + vec2i(in.clip.xy) * TILE;
    let first = textureLoad(mask, within(corner), 0);
    var changes = false;
    for (var y = 0; y <= TILE && !changes; y++) {
        for (var x = 0; x <= TILE; x++) {
            changes |= any(textureLoad(mask, within(corner + vec2i(x, y)), 0) != first);
        }
    }
    var low = vec2i(TILE);
    var high = vec2i();
    for (var y = 0; y < TILE && changes; y++) {
        var left = textureLoad(mask, within(corner + vec2i(0, y)), 0);
        for (var x = 0; x < TILE; x++) {
            let at = vec2i(x, y);
            let right = textureLoad(mask, within(corner + at + vec2i(1, 0)), 0);
            let differs = any(left != right) || any(left != textureLoad(mask, within(corner + at + vec2i(0, 1)), 0));
            low = select(low, min(low, at), differs);
            high = select(high, max(high, at + 2), differs);
            left = right;
        }
    }
    return vec4f(vec4i(low, high)) / 255.0;
}
