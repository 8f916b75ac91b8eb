// A wall with six windows on each floor.
var<uniform> ground: f32;
var<uniform> floor_height: f32;

// How much window lies between 0 and a coordinate, along each axis.
fn glazed(at: vec2f) -> vec2f {
    const SIZE = vec2f(0.625, 0.5);
    return floor(at) * SIZE + clamp(fract(at) - (1.0 - SIZE) / 2.0, vec2f(), SIZE);
}

fn surface(in: Fragment) -> Surface {
    var s = standard_surface(in);
    let at = vec2f(6.0 * in.uv0.x, (in.from_eye.y + view.eye_high.y - ground) / floor_height);
    // Averaging over the pixel keeps a slanting wall sharp, where a texture's mipmaps would blur it.
    let pixel = max(fwidth(at), vec2f(1e-3));
    let cover = (glazed(at + pixel / 2.0) - glazed(at - pixel / 2.0)) / pixel;
    let glass = mix(vec3f(0.02, 0.06, 0.14), vec3f(0.16, 0.3, 0.5), fract(at.y));
    s.color *= mix(vec3f(1.0), glass, cover.x * cover.y);
    // The two shady walls are unlit, so one is painted darker for their corner to show.
    s.color *= select(vec3f(1.0), vec3f(0.58, 0.62, 0.72), in.normal.x > 0.5);
    return s;
}
