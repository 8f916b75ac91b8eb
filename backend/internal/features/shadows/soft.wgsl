{{define "types"}}
struct EngineSoftMap {
    scale: f32,
    spread: f32,
    search: f32,
    widest: f32,
}
{{end}}

{{define "view"}}
    soft_maps: array<EngineSoftMap, 16>,
    soft_lamp_side: i32,
{{end}}

{{define "lighting"}}{{if and .Lit (or .Options.SoftSuns .Options.SoftLamps)}}
const ENGINE_SEARCH_TAPS = 32.0;
const ENGINE_RAYS = 48.0;
// A narrower penumbra would show the texels.
const ENGINE_LEAST_BLUR = 1.5;

// The blur that a point's own surface gains in a texel, and how much more it may, under a normal map.
struct EnginePlane {
    slope: vec2f,
    slack: f32,
}

// The normal's last part is towards the light, and spread is the light's radius over its distance.
fn engine_plane(normal: vec3f, spread: f32) -> EnginePlane {
    let facing = max(normal.z, 1e-3);
    return EnginePlane(-normal.xy * spread / facing, 0.5 * min(spread / (facing * facing), 1.0));
}

// A point in a map. Lengths are in texels. The height of a caster above the point is measured by its
// blur: the radius of the penumbra that it gives there, which is linear in depth for suns and lamps alike.
struct EngineReceiver {
    at: vec2f,
    layer: i32,
    // The map's place in its layer. Its side is a power of two.
    corner: vec2i,
    side: i32,
    depth: f32,
    blur_per_depth: f32,
    plane: EnginePlane,
    // Turns a circle into the light's outline.
    outline: mat2x2f,
    // The radius in which casters are looked for. Zero skips all the work.
    search: f32,
}

// The largest power of two within a length, and at least 1.
fn engine_grid(most: f32) -> i32 {
    return i32(bitcast<f32>(bitcast<u32>(max(most, 1.0)) & 0x7f800000u));
}

// The blur of the caster that lies some way from the point, or zero for none. Wide taps keep to a
// grid, so that neighbouring pixels find their texels in the cache.
fn engine_blur_at(r: EngineReceiver, way: vec2f, radius: f32, grid: i32) -> f32 {
    let wanted = (vec2i(floor(r.at + r.outline * way * radius)) & vec2i(-grid)) + (grid >> 1u);
    let texel = (wanted & vec2i(r.side - 1)) + r.corner;
    let depth = textureLoad(engine_shadows, texel, r.layer, 0);
    let blur = (depth - r.depth) * r.blur_per_depth;
    let casts = (depth > 0.0) & all(texel == wanted) & (blur > max(dot(vec2f(texel) + 0.5 - r.at, r.plane.slope) + radius * r.plane.slack, 0.0));
    return select(0.0, clamp(blur, ENGINE_LEAST_BLUR, r.search), casts);
}

// Two numbers from 0 to 1 that differ evenly among neighbouring pixels of the whole picture.
fn engine_pixel_noise(from_eye: vec3f) -> vec2f {
    let clip = view.clip_from_eye * vec4f(from_eye, 1.0);
    let drawn = clamp(clip.xy / max(clip.w, 1e-30), vec2f(-9.0), vec2f(9.0)) * vec2f(0.5, -0.5) + 0.5;
    // The quarter keeps both a pixel's middle and its second sample clear of rounding.
    let pixel = bitcast<vec2u>(vec2i(floor(view.viewport.zw * (view.crop.xy + view.crop.zw * drawn) + 0.25)));
    return vec2f(vec2u(3242174889u, 1779033703u) * pixel.x + vec2u(2447445414u, 3144134277u) * pixel.y) / 4294967296.0;
}

// Turns by the golden angle, which spreads any number of taps evenly.
fn engine_next_turn(way: vec2f) -> vec2f {
    return mat2x2f(-0.7373689, 0.6754903, -0.6754903, -0.7373689) * way;
}

// The share of a light's disc that is hidden from a point. A search finds the heights of the low and the high casters
// around it, and then rays to the disc are tested at both. With one height, as in percentage-closer
// soft shadows, a sharp shadow would cut a halo out of a soft one.
fn engine_disc_hidden(r: EngineReceiver, noise: vec2f) -> f32 {
    var way = vec2f(cos(2.0 * ENGINE_PI * noise.x), sin(2.0 * ENGINE_PI * noise.x));
    // The sums of two means of the blurs, of which one leans to the least and one to the greatest.
    var sums = vec4f();
    // The nearest caster, in its own blurs, and the nearest texel with none.
    var nearest = 1e9;
    var open = 1e9;
    for (var i = select(1.0, noise.y / ENGINE_SEARCH_TAPS, r.search > 0.0); i < 1.0; i += 1.0 / ENGINE_SEARCH_TAPS) {
        // The taps crowd in the middle, where low casters are.
        let radius = i * i * r.search;
        let blur = engine_blur_at(r, way, radius, engine_grid(radius / 16.0));
        let casts = blur > 0.0;
        let inverse = 1.0 / max(blur, 1.0);
        let apart = radius * inverse;
        let squared = apart * apart;
        let weight = select(0.0, (i * i * i + 1e-6) / (1.0 + squared * squared * squared * squared), casts);
        let low = weight * inverse * inverse * inverse;
        sums += vec4f(low, low * inverse, weight * blur * blur, weight * blur);
        nearest = min(nearest, select(1e9, apart, casts));
        open = min(open, select(radius, 1e9, casts));
        way = engine_next_turn(way);
    }
    var blurs = sums.xz / max(sums.yw, vec2f(1e-37));
    let between = sqrt(blurs.x * blurs.y);
    // If one height will do, the second tap serves a ray of its own.
    let level = blurs.y < 1.25 * blurs.x;
    blurs = select(blurs, vec2f(between), level);
    var hidden = 0.0;
    // A ray clears what is far below it. One that starts under a steep caster may have gone through that, so it clears less.
    let under = open > r.search / (ENGINE_SEARCH_TAPS * ENGINE_SEARCH_TAPS);
    let clearance = vec2f(select(0.5, 0.5 * blurs.x / blurs.y, under), 0.5);
    let grid = vec2i(engine_grid(blurs.x / 32.0), engine_grid(blurs.y / 32.0));
    // Rays are spared only well away from casters. Deep in a shadow they are not, as the search can miss a small opening.
    for (var i = select(1.0, noise.y / ENGINE_RAYS, nearest < 3.0); i < 1.0; i += 1.0 / ENGINE_RAYS) {
        let radii = sqrt(i) * blurs;
        let second = select(way, vec2f(-way.y, way.x), level);
        let found = vec2f(engine_blur_at(r, way, radii.x, grid.x), engine_blur_at(r, second, radii.y, grid.y));
        let casts = found > radii * clearance;
        // A ray may pass under a high caster while it is low, or over a low one while it is high, but not both.
        let blocked = all(casts) | (casts.x & (found.x <= between)) | (casts.y & (found.y >= between));
        hidden += select(f32(blocked), dot(vec2f(casts), vec2f(0.5)), level) / ENGINE_RAYS;
        way = engine_next_turn(way);
    }
    return min(hidden, 1.0);
}

{{if .Options.SoftSuns}}
fn engine_softly_sunlit(sun: EngineSunMaps, toward: vec3f, from_eye: vec3f, world_normal: vec3f) -> f32 {
    let axes = mat3x3f(sun.right, sun.up, toward);
    let point = from_eye * axes;
    let normal = world_normal * axes;
    let c = engine_cascades(sun, point, normal.z > 0.0);
    // Where two cascades overlap, each pixel pays for just one.
    let noise = engine_pixel_noise(from_eye);
    let map = select(c.fine, c.coarse, fract(noise.x + noise.y) < c.shares.y);
    let soft = view.soft_maps[u32(map.w)];
    let at = engine_in_sun_map(map, soft.scale, point, engine_sun_lift(normal), from_eye);
    let side = 1.0 / view.shadow_texel;
    let search = clamp(soft.search - soft.spread * at.z, soft.search, soft.widest);
    // What a map holds can shade only a cone, so much of the ground around Bounds needs no search.
    let share = (c.shares.x + c.shares.y) * saturate((1.0 - 2.0 * distance(at.xy, vec2f(0.5)) + search) / 0.075);
    return 1.0 - share * engine_disc_hidden(EngineReceiver(
        at.xy * side, i32(map.w), vec2i(), i32(side),
        (at.z + 1.0) / ({{sunReach}} + 1.0), ({{sunReach}} + 1.0) * soft.spread * side / 2.0,
        engine_plane(normal * vec3f(1.0, -1.0, 1.0), soft.spread), mat2x2f(1.0, 0.0, 0.0, 1.0),
        select(0.0, search * side / 2.0, share > 0.0)), noise);
}
{{end}}

{{if .Options.SoftLamps}}
// The record holds the map's layer, its texel at a metre, the bulb's radius and the widest search.
fn engine_softly_lamplit(map_from_lamp: mat4x4f, record: vec4f, point: vec3f, from_eye: vec3f, normal: vec3f) -> f32 {
    let seen = map_from_lamp * vec4f(point, 1.0);
    let rows = transpose(map_from_lamp);
    let front = rows[3].xyz;
    let axes = mat2x3f(normalize(rows[0].xyz - front * dot(rows[0].xyz, front)), normalize(rows[1].xyz - front * dot(rows[1].xyz, front)));
    // Off the map's axis, a ball's outline is stretched outwards.
    let aside = point * axes / seen.w;
    let secant = sqrt(1.0 + dot(aside, aside));
    let stretch = aside / (1.0 + secant);
    let at = seen.xy / seen.w / view.shadow_texel;
    // This reaches the casters up to three quarters of the way to the lamp.
    let search = min(3.0 * record.z / seen.w, record.w * secant) / record.y;
    return 1.0 - engine_disc_hidden(EngineReceiver(
        at, i32(record.x), vec2i(at) & vec2i(-view.soft_lamp_side), view.soft_lamp_side,
        seen.z / seen.w, record.z / (rows[2].w * record.y),
        engine_plane(vec3f(normal * axes, -dot(normal, point) / seen.w), record.z / seen.w),
        mat2x2f(vec2f(1.0, 0.0) + aside * stretch.x, vec2f(0.0, 1.0) + aside * stretch.y),
        select(0.0, max(search, ENGINE_LEAST_BLUR), search > 0.0)), engine_pixel_noise(from_eye));
}
{{end}}
{{end}}{{end}}
