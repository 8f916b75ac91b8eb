{{define "fragment"}}{{.Image "last_layer"}}{{.Image "nearest_layer"}}{{end}}

// What is left after the last layer is tested against that, and so must test the other end itself.
{{define "finish"}}{{if and (.Reads "nearest_layer") (not .Stage)}}
    if in.clip.z >= textureLoad(engine_nearest_layer, vec2i(in.clip.xy), 0) {
        discard;
    }
{{end}}{{end}}

// Starts a fragment stage that finds layers.
{{define "finder"}}
{{$samples := or (.Multisampled "last_layer") (.Multisampled "nearest_layer")}}
@fragment
fn engine_stage(in: Fragment, @builtin(front_facing) front: bool{{if $samples}}, @builtin(sample_index) index: u32{{end}}) {
    let sample = {{if $samples}}i32(index){{else}}0{{end}};
    // A fragment stage of the user's own has no alpha that can be known.
    var alpha = 0.5;
    {{if not .Defines.fragment_main}}
    {{if .TwoSided}}engine_side = select(-1.0, 1.0, front);{{end}}
    {{if and .Over (not .Glass)}}alpha{{else}}_{{end}} = {{if .Defines.surface}}surface{{else}}standard_surface{{end}}(in).alpha;
    var light = vec3f();
    {{.Hook "finish"}}
    {{end}}
    {{if .Reads "nearest_layer"}}
    if in.clip.z >= textureLoad(engine_nearest_layer, vec2i(in.clip.xy), sample) {
        discard;
    }
    {{end}}
{{end}}

// Writes the depth of what hides all that is behind it.
{{define "find solid"}}{{.Hook "finder"}}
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
{{define "find layer"}}{{.Hook "finder"}}
    if alpha <= 0.0 || in.clip.z {{if eq .Stage "find layer"}}<={{else}}<{{end}} textureLoad(engine_last_layer, vec2i(in.clip.xy), sample) {
        discard;
    }
}
{{end}}

// Likewise, or of what is at it.
{{define "find first layer"}}{{.Hook "find layer"}}{{end}}
