// Writes one colour to every attachment: to clear a viewport, which a pass's own
// clear cannot, or to stand in for a shader that failed.

{{if .Clears}}@group(0) @binding(0) var<uniform> engine_fill: vec4f;{{end}}

{{if .Sensed}}
{{.Hook "sensed stand-in"}}
{{else if .Outputs}}
struct EngineOutputs {
    {{range .Outputs}}@location({{.}}) color{{.}}: vec4f,{{end}}
}

@fragment
fn fragment_main() -> EngineOutputs {
    let color = {{if .Clears}}engine_fill{{else}}vec4f(1.0, 0.0, 1.0, 1.0){{end}};
    return EngineOutputs({{range .Outputs}}color, {{end}});
}
{{else}}
@fragment
fn fragment_main() {}
{{end}}
