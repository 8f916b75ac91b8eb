// Package frontend holds the [Scene]: a tree of entities, the systems that edit
// it, and the input that they read.
//
//   - Fill a scene: [Scene.Spawn], [Scene.SpawnChild], [Scene.Instantiate].
//   - Give a model's copy another look: [Scene.SetVariant].
//   - Take some or all of it as a model, to save: [Scene.Model].
//   - Read and write components: package ecs, on [Scene.World].
//   - Shape the tree: [Scene.SetParent], [Scene.Destroy], [Scene.SetHidden].
//   - Look around it: [Scene.Find], [Scene.Children], [Scene.NextChild], [Scene.WorldMatrix].
//   - Make it move: [Scene.AddSystem], [Scene.AddSystemWith], [Tick], [Input].
//   - Play clips: [Scene.Play], [Scene.PlayWith], [Playback], [Scene.Playbacks].
//   - Even out fixed steps and remote poses: [Smooth], [Scene.AddPose].
//   - Steer a camera: [Orbit], [Fly].
//   - Find what is there: [Scene.Pick], [Scene.Raycast], [Scene.RayAt]; before a frame, [Scene.Sync].
//   - Find where a point is in the picture: [Scene.Project]; view by view, [Scene.Views].
//   - Answer the pointer: [Scene.OnPointer], [Scene.OnDrag].
//   - Say how it is drawn: [Scene.SetFrameGraph], [Scene.FrameGraph], [Scene.Switch], [Scene.Capture].
//   - Learn why something is not: [Scene.Explain]. Mark places: [Scene.DebugLine], [Scene.DebugBox].
//   - Draw something afresh in each update: [Transient], [Scene.OnShow], [Scene.Density].
//   - Feed it from other goroutines: [Scene.Post].
//
// Whatever changes reaches the picture by itself: there is nothing to sync.
package frontend
