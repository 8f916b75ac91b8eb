// Colours the ground by a grid of numbers, through the material's colour scale.

struct TerrainField {
    // On a planet, the sine and the cosine of the grid's middle longitude and then of its latitude. Otherwise its x and z.
    terrain_field_middle: vec4f,
    // Its opacity, how many of its mipmaps are not interpolated, and 1 if it goes all around a planet.
    terrain_field_look: vec3f,
    // Its pixels in a metre or a radian, and in all.
    terrain_field_density: vec2f,
    terrain_field_size: vec2f,
}

var<uniform> terrain_field: TerrainField;
var<storage> terrain_field_values: array<u32>;
var<storage> terrain_field_coarse: array<u32>;

// How far east and south of the grid's middle a point is. Angles from there are small, and so precise.
fn terrain_field_offset(point: vec3f) -> vec2f {
    let m = terrain_field.terrain_field_middle;
    {{if .Planet}}
    let p = normalize(point);
    let out = length(p.xz);
    return vec2f(atan2(p.x * m.y - p.z * m.x, p.x * m.x + p.z * m.y), atan2(out * m.z - p.y * m.w, out * m.w + p.y * m.z));
    {{else}}
    return point.xz - m.xy;
    {{end}}
}

// A mipmap: its number, its size, and where it starts among the coarse values.
struct TerrainFieldLevel {
    number: f32,
    size: vec2f,
    first: u32,
}

fn terrain_field_next(level: TerrainFieldLevel) -> TerrainFieldLevel {
    return TerrainFieldLevel(level.number + 1.0, ceil(level.size / 2.0), level.first + select(u32(level.size.x) * u32(level.size.y), 0u, level.number == 0.0));
}

fn terrain_field_place(level: TerrainFieldLevel, pixel: vec2f) -> vec2f {
    let round = vec2f(floor((pixel.x + 0.5) / level.size.x) * level.size.x * terrain_field.terrain_field_look.z, 0.0);
    let at = vec2u(clamp(pixel - round, vec2f(), level.size - 1.0));
    let index = at.y * u32(level.size.x) + at.x;
    if level.number == 0.0 {
        return engine_scale_place(terrain_field_values[index]);
    }
    return engine_scale_place(terrain_field_coarse[level.first + index]);
}

fn terrain_field_sample(level: TerrainFieldLevel, from_corner: vec2f) -> vec4f {
    let at = from_corner * exp2(-level.number) - 0.5;
    let first = floor(at);
    let share = select(at - first, step(vec2f(0.5), at - first), level.number < terrain_field.terrain_field_look.y);
    let north = terrain_field_place(level, first) * (1.0 - share.x) + terrain_field_place(level, first + vec2f(1.0, 0.0)) * share.x;
    let south = terrain_field_place(level, first + vec2f(0.0, 1.0)) * (1.0 - share.x) + terrain_field_place(level, first + 1.0) * share.x;
    return engine_scale_color(north * (1.0 - share.y) + south * share.y);
}

// Returns the mipmap whose values are about a pixel apart, with a fraction.
fn terrain_field_detail(offset: vec2f) -> f32 {
    // Where the ground is seen at a slant, a pixel may be this many values long.
    const LONGEST = 2.0;
    var across = dpdx(offset);
    var down = dpdy(offset);
    {{if .Planet}}
    // Longitude jumps on the far side.
    let turn = 6.2831853 * terrain_field.terrain_field_density.x;
    across.x -= round(across.x / turn) * turn;
    down.x -= round(down.x / turn) * turn;
    {{end}}
    let area = max(abs(across.x * down.y - across.y * down.x), max(dot(across, across), dot(down, down)) / (LONGEST * LONGEST));
    let size = terrain_field.terrain_field_size;
    return min(log2(max(area, 1.0)) / 2.0, floor(log2(max(size.x, size.y))));
}

// The colour is multiplied by its alpha.
fn terrain_field_color(in: Fragment) -> vec4f {
    // The edge of a grid that ends at a pole, or where the ground does, may be missed by rounding.
    const SLACK = 0.01;
    let look = terrain_field.terrain_field_look;
    let half = terrain_field.terrain_field_size / 2.0;
    let offset = terrain_field_offset(terrain_position(in)) * terrain_field.terrain_field_density;
    let detail = terrain_field_detail(offset);
    let inside = all(abs(offset) <= half + vec2f(SLACK + look.z, SLACK));
    var level = TerrainFieldLevel(0.0, terrain_field.terrain_field_size, 0u);
    while level.number + 1.0 <= detail {
        level = terrain_field_next(level);
    }
    var sum = vec4f();
    while inside && level.number < detail + 1.0 {
        let color = terrain_field_sample(level, offset + half);
        sum += vec4f(color.rgb, 1.0) * (color.a * (1.0 - abs(level.number - detail)));
        level = terrain_field_next(level);
    }
    return sum * look.x;
}
