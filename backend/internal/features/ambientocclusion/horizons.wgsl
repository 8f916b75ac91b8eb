
// Cuts slices through each pixel, and marks the sectors of them that surfaces cover (Therrien, Levesque and
// Gilet, 2023). Each sector brings the same share of light. A thing is taken to grow deeper from its
// outline inwards, as a ball does, so that light passes behind what is thin and it has no halo.
{{define "find occlusion"}}
{{.Image "depth"}}

const SLICES = 2;
const STEPS = 12;

struct Point {
    at: vec3f,
    depth: f32,
}

// What a pixel shows, relative to the eye. It has a depth of zero if there is nothing.
fn point_at(pixel: vec2i) -> Point {
    let drawn = engine_drawn_pixels();
    let within = clamp(pixel, drawn.xy, drawn.zw);
    let depth = select(0.0, textureLoad(engine_depth, within, 0), all(within == pixel));
    return Point(from_eye_at((vec2f(pixel) + 0.5 - view.viewport.xy) / view.viewport.zw, max(depth, 1e-20)), depth);
}

// A pixel's step along its surface, from the side on which the surface goes on.
fn tangent(pixel: vec2i, own: Point, step: vec2i) -> vec3f {
    let before = point_at(pixel - step);
    let after = point_at(pixel + step);
    // The depths of a plane lie on a line.
    let bends = abs(vec2f(2.0 * before.depth - point_at(pixel - 2 * step).depth, 2.0 * after.depth - point_at(pixel + 2 * step).depth) - own.depth);
    return select(after.at - own.at, own.at - before.at, bends.x < bends.y || after.depth == 0.0);
}

// The light that a slice brings between the eye's direction and an angle from that, to a normal with this cosine and sine.
fn brought(given: f32, normal: vec2f) -> f32 {
    let cosine = clamp(given, -1.0, 1.0);
    let sine = sqrt(1.0 - cosine * cosine);
    // Abramowitz and Stegun's arccosine.
    let size = abs(cosine);
    let acute = sqrt(1.0 - size) * (1.5707288 + size * (-0.2121144 + size * (0.074261 - 0.0187293 * size)));
    let angle = select(acute, ENGINE_PI - acute, cosine < 0.0);
    return (normal.x * sine * sine + normal.y * (angle - sine * cosine)) / 2.0;
}

// The light that one side of a slice brings in all, and the part of that which is shut out.
fn look_along(pixel: vec2i, own: vec3f, normal: vec3f, to_eye: vec3f, way: vec2f, size: f32, radius: f32, jitter: f32) -> vec2f {
    let flat = view.eye_from_clip[0].xyz * (way.x / (view.viewport.z * view.crop.z)) - view.eye_from_clip[1].xyz * (way.y / (view.viewport.w * view.crop.w));
    let aside = engine_unit(engine_unit(flat) - to_eye * dot(engine_unit(flat), to_eye));
    let slanted = vec2f(max(dot(normal, to_eye), 1e-3), dot(normal, aside));
    let horizon = -slanted.y / length(slanted);
    let whole = brought(horizon, slanted);

    let growth = pow(max(radius / 1.5, 1.0), 1.0 / f32(STEPS));
    var pixels = 1.5 * pow(growth, jitter);
    var covered = 0u;
    // Where the slice came onto the surface that it is on.
    var entered = 0.0;
    // How much nearer the last step was, how far out, and its front sector.
    var last = vec3f(0.0, 0.0, 32.0);
    for (var i = 0; i < STEPS; i++) {
        let other = point_at(pixel + vec2i(round(way * pixels)));
        // Lengths are in pixels from here on.
        let offset = (other.at - own) / size;
        let nearer = dot(offset, to_eye);
        let squared = dot(offset, offset);
        let sideways = max(squared - nearer * nearer, 1e-6);
        // With no jump in depth since the last step, the surface runs on from there.
        let joined = abs(nearer - last.x) < 3.0 * (pixels - last.y) + 1.0;
        entered = select(pixels, entered, joined);
        let chord = sqrt(max(radius * radius - sideways, 0.0));
        let front = min(nearer, chord);
        let back = max(nearer - 0.2 * pixels - min(3.0 * (pixels - entered), 0.9 * radius), -chord);
        let front_sector = brought(max(front * inverseSqrt(sideways + front * front), horizon), slanted) / whole * 32.0;
        let back_sector = max(brought(max(back * inverseSqrt(sideways + back * back), horizon), slanted) / whole * 32.0, select(0.0, last.z, joined));
        last = vec3f(nearer, pixels, front_sector);
        let above = dot(offset, normal) > 0.25 + 0.02 * pixels;
        let sectors = vec2u(clamp(vec2f(front_sector, back_sector) + jitter, vec2f(), vec2f(32.0)));
        let ones = select((vec2u(1u) << (sectors & vec2u(31u))) - 1u, vec2u(0xffffffffu), sectors == vec2u(32u));
        covered |= select(0u, ones.y & ~ones.x, other.depth > 0.0 && above && back < front);
        pixels *= growth;
    }
    return vec2f(1.0, f32(countOneBits(covered)) / 32.0) * whole;
}

@fragment
fn fragment_main(in: Screen) -> @location(0) vec4f {
    let pixel = engine_first_occluded() + 2 * (vec2i(in.clip.xy) - engine_drawn_pixels().xy);
    let own = point_at(pixel);
    let ahead = engine_ahead(max(own.depth, 1e-20));
    let size = engine_pixel_size(ahead);
    let radius = min(select(view.occlusion_pixels, view.occlusion_metres / size, view.occlusion_metres > 0.0), view.occlusion_pixels - 1.0);
    let normal = engine_unit(cross(tangent(pixel, own, vec2i(0, 1)) / size, tangent(pixel, own, vec2i(1, 0)) / size));
    let to_eye = engine_unit(view.back - own.at * view.perspective);
    // Each of 4×4 texels has slices and steps of its own.
    let cell = vec2u(pixel - vec2i(floor(view.viewport.xy + 0.25))) / 2u % 4u;
    let turn = (f32((cell.x + cell.y) % 4u * 4u + cell.x) + 0.5) / 16.0;
    let jitter = (f32((cell.y + 4u - cell.x) % 4u * 4u + cell.y) + 0.5) / 16.0;
    var sum = vec2f(1e-6, 0.0);
    for (var i = 0; i < 2 * SLICES && own.depth > 0.0 && radius > 1.0; i++) {
        let angle = (f32(i) + turn) * ENGINE_PI / f32(SLICES);
        sum += look_along(pixel, own.at, normal, to_eye, vec2f(cos(angle), sin(angle)), size, radius, fract(jitter + 0.618 * f32(i)));
    }
    return engine_pack_occlusion(select(ENGINE_NO_SURFACE, ahead, own.depth > 0.0), 1.0 - sum.y / sum.x);
}
{{end}}
