// KHR_materials_iridescence, which follows Belcour and Barla (2017).

{{define "material"}}{{if .Fields.iridescence}}
    engine_extensions.iridescence = material.iridescence * {{.Texel "iridescence_map"}}.r;
    engine_extensions.iridescence_ior = material.iridescence_ior;
    engine_extensions.iridescence_thickness = mix(material.iridescence_min_thickness, material.iridescence_thickness, {{.Texel "iridescence_thickness_map"}}.g);
{{end}}{{end}}

{{define "lighting"}}{{if .Uses "iridescence"}}
// The colour that two waves add, whose paths differ by some nanometres and by a phase. The eye's
// X, Y and Z respond to frequency as Gaussians do, with a second one for X last.
fn engine_interference(path: f32, phase: vec3f) -> vec3f {
    const SHARES = vec4f(0.8466, 1.0002, 1.0011, 0.1539);
    const FREQUENCIES = vec4f(1.6810e-3, 1.7953e-3, 2.2084e-3, 2.2399e-3);
    const VARIANCES = vec4f(4.3278e-9, 9.3046e-9, 6.6121e-9, 4.5282e-9);
    const RGB_FROM_XYZ = mat3x3f(3.24045, -0.96927, 0.05564, -1.53714, 1.87601, -0.20403, -0.49853, 0.04156, 1.05723);
    let turn = 2.0 * ENGINE_PI * path;
    let seen = SHARES * cos(FREQUENCIES * turn + phase.rgbr) * exp(-VARIANCES * turn * turn);
    return RGB_FROM_XYZ * vec3f(seen.x + seen.w, seen.yz);
}

// What the film reflects, seen at this cosine, over a base that would reflect this much head-on.
fn engine_film(cosine: f32, base: vec3f) -> vec3f {
    let ior = max(engine_extensions.iridescence_ior, 1.0);
    let within = sqrt(saturate(1.0 - (1.0 - cosine * cosine) / (ior * ior)));
    let amplitude = sqrt(clamp(base, vec3f(), vec3f(0.9999)));
    let base_ior = (1.0 + amplitude) / (1.0 - amplitude);
    let top_amplitude = (ior - 1.0) / (ior + 1.0);
    let bottom_amplitude = (base_ior - ior) / (base_ior + ior);
    let top = mix(top_amplitude * top_amplitude, 1.0, engine_grazing(cosine));
    let bottom = mix(bottom_amplitude * bottom_amplitude, vec3f(1.0), engine_grazing(within));

    let path = 2.0 * ior * engine_extensions.iridescence_thickness * within;
    let phase = select(vec3f(ENGINE_PI), vec3f(), base_ior < vec3f(ior));
    let round_trip = clamp(top * bottom, vec3f(1e-5), vec3f(0.9999));
    let returned = (1.0 - top) * (1.0 - top) * bottom / (1.0 - round_trip);
    let waves = sqrt(round_trip) * engine_interference(path, phase) + round_trip * engine_interference(2.0 * path, 2.0 * phase);
    return saturate(top + returned + 2.0 * (returned - (1.0 - top)) * waves);
}
{{end}}{{end}}

{{define "lobe fields"}}{{if .Uses "iridescence"}}
    // The film's strength, and what it reflects over the dielectric and over the metal.
    film: f32,
    films: mat2x3f,
{{end}}{{end}}

{{define "lobes"}}{{if .Uses "iridescence"}}{
    let cosine = saturate(dot(s.normal, s.to_eye));
    s.film = saturate(engine_extensions.iridescence) * saturate(engine_extensions.iridescence_thickness);
    s.films = mat2x3f(engine_film(cosine, s.dielectric), engine_film(cosine, s.color));
}{{end}}{{end}}

{{define "reflection"}}{{if .Uses "iridescence"}}
    dielectric = mix(dielectric, s.films[0], s.film);
    metal = mix(metal, s.films[1], s.film);
{{end}}{{end}}

{{define "bounces"}}{{if .Uses "iridescence"}}
    dielectric = dielectric * (1.0 - s.film) + engine_bounces(s.films[0], 0.0, vec2f(split.x + split.y, 0.0)) * s.film;
    metal = metal * (1.0 - s.film) + engine_bounces(s.films[1], 0.0, vec2f(split.x + split.y, 0.0)) * s.film;
{{end}}{{end}}
