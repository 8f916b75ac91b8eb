// Says of each tile whether the mask changes in it, or at its right or bottom side.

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
    return vec4f(f32(changes));
}
