// Places quads: glyphs, rectangles and the segments of lines. A fragment stage follows this.

struct Quad {
    // A shape has two points from the anchor, as floats. A glyph has pairs of 16-bit numbers: its
    // corner from the anchor, its size, its texel, and how far into the glyph that corner is.
    place: array<u32, 4>,
    // The top 4 bits are the form. A shape then has 14 each of radius, and of width in eighths. A
    // glyph has how many of its pixels a texel spans.
    look: u32,
    color: u32,
    anchor: u32,
}

// A point of the world in two parts, or else one of the viewport, in fractions. Then low is
// pixels from there, which grow with the viewport's height, as do the quads' if it stretches.
struct Anchor {
    high: vec3f,
    in_world: u32,
    low: vec3f,
    stretches: u32,
}

struct Corner {
    @builtin(position) clip: vec4f,
    // Pixels here are from the anchor.
    @location(0) pixel: vec2f,
    @location(1) @interpolate(flat) form: u32,
    @location(2) @interpolate(flat) color: vec4f,
    // A shape's two points. For a glyph, the first and last of its texels that show.
    @location(3) @interpolate(flat) ends: vec4f,
    // The points before and after a segment. For a glyph, the quad's corner and the glyph's in the atlas.
    @location(4) @interpolate(flat) beyond: vec4f,
    // A shape's width and radius. For a glyph, the quad's corner and the side of a pixel, in texels.
    @location(5) @interpolate(flat) sizes: vec3f,
}

const GLYPH = 0u;
const FILL = 1u;
const TOP = 2u;
const BOTTOM = 3u;
const LEFT = 4u;
const RIGHT = 5u;
const SEGMENT = 8u;
const JOINS_LAST = 1u;
const JOINS_NEXT = 2u;

var<storage, read> quads: array<Quad>;
var<storage, read> anchors: array<Anchor>;
// The display's density, the least scale that the picture's height called for, and the viewport's height.
var<uniform> laid_out: vec3f;
// Zero, unless this is a replay in a window.
var<uniform> diorama_display_density: f32;

fn or_one(ratio: f32) -> f32 {
    return select(ratio, 1.0, abs(ratio - 1.0) < 1e-4);
}

// How much higher the viewport is than it was when the overlay was laid out.
fn stretch() -> f32 {
    return or_one(view.viewport.w / max(laid_out.z, 1.0));
}

// How much larger the overlay would have been laid out for this picture than it was.
fn zoom() -> f32 {
    let density = select(laid_out.x, diorama_display_density, diorama_display_density > 0.0);
    return or_one(max(density, laid_out.y * stretch()) / max(laid_out.x, laid_out.y));
}

fn halves(pair: u32) -> vec2u {
    return vec2u(pair & 0xffffu, pair >> 16u);
}

fn ends_of(quad: Quad) -> vec4f {
    return bitcast<vec4f>(vec4u(quad.place[0], quad.place[1], quad.place[2], quad.place[3]));
}

// Each of these fills in the corner of a quad, which is 0 or 1 along each side.

fn glyph_corner(quad: Quad, along: vec2f, out: ptr<function, Corner>) {
    let scale = zoom();
    let laid = vec2f(bitcast<vec2i>(halves(quad.place[0]) << vec2u(16u)) >> vec2u(16u));
    let extent = vec2f(halves(quad.place[1]));
    let corner = floor(laid * scale);
    let clipped = vec2f(halves(quad.place[3]));
    let shrink = f32(max(quad.look, 1u));
    (*out).pixel = mix(corner, ceil((laid + extent) * scale), along);
    (*out).ends = floor(vec4f(clipped + 0.5, clipped + extent - 0.5) / shrink);
    (*out).beyond = vec4f(corner, vec2f(halves(quad.place[2])));
    (*out).sizes = vec3f(corner / scale - laid + clipped, 1.0 / scale) / shrink;
}

fn rectangle_corner(along: vec2f, out: ptr<function, Corner>) {
    let exact = (*out).ends;
    let low = floor(min(exact.xy, exact.zw) + 0.5);
    let high = max(floor(max(exact.xy, exact.zw) + 0.5), low + 1.0);
    let half = (high - low) / 2.0;
    let width = max(floor((*out).sizes.x + 0.5), 1.0);
    let radius = min(floor((*out).sizes.y), min(half.x, half.y));
    // The top and the bottom of an outline have its corners, and no two sides overlap.
    let inner_low = low + min(vec2f(width, max(width, ceil(radius))), floor(half));
    let inner_high = max(high - vec2f(width, max(width, ceil(radius))), inner_low);
    var part = vec4f(low, high);
    switch (*out).form {
        case TOP: { part.w = inner_low.y; }
        case BOTTOM: { part.y = inner_high.y; }
        case LEFT: { part = vec4f(low.x, inner_low.y, inner_low.x, inner_high.y); }
        case RIGHT: { part = vec4f(inner_high.x, inner_low.y, high.x, inner_high.y); }
        default: {}
    }
    let mirrored = exact.zw < exact.xy;
    (*out).pixel = clamp(select(part.xy, part.zw, along > vec2f(0.5)), vec2f(-65536.0), vec2f(65536.0));
    (*out).ends = vec4f(select(low, high, mirrored), select(high, low, mirrored));
    (*out).sizes = vec3f(width, radius, 0.0);
}

fn segment_corner(along: vec2f, out: ptr<function, Corner>) {
    let ends = (*out).ends;
    let span = distance(ends.xy, ends.zw);
    let way = select(vec2f(1.0, 0.0), (ends.zw - ends.xy) / max(span, 1e-3), span > 1e-3);
    let outward = (2.0 * along - 1.0) * (max((*out).sizes.x, 1.0) / 2.0 + 0.625);
    (*out).pixel = mix(ends.xy, ends.zw, along.x) + way * outward.x + vec2f(-way.y, way.x) * outward.y;
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> Corner {
    let number = index / 6u;
    let quad = quads[number];
    let anchor = anchors[quad.anchor];
    let along = vec2f((vec2u(0x32u, 0x2cu) >> vec2u(index % 6u)) & vec2u(1u));
    var out: Corner;
    out.form = quad.look >> 28u;
    if out.form == GLYPH {
        glyph_corner(quad, along, &out);
    } else {
        let scale = select(zoom(), stretch(), anchor.stretches != 0u);
        out.ends = ends_of(quad) * scale;
        out.sizes = vec3f(f32(quad.look & 0x3fffu) / 8.0, f32((quad.look >> 14u) & 0x3fffu), 0.0) * zoom();
        if out.form < SEGMENT {
            rectangle_corner(along, &out);
        } else {
            out.beyond = vec4f(ends_of(quads[number - (out.form & JOINS_LAST)]).xy, ends_of(quads[number + (out.form & JOINS_NEXT) / 2u]).zw) * scale;
            segment_corner(along, &out);
        }
    }

    var uv = anchor.high.xy;
    var shift = floor(anchor.low.xy * stretch() + 0.5);
    var shows = quad.look != 0u;
    if anchor.in_world != 0u {
        // The max keeps a compiler from reordering the sum, which would lose the low parts.
        let seen = view.clip_from_eye * vec4f(max(anchor.high - view.eye_high, vec3f(-3e38)) + (anchor.low - view.eye_low), 1.0);
        uv = view.crop.xy + view.crop.zw * (seen.xy / seen.w * vec2f(0.5, -0.5) + 0.5);
        shift = vec2f(0.0);
        shows = shows && seen.w > 0.0;
    }
    // Points often lie on whole and half pixels, where the screens of a wall could round apart.
    let pixel = floor(uv * view.viewport.zw + 0.4375) + shift + out.pixel;
    let drawn = (pixel / view.viewport.zw - view.crop.xy) / view.crop.zw;
    out.clip = vec4f(select(vec2f(0.0), drawn * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), shows), 0.0, 1.0);

    let c = unpack4x8unorm(quad.color);
    // Recordings store this shader, so it cannot rely on the engine's private functions.
    out.color = vec4f(select(pow((c.rgb + 0.055) / 1.055, vec3f(2.4)), c.rgb / 12.92, c.rgb <= vec3f(0.04045)), c.a);
    return out;
}
