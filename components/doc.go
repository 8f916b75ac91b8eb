// Package components holds the plain data that the engine reads from entities.
//
//   - Where it is: [Transform], made by [At] or [LookAt]; for an extension, [Extent].
//   - What it looks like: [Drawable], [Tint], [Edges], [Outline].
//   - What cuts it: [Clip].
//   - How its mesh bends: [Skin], [Morph].
//   - How often it is drawn: [Instances], [Emitter].
//   - Who sees it: [Camera], [Layers], [Hidden], [LOD].
//   - What lights it: [DirectionalLight], [PointLight], [SpotLight], [AmbientLight].
//   - What surrounds it: [Environment], [Fog], [Grid].
//   - What it is called: [Name].
//
// Where a field says what zero means, a scene fills that in when the component is
// added or set again. Writes through a pointer are taken literally, but for a
// Transform with only a position.
//
// The world is right-handed with Y up, in metres and radians.
package components
