// What a dielectric reflects: KHR_materials_ior, _specular and _pbrSpecularGlossiness.

{{define "material"}}
{{if .Fields.ior}}engine_extensions.ior = material.ior;{{end}}
{{if .Fields.specular}}
    engine_extensions.specular = material.specular * {{.Texel "specular_map"}}.a;
    engine_extensions.specular_color = material.specular_color * {{.Texel "specular_color_map"}}.rgb;
{{end}}
{{if .Fields.glossiness}}{
    let texel = {{.Texel "specular_glossiness_map"}};
    // This is a dielectric that reflects as much as it is told to.
    engine_extensions.ior = 1.5;
    engine_extensions.specular_color = material.glossy_specular * texel.rgb / 0.04;
    s.metallic = 0.0;
    s.roughness = 1.0 - material.glossiness * texel.a;
}{{end}}
{{end}}

{{define "lobes"}}{{if .Uses "ior" "specular" "specular_color" "glossiness"}}{
    let amplitude = 1.0 - 2.0 / (engine_extensions.ior + 1.0);
    s.rim = saturate(engine_extensions.specular);
    s.dielectric = saturate(amplitude * amplitude * engine_extensions.specular_color) * s.rim;
}{{end}}{{end}}
