// Fits light into a picture, and lays it over what is there.

var source: texture_2d<f32>;
var glow: texture_2d<f32>;
var glow_sampler: sampler;

struct Tone {
    // The part of the images that holds this viewport.
    part: vec4f,
    glow_crop: vec4f,
    bloom: f32,
    gain: f32,
    curve: u32,
}

var<uniform> tone: Tone;

@fragment
fn fragment_main(in: Screen) -> @location(0) vec4f {
    var drawn = finite(textureLoad(source, vec2i(in.clip.xy), 0));
    if tone.bloom > 0.0 {
        let spread = sample_within(glow, glow_sampler, tone.glow_crop, tone.part, in.uv, vec2f());
        drawn = vec4f(mix(drawn.rgb, spread, tone.bloom), drawn.a);
    }
    // Light with no coverage, such as a glow, is as opaque as it is bright.
    let premultiplied = max(drawn.rgb * tone.gain, vec3f());
    let alpha = saturate(max(drawn.a, select(0.0, engine_most(premultiplied), drawn.a == 0.0)));
    var light = premultiplied / max(alpha, 1e-6);
    if tone.curve == 0u {
        light = engine_neutral(light);
    } else if tone.curve == 1u {
        light = engine_aces(light);
    }
    return vec4f(saturate(light) * alpha, alpha);
}
