{{define "view"}}
    occlusion_strength: f32,
    occlusion_metres: f32,
    occlusion_pixels: f32,
{{end}}

{{define "lighting"}}{{if or (.Reads "occlusion") (eq .Stage "find occlusion")}}
{{.Image "occlusion"}}

// A texel of occlusion stands for every other pixel of the whole viewport, whatever the crop. This is the first of those.
fn engine_first_occluded() -> vec2i {
    let first = engine_drawn_pixels().xy;
    return first + ((first - vec2i(floor(view.viewport.xy + 0.25))) & vec2i(1));
}

// A texel is a float: how far ahead its surface is, with the share of light that reaches it in the low byte.
fn engine_pack_occlusion(ahead: f32, open: f32) -> vec4f {
    return vec4f(bitcast<f32>((bitcast<u32>(ahead) & 0xffffff00u) | u32(saturate(open) * 255.0 + 0.5)));
}

{{if .Reads "occlusion"}}
// Returns those two. Texels count from the first.
fn engine_occlusion_at(texel: vec2i) -> vec2f {
    let drawn = engine_drawn_pixels();
    let packed = textureLoad(engine_occlusion, drawn.xy + clamp(texel, vec2i(), max(drawn.zw - engine_first_occluded(), vec2i()) / 2), 0).r;
    return vec2f(packed, f32(bitcast<u32>(packed) & 0xffu) / 255.0);
}
{{end}}
{{end}}{{end}}

// Averages the texels of one period of the pattern, where they lie on the same surface.
{{define "blur occlusion"}}
@fragment
fn fragment_main(in: Screen) -> @location(0) vec4f {
    let texel = vec2i(in.clip.xy) - engine_drawn_pixels().xy;
    let own = engine_occlusion_at(texel);
    var sum = vec2f(own.y, 1.0) * 1e-3;
    // A CPU driver leaves a loop where there is no surface.
    for (var more = own.x < ENGINE_NO_SURFACE / 2.0; more; more = false) {
        let before = own.x - vec2f(engine_occlusion_at(texel - vec2i(1, 0)).x, engine_occlusion_at(texel - vec2i(0, 1)).x);
        let after = vec2f(engine_occlusion_at(texel + vec2i(1, 0)).x, engine_occlusion_at(texel + vec2i(0, 1)).x) - own.x;
        let slope = select(after, before, abs(before) < abs(after));
        let tolerance = 12.0 * engine_pixel_size(own.x) + abs(slope.x) + abs(slope.y) + 1e-4 * abs(own.x);
        for (var i = 0; i < 25; i++) {
            let offset = vec2i(i % 5, i / 5) - 2;
            let other = engine_occlusion_at(texel + offset);
            let shares = select(vec2f(1.0), vec2f(0.5), abs(offset) == vec2i(2));
            sum += vec2f(other.y, 1.0) * shares.x * shares.y * saturate(2.0 - 2.0 * abs(other.x - own.x - dot(slope, vec2f(offset))) / tolerance);
        }
    }
    return engine_pack_occlusion(own.x, sum.x / sum.y);
}
{{end}}

// Of the four texels around a fragment, those at its own depth count most, so nothing spills over an outline.
{{define "surface"}}{{if and (.Reads "occlusion") .Lit (or .ShadowOnly (not .Blend))}}{
    let at = (in.clip.xy - 0.5 - vec2f(engine_first_occluded())) / 2.0;
    let ahead = engine_ahead(in.clip.z);
    let tolerance = engine_pixel_size(ahead) + 2.0 * fwidth(ahead) + 1e-4 * abs(ahead);
    var sum = vec2f(1e-9);
    {{range 4}}{
        let corner = floor(at) + vec2f({{.}} % 2, {{.}} / 2);
        let texel = engine_occlusion_at(vec2i(corner));
        let near = 1.001 - abs(at - corner);
        let apart = max(abs(texel.x - ahead) / tolerance, 1.0);
        sum += vec2f(texel.y, 1.0) * near.x * near.y / (apart * apart * apart);
    }{{end}}
    s.occlusion = min(s.occlusion, pow(max(sum.x / sum.y, 1e-6), view.occlusion_strength));
}{{end}}{{end}}

{{define "types"}}const ENGINE_NO_SURFACE = 1e30;{{end}}
