{{define "alpha"}}
    // A fragment stage of the user's own has no alpha that can be known.
    var alpha = 0.5;
    {{if not .Defines.fragment_main}}
    {{if .TwoSided}}engine_side = select(-1.0, 1.0, front);{{end}}
    {{if .Over}}alpha{{else}}_{{end}} = {{if .Defines.surface}}surface{{else}}standard_surface{{end}}(in).alpha;
    var light = vec3f();
    {{.Hook "finish"}}
    {{end}}
{{end}}

// Writes the depth of what hides all that is behind it.
{{define "find solid"}}
@fragment
fn engine_stage(in: Fragment, @builtin(front_facing) front: bool) {
    {{.Hook "alpha"}}
    if alpha < 0.999 {
        discard;
    }
}
{{end}}

// Where no layer is found, the nearest depth stays, and nothing more blends.
{{define "start layer"}}
@fragment
fn fragment_main() -> @builtin(frag_depth) f32 {
    return 1.0;
}
{{end}}

// Writes the depth of what shows in front of the last layer.
{{define "find layer"}}
{{.Image "last_layer"}}

@fragment
fn engine_stage(in: Fragment, @builtin(front_facing) front: bool{{if .Multisampled "last_layer"}}, @builtin(sample_index) index: u32{{end}}) {
    {{.Hook "alpha"}}
    if alpha <= 0.0 || in.clip.z <= textureLoad(engine_last_layer, vec2i(in.clip.xy), {{if .Multisampled "last_layer"}}i32(index){{else}}0{{end}}) {
        discard;
    }
}
{{end}}
