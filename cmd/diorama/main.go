// Diorama renders, shows and describes 3D models, and sets up what drawing needs. It also
// plays recordings, and is the node of a wall.
package main

import (
	"github.com/diorama3d/diorama"
	"github.com/diorama3d/diorama/app"
)

type commands struct {
	Render  renderCommand     `cmd:"" help:"Draw models or terrain into a picture or a video. Needs no display or GPU."`
	View    viewCommand       `cmd:"" help:"Show models or terrain in a window."`
	Info    infoCommand       `cmd:"" help:"Say what a model or an elevation file holds."`
	Convert convertCommand    `cmd:"" help:"Save models as one .glb or .gltf, simplified if you like."`
	Replay  app.ReplayCommand `cmd:"" help:"Play what a program saved with --record, in a window or into pictures."`
	Node    app.NodeCommand   `cmd:"" help:"Draw some screens of a wall, for a program that runs with --wall."`
	Wall    wallCommands      `cmd:"" help:"Describe, try and watch a wall of screens."`
	Setup   setupCommand      `cmd:"" help:"Install wgpu-native in your cache folder."`
	Doctor  doctorCommand     `cmd:"" help:"Say what was found, what is missing, and how to get it."`
}

const description = `Render, view, describe and convert models in glTF, OBJ, PLY, STL and Draco, and scans in LAS, LAZ and text. Show elevation in GeoTIFF, HGT, ASC and PNG. Any of them may be in a zip or a gzip.

Examples:

  diorama setup
  diorama render helmet.glb -o helmet.png
  diorama view helmet.glb
  diorama info helmet.glb --json
  diorama convert part.stl -o part.glb
  diorama view helmet.glb --wall 2x2`

func main() {
	diorama.KeepFreedMemory()
	app.Execute(&commands{}, description)
}
