// Empties rectangles of a shadow map. Each is four bytes: its corners, in 128ths of the viewport.

@vertex
fn vertex_main(@location(0) rectangle: u32, @builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    let at = vec2u(rectangle >> (16u * (corner & 1u)), rectangle >> (8u + 16u * (corner >> 1u))) & vec2u(0xffu);
    return vec4f(vec2f(at) / 64.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment_main() {}
