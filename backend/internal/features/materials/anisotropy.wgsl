// KHR_materials_anisotropy.

{{define "material"}}{{if .Uses "anisotropy"}}{
    var way = vec2f(1.0, 0.0);
    {{if .Fields.anisotropy}}
    engine_extensions.anisotropy = material.anisotropy;
    {{if .ExtensionUVs.anisotropy_map}}
    let texel = {{.Texel "anisotropy_map"}};
    way = texel.rg * 2.0 - 1.0;
    engine_extensions.anisotropy *= texel.b;
    {{end}}
    way = way * cos(material.anisotropy_rotation) + vec2f(-way.y, way.x) * sin(material.anisotropy_rotation);
    {{end}}
    let uv = {{or .Maps.normal .ExtensionUVs.anisotropy_map (and (or .Custom .UV0) "in.uv0") "vec2f()"}};
    engine_extensions.anisotropy_direction = engine_axes(in, engine_mesh_normal(in), uv) * way;
}{{end}}{{end}}

{{define "lobe fields"}}{{if .Uses "anisotropy"}}
    // The way that highlights stretch, the way across that, and the squares of the roughness in each.
    along: vec3f,
    across: vec3f,
    alphas: vec2f,
{{end}}{{end}}

{{define "lobes"}}{{if .Uses "anisotropy"}}{
    s.across = engine_unit(cross(s.normal, engine_extensions.anisotropy_direction));
    s.along = cross(s.across, s.normal);
    // A mesh with neither tangents nor texture coordinates has no direction.
    let strength = saturate(engine_extensions.anisotropy) * dot(s.across, s.across);
    s.alphas = mix(vec2f(s.roughness * s.roughness), vec2f(1.0), vec2f(strength * strength, 0.0));
    // Grooves mirror the surroundings as cylinders would.
    let bend = 1.0 - strength * (1.0 - s.roughness);
    mirror = engine_unit(mix(engine_unit(s.to_eye - s.across * dot(s.to_eye, s.across)), s.normal, bend * bend * bend * bend));
}{{end}}{{end}}

{{define "reflection"}}{{if .Uses "anisotropy"}}{
    let axes = mat3x3f(s.along, s.across, s.normal);
    let stretch = vec3f(s.alphas, 1.0);
    let slope = half * axes / stretch;
    let spread = max(dot(slope, slope), 1e-6);
    let nv = saturate(dot(s.normal, s.to_eye));
    let visibility = min(0.5 / max(nl * length(s.to_eye * axes * stretch) + nv * length(to_light * axes * stretch), 1e-6), 1.0);
    facets = select(facets, visibility / (ENGINE_PI * s.alphas.x * s.alphas.y * spread * spread), s.alphas.x > s.alphas.y);
}{{end}}{{end}}
