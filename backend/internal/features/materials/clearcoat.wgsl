// KHR_materials_clearcoat.

{{define "material"}}
{{if .Uses "clearcoat"}}engine_extensions.clearcoat_normal = engine_mesh_normal(in) * engine_side;{{end}}
{{if .Fields.clearcoat}}
    engine_extensions.clearcoat = material.clearcoat * {{.Texel "clearcoat_map"}}.r;
    engine_extensions.clearcoat_roughness = material.clearcoat_roughness * {{.Texel "clearcoat_roughness_map"}}.g;
    {{if .PBR}}{{with .ExtensionUVs.clearcoat_normal_map}}
    engine_extensions.clearcoat_normal = engine_bent_normal(in, {{.}}, {{$.Texel "clearcoat_normal_map"}}, material.clearcoat_normal_scale);
    {{end}}{{end}}
{{end}}
{{end}}

{{define "lobe fields"}}{{if .Uses "clearcoat"}}
    // The share of what the eye sees that is the coat's reflection.
    coat: f32,
    coat_normal: vec3f,
    coat_roughness: f32,
{{end}}{{end}}

{{define "lobes"}}{{if .Uses "clearcoat"}}
    s.coat_normal = select(engine_extensions.clearcoat_normal, s.normal, all(engine_extensions.clearcoat_normal == vec3f()));
    s.coat_roughness = engine_roughness(engine_extensions.clearcoat_roughness);
    s.coat = saturate(engine_extensions.clearcoat) * mix(0.04, 1.0, engine_grazing(abs(dot(s.coat_normal, s.to_eye))));
    emissive *= 1.0 - s.coat;
{{end}}{{end}}

{{define "direct layers"}}{{if .Uses "clearcoat"}}
    light = mix(light, vec3f(engine_facets(s.coat_normal, s.to_eye, to_light, s.coat_roughness) * saturate(dot(s.coat_normal, to_light))), s.coat);
{{end}}{{end}}

{{define "indirect layers"}}{{if .Uses "clearcoat"}}
    light = mix(light, engine_reflected_light(s.coat_normal, s.to_eye, s.coat_roughness), s.coat);
    entering *= 1.0 - s.coat;
{{end}}{{end}}
