
// Draws glyphs from the atlas, rectangles with round corners, and lines.

var atlas: texture_2d<f32>;

// Filters the glyph with a tent, which at its own size reads one texel.
fn glyph_cover(in: Corner, pixel: vec2f) -> f32 {
    let reach = max(in.sizes.z, 1.0);
    let middle = in.sizes.xy + (pixel - in.beyond.xy) * in.sizes.z - 0.5;
    let first = floor(middle - reach) + 1.0;
    var sum = vec2f(0.0);
    for (var y = first.y; y < middle.y + reach; y += 1.0) {
        for (var x = first.x; x < middle.x + reach; x += 1.0) {
            let at = vec2f(x, y);
            let held = clamp(at, in.ends.xy, in.ends.zw);
            let weights = reach - abs(at - middle);
            sum += weights.x * weights.y * vec2f(textureLoad(atlas, vec2u(in.beyond.zw + held), 0).r * f32(all(held == at)), 1.0);
        }
    }
    let plain = saturate(sum.x / sum.y);
    // Blending is in linear light, which would make light text bold and dark text thin.
    return mix(1.0 - pow(1.0 - plain, 1.6), pow(plain, 1.6), sqrt(dot(in.color.rgb, vec3f(0.3, 0.6, 0.1))));
}

fn rectangle_cover(in: Corner, pixel: vec2f) -> f32 {
    let radius = in.sizes.y;
    let past = max(min(in.ends.xy, in.ends.zw) - pixel, pixel - max(in.ends.xy, in.ends.zw)) + radius;
    let depth = radius - length(max(past, vec2f(0.0))) - min(max(past.x, past.y), 0.0);
    return saturate(depth + 0.5) - select(saturate(depth + 0.5 - in.sizes.x), 0.0, in.form == FILL);
}

fn segment_distance(pixel: vec2f, start: vec2f, end: vec2f) -> f32 {
    let step = end - start;
    return length(pixel - start - step * saturate(dot(pixel - start, step) / max(dot(step, step), 1e-12)));
}

// A pixel near a join belongs to the nearer segment, or else to the earlier, so that it is blended once.
fn segment_cover(in: Corner, pixel: vec2f) -> f32 {
    const TIE = 0.0037;
    let away = segment_distance(pixel, in.ends.xy, in.ends.zw);
    let last = (in.form & JOINS_LAST) != 0u && segment_distance(pixel, in.beyond.xy, in.ends.xy) - away <= TIE;
    let next = (in.form & JOINS_NEXT) != 0u && away - segment_distance(pixel, in.ends.zw, in.beyond.zw) > TIE;
    return select(saturate(max(in.sizes.x, 1.0) / 2.0 + 0.5 - away) * min(in.sizes.x, 1.0), 0.0, last || next);
}

@fragment
fn fragment_main(in: Corner) -> @location(0) vec4f {
    let pixel = floor(in.pixel) + 0.5;
    var cover = 0.0;
    if in.form == GLYPH {
        cover = glyph_cover(in, pixel);
    } else if in.form < SEGMENT {
        cover = rectangle_cover(in, pixel);
    } else {
        cover = segment_cover(in, pixel);
    }
    return vec4f(in.color.rgb, 1.0) * in.color.a * cover;
}
