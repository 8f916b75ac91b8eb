// For the passes that draw only the part of each tile that is near a border.

@group(0) @binding(2) var tiles: texture_2d<f32>;
// By the mask's texels: the entity that has the outline, its colour, and its width and share behind others.
@group(0) @binding(3) var styles: texture_2d<u32>;

// A way is the offset from a pixel to the best seed that it knows of, that seed's width, and these
// flags. It is zero for none. A seed is a pixel of the border, moved by up to half a pixel.
const SHOWS = 1u;
// The seed lies over an object of another outline.
const OVER = 2u;
// The border cuts into the seed's own pixel.
const INWARD = 4u;

// Short ways are held in a byte for each part.
const WAY_ZERO = vec4f(128.0, 128.0, 0.0, 0.0);
const WAY_STEPS = vec4f(16.0, 16.0, 16.0, 1.0);

@vertex
fn vertex_main(@location(0) rectangle: vec4f, @builtin(vertex_index) index: u32) -> Corner {
    let tile = (vec2i(rectangle.xy) - own.bounds.xy) / TILE;
    let first = max(tile - own.tiles, vec2i());
    let last = min(tile + own.tiles, vec2i(textureDimensions(tiles)) - 1);
    var low = rectangle.zw;
    var high = rectangle.xy;
    for (var y = first.y; y <= last.y; y++) {
        for (var x = first.x; x <= last.x; x++) {
            let box = round(textureLoad(tiles, vec2i(x, y), 0) * 255.0);
            let corner = vec2f(own.bounds.xy + vec2i(x, y) * TILE);
            let start = max(corner + box.xy - own.reach, rectangle.xy);
            let end = min(corner + box.zw + own.reach, rectangle.zw);
            let meets = box.z > 0.0 && all(start < end);
            low = select(low, min(low, start), meets);
            high = select(high, max(high, end), meets);
        }
    }
    return corner_of(vec4f(low, max(low, high)), index);
}

fn style_of(slot: u32) -> vec4u {
    return textureLoad(styles, vec2u(slot % TABLE_WIDTH, slot / TABLE_WIDTH), 0);
}

fn has(way: vec4f, flag: u32) -> bool {
    return (u32(way.w) & flag) != 0u;
}

fn is_seed(way: vec4f) -> bool {
    return way.z > 0.0 && all(abs(way.xy) < vec2f(0.5));
}

// How far inside its outline a way's pixel is, such that 0 to 1 is the share of it that is covered.
fn depth_of(way: vec4f) -> f32 {
    return way.z + 1.0 - length(way.xy);
}

fn way_at(ways: texture_2d<f32>, pixel: vec2i) -> vec4f {
    let texel = textureLoad(ways, pixel, 0);
    return select(texel, (round(texel * 255.0) - WAY_ZERO) / WAY_STEPS, BYTES);
}

fn texel_of(way: vec4f) -> vec4f {
    return select(way, (way * WAY_STEPS + WAY_ZERO) / 255.0, BYTES);
}

struct Search {
    // The pixel's own way, and the one whose outline goes furthest beyond it, of those a jump around it.
    held: vec4f,
    best: vec4f,
    depth: f32,
}

// Within the mask, the outlines that lie over another object come first.
fn offer(s: Search, way: vec4f, inside: bool) -> Search {
    let depth = depth_of(way) + own.spare;
    let rank = depth + select(0.0, 1024.0, inside && has(way, OVER));
    let better = way.z > 0.0 && depth > 0.0 && rank > s.depth && !(inside && is_seed(way));
    return Search(s.held, select(s.best, way, better), select(s.depth, rank, better));
}

fn offer_at(s: Search, ways: texture_2d<f32>, pixel: vec2i, x: i32, y: i32, inside: bool) -> Search {
    let there = within(pixel + vec2i(x, y) * own.jump);
    return offer(s, way_at(ways, there) + vec4f(vec2f(there - pixel), 0.0, 0.0), inside);
}

fn search(ways: texture_2d<f32>, pixel: vec2i, inside: bool) -> Search {
    let held = way_at(ways, pixel);
    var s = offer(Search(held, vec4f(), 0.0), held, inside);
    s = offer_at(offer_at(s, ways, pixel, -1, 0, inside), ways, pixel, 1, 0, inside);
    s = offer_at(offer_at(s, ways, pixel, 0, -1, inside), ways, pixel, 0, 1, inside);
    s = offer_at(offer_at(s, ways, pixel, -1, -1, inside), ways, pixel, 1, 1, inside);
    return offer_at(offer_at(s, ways, pixel, 1, -1, inside), ways, pixel, -1, 1, inside);
}
