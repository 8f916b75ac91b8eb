// The frame's data: further suns, lamps, and the lists of those.

@group(0) @binding(2) var engine_data: texture_2d<u32>;

fn engine_vector(index: u32) -> vec4f {
    return bitcast<vec4f>(textureLoad(engine_data, engine_cell(index), 0));
}

fn engine_word(index: u32) -> u32 {
    let four = textureLoad(engine_data, engine_cell(index / 4u), 0);
    let two = select(four.xy, four.zw, (index & 2u) != 0u);
    return select(two.x, two.y, (index & 1u) != 0u);
}
