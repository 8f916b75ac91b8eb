// One triangle that covers the viewport, at the far end of depth.

struct Screen {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

{{if not .Defines.vertex_main}}
@vertex
fn vertex_main(@builtin(vertex_index) corner: u32) -> Screen {
    let uv = vec2f(vec2u(corner >> 1u, corner & 1u)) * 2.0;
    return Screen(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), {{if not .Fills}}view.crop.xy + view.crop.zw * {{end}}uv);
}
{{end}}
