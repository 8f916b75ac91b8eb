// Package terrain draws ground, from a field to a planet, out of elevation files or a seed.
//
//   - Make one: [New], [Options]. Package dem opens the files.
//   - Put it in a scene: [Terrain.Spawn]. Find it there: [In].
//   - Stand things on it: [Terrain.Ground], [Terrain.GroundNow]; many, [Terrain.GroundAll],
//     [Terrain.GroundAllNow].
//   - Aim at it: [Terrain.Raycast], or the scene's own picks.
//   - Find places: [Terrain.FromMap], [Terrain.FromDegrees], [Terrain.Place].
//   - Fly over it: [Pilot], [Clearance].
//   - Colour it: [Options.Imagery], [Producer], [Options.Surface], [Terrain.Material].
//   - Bring your own data: [Elevation], [Imagery].
//   - Watch its cache: [Terrain.Stats].
//
// Points are in the terrain's space, which is that of its entity, in metres. A flat terrain
// is centred on the origin, with east along +X, north along -Z and heights along Y. A planet
// is too, with its north pole on +Y, longitude 0 on +Z and 90° east on +X.
package terrain
