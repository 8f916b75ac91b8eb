// Sunlight scattered once by air that thins with height. Lengths are in the height over
// which it thins by e, with the Earth's proportions on a planet of any size.

const TERRAIN_GROUND = 796.0;
const TERRAIN_SPACE = TERRAIN_GROUND + 12.0;
const TERRAIN_RAYLEIGH = vec3f(0.046, 0.108, 0.265);
const TERRAIN_HAZE = 0.012;
const TERRAIN_EXTINCTION = TERRAIN_RAYLEIGH + TERRAIN_HAZE;
const TERRAIN_STEPS = 8;

struct TerrainAir {
    // What the air adds on the way to the eye, and the share that it lets through.
    light: vec3f,
    kept: vec3f,
}

fn terrain_in_air(p: vec3f) -> vec3f {
    return p * (TERRAIN_GROUND / (terrain.terrain_radius + max(terrain.terrain_sea, 0.0)));
}

fn terrain_sun() -> vec3f {
    let toward = terrain_from_world(view.suns[0].toward);
    return toward / max(length(toward), 1e-30);
}

// The air from a radius out to space, at this cosine from the vertical, by an approximation
// of Chapman's function. It is vast through the planet, which so casts its shadow.
fn terrain_air_beyond(given: f32, cosine: f32) -> f32 {
    let radius = max(given, TERRAIN_GROUND);
    let level = sqrt(1.5708 * radius);
    let rising = level / ((level - 1.0) * abs(cosine) + 1.0) * exp(TERRAIN_GROUND - radius);
    let lowest = radius * sqrt(max(1.0 - cosine * cosine, 0.0));
    return select(2.0 * level * exp(min(TERRAIN_GROUND - lowest, 20.0)) - rising, rising, cosine >= 0.0);
}

// Where a ray enters and leaves a ball. If it misses, both are where it passes nearest.
fn terrain_through(start: vec3f, way: vec3f, radius: f32) -> vec2f {
    let nearest = -dot(start, way);
    let miss = length(start + way * nearest);
    return nearest + vec2f(-1.0, 1.0) * sqrt(max((radius - miss) * (radius + miss), 0.0));
}

// The air between the eye and a fragment at a point of the planet's space.
fn terrain_air(in: Fragment, point: vec3f, ground: bool) -> TerrainAir {
    let way = normalize(terrain_from_world(direction_at((in.clip.xy - view.viewport.xy) / view.viewport.zw)));
    let end = terrain_in_air(point);
    // The ray is measured from its end, which is near the planet even if the eye is not.
    let span = terrain_through(end, way, TERRAIN_SPACE);
    let first = max(span.x, -dot(terrain_in_air(terrain_from_world(in.from_eye)), way));
    var last = min(span.y, 0.0);
    // A coarse mesh sags under the sphere, and would show as a pattern of thicker air.
    let solid = terrain_through(end, way, TERRAIN_GROUND);
    if solid.y > solid.x && solid.x > first {
        last = min(last, solid.x);
    }

    let sun = terrain_sun();
    let cosine = dot(way, sun);
    let haze = 0.4 / pow(1.6 - 1.55 * cosine, 1.5);
    let scattering = (TERRAIN_RAYLEIGH * 0.75 * (1.0 + cosine * cosine) + TERRAIN_HAZE * haze) / TERRAIN_EXTINCTION;
    var air = TerrainAir(vec3f(), vec3f(1.0));
    let step = max(last - first, 0.0) / f32(TERRAIN_STEPS);
    for (var i = 0; i < TERRAIN_STEPS; i++) {
        let p = end + way * (first + (f32(i) + 0.5) * step);
        let radius = length(p);
        let kept = exp(-TERRAIN_EXTINCTION * step * exp(min(TERRAIN_GROUND - radius, 0.0)));
        // Halving the air before the sun stands in for light that is scattered again.
        air.light += air.kept * (1.0 - kept) * exp(-0.5 * TERRAIN_EXTINCTION * terrain_air_beyond(radius, dot(p, sun) / radius));
        air.kept *= kept;
    }
    // A screen has less range than the day, so the sky is shown brighter than it is.
    air.light *= scattering * view.suns[0].lux * view.exposure * select(0.19, 0.13, ground);
    return air;
}
