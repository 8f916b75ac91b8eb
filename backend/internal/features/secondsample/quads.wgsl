// Draws rectangles at the nearest depth. Each has two opposite corners, in clip space.

@vertex
fn vertex_main(@location(0) rectangle: vec4f, @builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(select(rectangle.xy, rectangle.zw, vec2u(corner & 1u, corner >> 1u) == vec2u(1u)), 1.0, 1.0);
}
