// Gives each tile the corners of a box around the objects' pixels at which the mask changes, in it or at
// its right or bottom side. They count from the tile's own corner, in 255ths. With no change, the second is zero.

@vertex
fn vertex_main(@location(0) rectangle: vec4f, @builtin(vertex_index) index: u32) -> Corner {
    return corner_of(rectangle, index);
}

@fragment
fn fragment_main(in: Corner) -> @location(0) vec4f {
    let corner = own.bounds.xy + vec2i(in.clip.xy) * TILE;
    var low = vec2i(TILE);
    var high = vec2i();
    // These are of the row above: its ends, whether it has an object, and whether it changes.
    var ends = vec2u();
    var filled = false;
    var changed = false;
    for (var y = 0; y <= TILE; y++) {
        let first = slot_at(corner + vec2i(0, y));
        var last = first;
        var span = vec2i(TILE, 0);
        for (var x = 1; x <= TILE; x++) {
            let slot = slot_at(corner + vec2i(x, y));
            span = select(span, vec2i(min(span.x, x - i32(last != 0u)), x + i32(slot != 0u)), slot != last);
            last = slot;
        }
        let fills = span.y > 0 || first != 0u;
        // Where two rows differ, that ends at a change in one of them, or else at the tile's side.
        span = select(span, vec2i(0, TILE + 1), (vec2u(first, last) != ends) & vec2(y > 0));
        let changes = span.y > 0;
        low = select(low, min(low, vec2i(span.x, y - i32(filled))), changes);
        high = select(high, vec2i(max(high.x, span.y), y + i32(fills)), changes || changed);
        ends = vec2u(first, last);
        filled = fills;
        changed = changes;
    }
    return vec4f(vec4i(low, high)) / 255.0;
}
