// Draws rectangles of whole pixels: glyphs from the atlas, and boxes with round corners.

struct Quad {
    // Pairs of 16-bit numbers. The corner is from the anchor. A box has the texel BOX, and its radius.
    corner: u32,
    size: u32,
    texel: u32,
    // How far into its glyph the corner is, and how many of the glyph's pixels a texel spans.
    clipped: u32,
    shrink: u32,
    color: u32,
    anchor: u32,
}

// A point of the world in two parts, or else one of the viewport, in fractions.
struct Anchor {
    high: vec3f,
    in_world: u32,
    low: vec3f,
}

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) within: vec2f,
    @location(1) @interpolate(flat) size_and_texel: vec4u,
    @location(2) @interpolate(flat) color: vec4f,
    // In the glyph's texels: those that show, and the quad's corner and the side of a pixel.
    @location(3) @interpolate(flat) shown: vec4f,
    @location(4) @interpolate(flat) start_and_step: vec3f,
}

const BOX = 0xffffu;

var<storage, read> quads: array<Quad>;
var<storage, read> anchors: array<Anchor>;
var atlas: texture_2d<f32>;
// The display's density, the least scale that the picture's height called for, and the viewport's height.
var<uniform> laid_out: vec3f;
// Zero, unless this is a replay in a window.
var<uniform> diorama_display_density: f32;

// How much larger the overlay would have been laid out for this picture than it was.
fn zoom() -> f32 {
    let density = select(laid_out.x, diorama_display_density, diorama_display_density > 0.0);
    let ratio = max(density, laid_out.y * view.viewport.w / max(laid_out.z, 1.0)) / max(laid_out.x, laid_out.y);
    return select(ratio, 1.0, abs(ratio - 1.0) < 1e-4);
}

fn halves(pair: u32) -> vec2u {
    return vec2u(pair & 0xffffu, pair >> 16u);
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> Corner {
    let quad = quads[index / 6u];
    let anchor = anchors[quad.anchor];
    let scale = zoom();
    let laid = vec2f(bitcast<vec2i>(halves(quad.corner) << vec2u(16u)) >> vec2u(16u));
    let extent = vec2f(halves(quad.size));
    var texel = halves(quad.texel);
    var corner = floor(laid * scale);
    var end = ceil((laid + extent) * scale);
    if texel.x == BOX {
        corner = round(laid * scale);
        end = max(round((laid + extent) * scale), corner + 1.0);
        texel.y = u32(f32(texel.y) * scale);
    }
    var size = vec2u(end - corner) * u32(quad.size != 0u);
    var uv = anchor.high.xy;
    if anchor.in_world != 0u {
        // The max keeps a compiler from reordering the sum, which would lose the low parts.
        let seen = view.clip_from_eye * vec4f(max(anchor.high - view.eye_high, vec3f(-3e38)) + (anchor.low - view.eye_low), 1.0);
        uv = view.crop.xy + view.crop.zw * (seen.xy / seen.w * vec2f(0.5, -0.5) + 0.5);
        size *= u32(seen.w > 0.0);
    }
    let within = vec2f(size * (vec2u(0x32u, 0x2cu) >> vec2u(index % 6u) & vec2u(1u)));
    // Points often lie on whole and half pixels, where the screens of a wall could round apart.
    let pixel = floor(uv * view.viewport.zw + 0.4375) + corner + within;
    let drawn = (pixel / view.viewport.zw - view.crop.xy) / view.crop.zw;

    let c = unpack4x8unorm(quad.color);
    // Recordings store this shader, so it cannot rely on the engine's private functions.
    let light = select(pow((c.rgb + 0.055) / 1.055, vec3f(2.4)), c.rgb / 12.92, c.rgb <= vec3f(0.04045));
    let clipped = vec2f(halves(quad.clipped));
    let shrink = f32(max(quad.shrink, 1u));
    return Corner(
        vec4f(drawn * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), within, vec4u(size, texel), vec4f(light, c.a),
        vec4f(floor((clipped + 0.5) / shrink), floor((clipped + extent - 0.5) / shrink)), vec3f(corner / scale - laid + clipped, 1.0 / scale) / shrink,
    );
}

// Filters the glyph with a tent, which at its own size reads one texel.
fn glyph_cover(in: Corner, pixel: vec2f) -> f32 {
    let reach = max(in.start_and_step.z, 1.0);
    let middle = in.start_and_step.xy + (pixel + 0.5) * in.start_and_step.z - 0.5;
    let first = floor(middle - reach) + 1.0;
    var sum = vec2f(0.0);
    for (var y = first.y; y < middle.y + reach; y += 1.0) {
        for (var x = first.x; x < middle.x + reach; x += 1.0) {
            let at = vec2f(x, y);
            let held = clamp(at, in.shown.xy, in.shown.zw);
            let weights = reach - abs(at - middle);
            sum += weights.x * weights.y * vec2f(textureLoad(atlas, in.size_and_texel.zw + vec2u(held), 0).r * f32(all(held == at)), 1.0);
        }
    }
    return saturate(sum.x / sum.y);
}

@fragment
fn fragment_main(in: Corner) -> @location(0) vec4f {
    let size = vec2f(in.size_and_texel.xy);
    let texel = in.size_and_texel.zw;
    let pixel = clamp(floor(in.within), vec2f(0.0), size - 1.0);
    var cover = 1.0;
    if texel.x != BOX {
        // Blending is in linear light, which would make light text bold and dark text thin.
        let plain = glyph_cover(in, pixel);
        cover = mix(1.0 - pow(1.0 - plain, 1.6), pow(plain, 1.6), sqrt(dot(in.color.rgb, vec3f(0.3, 0.6, 0.1))));
    } else if texel.y > 0u {
        let radius = f32(texel.y);
        cover = saturate(radius + 0.5 - length(max(abs(pixel + 0.5 - size / 2.0) - size / 2.0 + radius, vec2f(0.0))));
    }
    return vec4f(in.color.rgb, 1.0) * in.color.a * cover;
}
