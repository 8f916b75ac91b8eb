{{define "fragment"}}{{if .Slanted}}
// Reads a map in a row of taps along the longer side of the pixel's footprint. A sampler could do
// that, but on a driver that runs on the CPU it nearly doubles the time of a frame.
fn engine_sample_slanted(map: texture_2d<f32>, filtering: sampler, uv: vec2f, bias: f32) -> vec4f {
    // A footprint may be this many times as long as it is wide before it takes more taps, up to MOST.
    const SLACK = 2.5;
    const MOST = 8.0;
    let size = vec2f(textureDimensions(map));
    let across = dpdx(uv) * size;
    let down = dpdy(uv) * size;
    let longer = select(down, across, dot(across, across) > dot(down, down));
    let squared = dot(longer, longer);
    let taps = min(squared / (SLACK * max(abs(across.x * down.y - across.y * down.x), sqrt(squared) + 1e-9)), MOST);
    var color = textureSampleBias(map, filtering, uv, bias);
    // All that most pixels do not need is in the loop, which a CPU driver then skips. The first pair of taps
    // takes over from the plain one gradually, and each later pair fades in, so that no line shows.
    for (var i = 0.5; taps > max(2.0 * i - 1.0, 1.0); i += 1.0) {
        let step = longer * i / (size * max(taps, 2.0));
        let level = log2(squared / (taps * taps)) / 2.0 + bias;
        let pair = textureSampleLevel(map, filtering, uv + step, level) + textureSampleLevel(map, filtering, uv - step, level);
        let weight = min(taps / 2.0 - i + 0.5, 1.0);
        color = mix(color, pair / 2.0, select(weight / (i - 0.5 + weight), min(taps - 1.0, 1.0), i < 1.0));
    }
    return color;
}
{{end}}{{end}}

{{define "lighting"}}{{if .Curved}}var<private> engine_spread = 0.0;{{end}}{{end}}

{{define "roughness"}}{{if .Curved}}r = sqrt(sqrt(min(r * r * r * r + engine_spread, 1.0)));{{end}}{{end}}

{{define "surface"}}{{if .Curved}}{
    // The normals within a pixel are one more kind of roughness (Tokuyoshi and Kaplanyan, 2019).
    let n = engine_unit(in.normal);
    engine_spread = min((dot(dpdx(n), dpdx(n)) + dot(dpdy(n), dpdy(n))) / ENGINE_PI, 0.18);
}{{end}}{{end}}
