// Of the lines that meet at a corner of a strip, only the nearest to a pixel draws it.

{{define "parameters"}}{{if .Strips}}
// The length of a dash, and of that and a gap.
var<uniform> engine_dashes: vec2f;
{{end}}{{end}}

{{define "attributes"}}{{if .Options.Joined}}@location(3) strip: vec4f,{{end}}{{end}}

// Where the ends of its neighbours are; how far along the strip its own are, and their clip.w. A line has no tangent.
{{define "varyings"}}{{if .Options.Joined}}
@location(3) @interpolate(flat) neighbours: vec4f,
@location(11) @interpolate(flat) along: vec4f,
{{end}}{{end}}

{{define "outputs"}}{{if .Options.Joined}}out.along.x = in.strip.w;{{end}}{{end}}

{{define "strip ends"}}
// Returns the pixel of the far end of the line that meets this end, or the end's own if there is none.
fn engine_neighbour(given: Attributes, end: Fragment, pixel: vec2f) -> vec2f {
    {{if or .Options.Skinned .Options.MoveKinds}}
    // The neighbour's pose is not known.
    return pixel;
    {{else}}
    var in = given;
    in.position = in.strip.xyz;
    let alone = all(in.position == given.position) || end.clip.z > end.clip.w;
    return select(engine_pixel(engine_in_front(place_vertex(in), end).clip), pixel, alone);
    {{end}}
}
{{end}}

{{define "fragment"}}{{if .Options.Joined}}
// Returns how far along a line a pixel is nearest to it, and the square of their distance.
fn engine_nearest(pixel: vec2f, start: vec2f, end: vec2f) -> vec2f {
    let share = saturate(dot(pixel - start, end - start) / max(dot(end - start, end - start), 1e-30));
    let off = pixel - select(start + (end - start) * share, end, share == 1.0);
    return vec2f(share, dot(off, off));
}

fn engine_off_strip(in: Fragment) -> bool {
    // Dashes and gaps that take fewer pixels than this between them would shimmer.
    const FINEST = 3.0;
    let own = engine_nearest(in.clip.xy, in.ends.xy, in.ends.zw);
    let earlier = any(in.neighbours.xy != in.ends.xy) && engine_nearest(in.clip.xy, in.neighbours.xy, in.ends.xy).y <= own.y;
    let later = any(in.neighbours.zw != in.ends.zw) && engine_nearest(in.clip.xy, in.ends.zw, in.neighbours.zw).y < own.y;

    let w = mix(in.along.w, in.along.z, own.x);
    let length = in.along.y - in.along.x;
    // A round end goes with what is just before it, or a dash of no length would have one.
    let along = in.along.x + length * (own.x * in.along.z / w) - select(0.0, min(length, engine_dashes.x) / 1024.0, own.x == 1.0);
    let seen = engine_dashes.y * distance(in.ends.xy, in.ends.zw) > FINEST * length * (in.along.z / w) * (in.along.w / w);
    return earlier || later || in.along.x < 0.0 || (seen && fract(along / engine_dashes.y) * engine_dashes.y > engine_dashes.x);
}
{{end}}{{end}}

{{define "finish"}}{{if .Options.Joined}}
    if engine_off_strip(in) {
        discard;
    }
{{end}}{{end}}
