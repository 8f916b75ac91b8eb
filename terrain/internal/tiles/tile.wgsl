// Where a tile's samples lie.
{{template "constants.wgsl"}}
const TERRAIN_BORDER = 2;

struct TerrainTile {
    // The first sample and the steps to the next: on a cube of side 2, or else in metres.
    corner: vec3f,
    // The first sample's height.
    base: f32,
    across: vec3f,
    // A root is its own parent.
    parent: u32,
    down: vec3f,
    quadrant: u32,
    // The cell at which the ground ends.
    last: vec2f,
    // The first sample on the face's grid, which has twice half cells along a side.
    first: vec2i,
    half: i32,
    level: i32,
    seed: u32,
    noise: f32,
    highlands: f32,
    spacing: f32,
}

var<storage> terrain_tiles: array<TerrainTile>;

// Returns a point relative to the tile's first sample.
fn terrain_offset(t: TerrainTile, cell: vec2f, height: f32) -> vec3f {
    let step = t.across * cell.x + t.down * cell.y;
    {{if .Planet}}
    // No large terms are subtracted, so the error is in proportion to the tile and not the planet.
    let first = length(t.corner);
    let here = length(t.corner + step);
    let shorter = -dot(2.0 * t.corner + step, step) / (first + here);
    return (terrain.terrain_radius + height) / here * (step + t.corner * (shorter / first)) + (height - t.base) / first * t.corner;
    {{else}}
    return step + vec3f(0.0, height - t.base, 0.0);
    {{end}}
}

// The cell of the parent at which a tile starts.
fn terrain_within_parent(quadrant: u32) -> vec2f {
    return vec2f(f32(quadrant & 1u), f32(quadrant >> 1u)) * (terrain.terrain_cells / 2.0);
}

fn terrain_uv(cell: vec2f, density: f32) -> vec2f {
    return (cell * density + f32(TERRAIN_BORDER) + 0.5) / (terrain.terrain_cells * density + f32(2 * TERRAIN_BORDER + 1));
}

// The twin of heightfield.Layout's Cube.
fn terrain_point(t: TerrainTile, cell: vec2i) -> vec3i {
    let at = t.first + cell - t.half;
    let inside = {{if .Planet}}clamp(at, vec2i(-t.half), vec2i(t.half)){{else}}at{{end}};
    let past = abs(at - inside);
    let across = sign(t.across);
    let down = sign(t.down);
    return vec3i(across) * inside.x + vec3i(down) * inside.y + vec3i(cross(down, across)) * (t.half - past.x - past.y);
}

// The twin of heightfield's randomAt.
fn terrain_random(seed: u32, point: vec3i) -> f32 {
    let p = bitcast<vec3u>(point);
    var h = seed ^ (p.x * 0x8da6b343u) ^ (p.y * 0xd8163841u) ^ (p.z * 0xcb1ab31fu);
    h = (h ^ (h >> 16u)) * 0x7feb352du;
    h = (h ^ (h >> 15u)) * 0x846ca68bu;
    return f32((h ^ (h >> 16u)) >> 8u) / 8388608.0 - 1.0;
}

// A normal is stored as its lean from the vertical, in which 128 is none.
fn terrain_normal(stored: vec3f, up: vec3f) -> vec3f {
    let lean = (stored * 255.0 - 128.0) / 127.0;
    return normalize(lean + up * sqrt(max(1.0 - dot(lean, lean), 0.0)));
}
