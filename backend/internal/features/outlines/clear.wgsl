// Empties the mask, its depth and both images of ways.

struct Images {
    @location(0) mask: vec4f,
    @location(1) first: vec4f,
    @location(2) second: vec4f,
}

@vertex
fn vertex_main(@location(0) rectangle: vec4f, @builtin(vertex_index) index: u32) -> Corner {
    return corner_of(rectangle, index);
}

@fragment
fn fragment_main() -> Images {
    return Images();
}
