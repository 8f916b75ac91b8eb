
// Stretches an image over a rectangle.

var picture: texture_2d<f32>;
var picture_sampler: sampler;

@fragment
fn fragment_main(in: Corner) -> @location(0) vec4f {
    let size = in.ends.zw - in.ends.xy;
    let texels = vec2f(textureDimensions(picture)) / abs(size);
    // Several taps along the axis that is squeezed more keep the other one sharp.
    let most = max(texels.x, texels.y);
    let taps = clamp(floor(most / max(min(texels.x, texels.y), 1.0) + 0.5), 1.0, 16.0);
    let way = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), texels.x > texels.y);
    var sum = vec4f(0.0);
    for (var i = 0.5; i < taps; i += 1.0) {
        let uv = (floor(in.pixel) + 0.5 + way * (i / taps - 0.5) - in.ends.xy) / size;
        let texel = textureSampleLevel(picture, picture_sampler, uv, log2(max(most / taps, 1.0)));
        sum += vec4f(texel.rgb, 1.0) * texel.a;
    }
    return sum / taps * vec4f(in.color.rgb, 1.0) * in.color.a;
}
