// Package camera moves cameras. Each way is a component, to spawn a camera with or to set on one.
//
//   - Fit an entity, a box or the whole scene in the picture, at once or by flying: [Frame].
//   - Fly to a given place: [FlyTo].
//   - Keep up with an entity: [Follow].
//   - Go through some points: [Path].
//
// A camera has one at a time: setting another takes its place, and removing it stops the camera where
// it is. One that has ended is removed, and the engine can then sleep. Points and directions are
// in the world, whatever the camera's parent.
//
// Steering the camera, with [frontend.Orbit], [frontend.Fly] or a terrain's Pilot, or setting its
// Transform, ends a flight or a path, and changes where it follows from. An Orbit's Target is kept on
// what the camera looks at.
//
// An Up that is zero means away from the middle of a planet, near one, and elsewhere the camera's own, as
// [frontend.Scene.Upright] finds it. Wrong input, such as a NaN or a dead entity, leaves the camera
// where it is. The error goes to the component's Done or, with none, to the log.
package camera
