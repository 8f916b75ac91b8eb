// For the passes that draw only the part of each tile that is near a border.

// A texel is one more than the slot of an object's record, or zero.
@group(0) @binding(1) var mask: texture_2d<f32>;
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

fn slot_at(pixel: vec2i) -> u32 {
    return pack4x8unorm(textureLoad(mask, within(pixel), 0));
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

// Returns the way whose outline goes furthest beyond a pixel, of those a jump around it. Within the
// mask, only the outlines that lie over another object count.
fn best_way(ways: texture_2d<f32>, pixel: vec2i, inside: bool) -> vec4f {
    var best = vec4f();
    var most = 0.0;
    for (var i = 0; i < 9; i++) {
        let there = within(pixel + (vec2i(i % 3, i / 3) - 1) * own.jump);
        let way = textureLoad(ways, there, 0) + vec4f(vec2f(there - pixel), 0.0, 0.0);
        let depth = depth_of(way);
        let better = way.z > 0.0 && depth > most && (!inside || (has(way, OVER) && !is_seed(way)));
        best = select(best, way, better);
        most = select(most, depth, better);
    }
    return best;
}
