{{define "fragment"}}{{if or (.Slanted "color") (.Slanted "emissive")}}
// Reads a map in a row of taps along the longer side of the pixel's footprint. A sampler could do
// that, but on a driver that runs on the CPU it nearly doubles the time of a frame.
fn engine_sample_slanted(map: texture_2d<f32>, filtering: sampler, uv: vec2f, bias: f32) -> vec4f {
    // A footprint may be this many times as long as it is wide before it takes more taps, up to MOST.
    const SLACK = 2.0;
    const MOST = 9.0;
    let size = vec2f(textureDimensions(map));
    let across = dpdx(uv) * size;
    let down = dpdy(uv) * size;
    let longer = select(down, across, dot(across, across) > dot(down, down));
    let length = sqrt(max(dot(longer, longer), 1e-20));
    let width = max(abs(across.x * down.y - across.y * down.x) / length, 1.0);
    let taps = clamp(length / (width * SLACK), 1.0, MOST);
    var sum = textureSampleBias(map, filtering, uv, bias - log2(taps));
    let step = longer / (taps * size);
    let level = log2(length / taps) + bias;
    // The outermost pair fades in, so that no line shows where their number changes.
    for (var i = 1.0; 2.0 * i - 1.0 < taps; i += 1.0) {
        let pair = textureSampleLevel(map, filtering, uv + step * i, level) + textureSampleLevel(map, filtering, uv - step * i, level);
        sum += pair * min((taps + 1.0) / 2.0 - i, 1.0);
    }
    return sum / taps;
}
{{end}}{{end}}

{{define "surface"}}{{if and .PBR .Normals .Options.Antialiased}}{
    // The normals within a pixel are one more kind of roughness (Tokuyoshi and Kaplanyan, 2019).
    let n = engine_unit(in.normal);
    engine_spread = min((dot(dpdx(n), dpdx(n)) + dot(dpdy(n), dpdy(n))) / ENGINE_PI, 0.18);
}{{end}}{{end}}
