// Like the other files here, this is a Go template.

struct TerrainConstants {
    // Along a tile's side.
    terrain_cells: f32,
    terrain_radius: f32,
    // The rest are as in heightfield.Layout and tiles.Description.
    terrain_sea: f32,
    terrain_shore: f32,
    terrain_relief: f32,
    terrain_snow: f32,
    terrain_mottle: f32,
    terrain_basin: f32,
}

var<uniform> terrain: TerrainConstants;
