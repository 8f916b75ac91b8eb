// KHR_materials_transmission, _volume and _dispersion. Glass shows a copy of what was drawn before it.

{{define "view"}}glass_reach: f32,{{end}}

{{define "varyings"}}{{if .Fields.volume_thickness}}@location(10) @interpolate(flat) engine_scale: f32,{{end}}{{end}}

{{define "outputs"}}{{if .Fields.volume_thickness}}out.engine_scale = (length(x.xyz) + length(y.xyz) + length(z.xyz)) / 3.0;{{end}}{{end}}

{{define "material"}}
{{if .Fields.transmission}}engine_extensions.transmission = material.transmission * {{.Texel "transmission_map"}}.r;{{end}}
{{if .Fields.volume_thickness}}
    engine_extensions.volume_thickness = material.volume_thickness * {{.Texel "volume_thickness_map"}}.g * in.engine_scale;
    engine_extensions.absorption = material.absorption;
{{end}}
{{if .Fields.dispersion}}engine_extensions.dispersion = material.dispersion;{{end}}
{{end}}

{{define "lighting"}}{{if and (.Uses "transmission") (.Reads "backdrop")}}
{{.Image "backdrop"}}

// Reads a mipmap around a pixel, and only its texels that are wholly in the viewport.
fn engine_backdrop_at(pixel: vec2f, level: f32) -> vec4f {
    let texel = exp2(ceil(level));
    let drawn = vec4f(engine_drawn_pixels());
    let at = min(max(pixel, (ceil(drawn.xy / texel) + 0.5) * texel), (floor((drawn.zw + 1.0) / texel) - 0.5) * texel);
    return textureSampleLevel(engine_backdrop, engine_sampler, at / vec2f(textureDimensions(engine_backdrop)), level);
}

fn engine_project(from_eye: vec3f) -> vec2f {
    let clip = view.clip_from_eye * vec4f(from_eye, 1.0);
    return view.viewport.xy + view.viewport.zw * (view.crop.xy + view.crop.zw * (clip.xy / max(clip.w, 1e-30) * vec2f(0.5, -0.5) + 0.5));
}

// What is seen through glass of this index of refraction, blurred over some pixels.
fn engine_seen_through(s: EngineLobes, from_eye: vec3f, ior: f32, blur: f32) -> vec4f {
    // The second sample is at a corner of the backdrop's pixel.
    var pixel = round((engine_project(from_eye) - fract(view.viewport.xy)) * 2.0) / 2.0;
    {{if .Uses "volume_thickness"}}
    let shift = engine_project(from_eye + refract(-s.to_eye, s.normal, 1.0 / max(ior, 1.0)) * engine_extensions.volume_thickness) - engine_project(from_eye);
    var bent = pixel + shift * min(1.0, view.glass_reach / max(length(shift), 1e-6));
    {{if .Reads "opaque_depth"}}
    // Light does not come through from what is in front.
    let clip = view.clip_from_eye * vec4f(from_eye, 1.0);
    let drawn = engine_drawn_pixels();
    var nearest = 0.0;
    {{range 4}}
    nearest = max(nearest, textureLoad(engine_opaque_depth, clamp(vec2i(bent + 2.0 * vec2f({{.}} % 2, {{.}} / 2) - 1.0), drawn.xy, drawn.zw), 0));
    {{end}}
    bent = select(bent, pixel, nearest * clip.w > clip.z);
    {{end}}
    pixel = bent;
    {{end}}
    // Four taps hide the mipmap's squares, and clear glass needs only one.
    let taps = select(1.0, 4.0, blur > 1.5);
    let spread = max(blur - 1.5, 0.0) / 3.0;
    var sum = vec4f();
    for (var i = 0.0; i < taps; i += 1.0) {
        let corner = vec2f(i % 2.0, floor(i / 2.0)) * 2.0 - 1.0;
        sum += engine_backdrop_at(pixel + corner * spread, log2(1.0 + 2.0 * spread));
    }
    return sum / taps;
}

fn engine_behind(s: EngineLobes, from_eye: vec3f) -> vec4f {
    // Frosting blurs by a share of the viewport, which doubles with each eighth of roughness.
    let blur = select(0.0, min(1.0 + (exp2(8.0 * s.frosting) - 1.0) * view.viewport.w / 256.0, view.glass_reach / 2.0), s.frosting > 0.05 && textureNumLevels(engine_backdrop) > 1u);
    var behind = engine_seen_through(s, from_eye, engine_extensions.ior, blur);
    {{if .Uses "dispersion"}}
    let apart = (engine_extensions.ior - 1.0) * engine_extensions.dispersion / 40.0;
    behind.r = engine_seen_through(s, from_eye, engine_extensions.ior - apart, blur).r;
    behind.b = engine_seen_through(s, from_eye, engine_extensions.ior + apart, blur).b;
    {{end}}
    // It has been through the fog before the glass already, and is about to again.
    let fog = fogged(vec3f(), from_eye);
    return vec4f(max(behind.rgb - fog * behind.a, vec3f()) / max(fogged(vec3f(1.0), from_eye) - fog, vec3f(1e-3)), behind.a);
}
{{end}}{{end}}

{{define "lobe fields"}}{{if .Uses "transmission"}}
    // The share of the light that enters which comes out on the other side, and how rough that finds the surface.
    through: vec3f,
    frosting: f32,
{{end}}{{end}}

{{define "lobes"}}{{if .Uses "transmission"}}
    s.through = s.color * (saturate(engine_extensions.transmission) * (1.0 - s.metallic)) * exp(-engine_extensions.absorption * engine_extensions.volume_thickness);
    s.diffuse *= 1.0 - saturate(engine_extensions.transmission);
    s.frosting = saturate(given.roughness) * saturate(2.0 * engine_extensions.ior - 2.0);
{{end}}{{end}}

{{define "direct layers"}}{{if .Uses "transmission"}}{
    // A light behind the surface shows as its mirror image would.
    let mirrored = reflect(to_light, s.normal);
    let entering = 1.0 - mix(engine_most(s.dielectric), s.rim, engine_grazing(dot(s.to_eye, engine_unit(mirrored + s.to_eye))));
    light += s.through * entering * engine_facets(s.normal, s.to_eye, mirrored, engine_roughness(s.frosting)) * saturate(dot(s.normal, mirrored));
}{{end}}{{end}}

{{define "shown"}}{{if and (.Uses "transmission") (.Reads "backdrop")}}{
    let behind = engine_behind(s, from_eye);
    let through = s.through * entering;
    let seen = behind.rgb * through;
    // What is behind has been tone mapped. So the surface adds what its light would add to that.
    shown = seen + max(engine_displayed(light + seen / view.exposure) - engine_displayed(seen / view.exposure), vec3f());
    // Alpha cannot tint, so where nothing is behind, the tint is right over white.
    let least = min(min(through.r, through.g), through.b);
    shown += (through - least) * (1.0 - behind.a);
    engine_cover = saturate(max(1.0 - least * (1.0 - behind.a), max(engine_most(shown), 0.01)));
}{{end}}{{end}}

// Thin glass casts a shadow where it stops most of the light.
{{define "shadow of glass"}}
@fragment
fn engine_stage(in: Fragment) {
    let s = standard_surface(in);
    if engine_extensions.transmission * (1.0 - s.metallic) >= 0.5{{if .Mask}} || s.alpha < material.alpha_cutoff{{end}} {
        discard;
    }
}
{{end}}

// What is drawn behind glass is tested against the glass's depth, and so must test the rest itself.
{{define "fragment"}}{{.Image "opaque_depth"}}{{end}}

{{define "finish"}}{{if and (.Reads "opaque_depth") .DrawsBehind}}{
    var farthest = textureLoad(engine_opaque_depth, vec2i(in.clip.xy), 0);
    {{if .Multisampled "opaque_depth"}}{{range 3}}
    farthest = min(farthest, textureLoad(engine_opaque_depth, vec2i(in.clip.xy), {{.}} + 1));
    {{end}}{{end}}
    if in.clip.z < farthest {
        discard;
    }
}{{end}}{{end}}
