package city

import (
	"math"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/components"
	"github.com/diorama3d/diorama/ecs"
)

const kerbHeight, floorHeight = 0.3, 3.5

var towerFloors = []int{3, 5, 8, 13, 20, 30}

var (
	walls = []asset.Color{
		asset.SRGB(236, 228, 214), asset.SRGB(222, 198, 166), asset.SRGB(200, 128, 100),
		asset.SRGB(176, 196, 210), asset.SRGB(240, 240, 238), asset.SRGB(150, 164, 180),
	}
	roofs   = []asset.Color{asset.SRGB(120, 122, 128), asset.SRGB(160, 156, 150), asset.SRGB(150, 96, 80)}
	foliage = []asset.Color{asset.SRGB(70, 130, 60), asset.SRGB(104, 152, 62), asset.SRGB(48, 104, 66), asset.SRGB(150, 164, 60)}
)

func (b *builder) streets() {
	b.scene.Spawn(b.kit.flat, components.At(0, 0, 0).Scaled(citySide, 1, citySide), components.Tint(asset.SRGB(92, 94, 102)), roadLayer)
	paint := components.Tint(asset.SRGB(214, 200, 140))
	for i := range blocks + 1 {
		for j := range blocks {
			across, along := float64(i)*pitch-citySide/2, (float64(j)+0.5)*pitch-citySide/2
			b.scene.Spawn(b.kit.flat, components.At(across, 0.05, along).Scaled(0.35, 1, blockSide-4), paint, detailLayer|pavementLayer)
			b.scene.Spawn(b.kit.flat, components.At(along, 0.05, across).Scaled(blockSide-4, 1, 0.35), paint, detailLayer|pavementLayer)
		}
	}
}

// block builds a park or four towers, as children of one entity at its middle.
func (b *builder) block(x, z float64) {
	block := b.scene.Spawn(components.At(x, kerbHeight, z))
	b.scene.SpawnChild(block, b.kit.box, components.At(0, -kerbHeight/2, 0).Scaled(blockSide, kerbHeight, blockSide),
		components.Tint(asset.SRGB(176, 174, 168)), pavementLayer)
	if b.random.IntN(7) == 0 {
		b.park(block)
		return
	}
	// Districts of tall towers come and go across the city.
	downtown := math.Pow(0.5+0.5*math.Cos((x+140)/130)*math.Cos((z+170)/150), 3)
	for _, corner := range [][2]float64{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}} {
		class := int(b.between(0, 2) + downtown*b.between(0, float64(len(towerFloors)-2)))
		b.tower(block, corner[0]*11.5, corner[1]*11.5, class)
		b.tree(block, corner[0]*23, corner[1]*23, 0.7)
	}
}

func (b *builder) tower(block ecs.Entity, x, z float64, class int) {
	width, depth, height := b.between(15, 20), b.between(15, 20), float64(towerFloors[class])*floorHeight
	place, paint := components.At(x, height/2, z).Scaled(width, height, depth), b.oneOf(walls)
	b.scene.SpawnChild(block, b.kit.sunny, place, paint, detailLayer)
	b.scene.SpawnChild(block, b.kit.flat, components.At(x, height, z).Scaled(width, 1, depth), paint)
	b.scene.SpawnChild(block, b.kit.shady, place, paint, detailLayer|shadyLayer)
	plant := components.At(x+b.between(-2, 2), height+1, z+b.between(-2, 2)).Scaled(b.between(4, 10), 2, b.between(4, 10))
	b.scene.SpawnChild(block, b.kit.box, plant, b.oneOf(roofs), detailLayer)
}

func (b *builder) park(block ecs.Entity) {
	b.scene.SpawnChild(block, b.kit.flat, components.At(0, 0.05, 0).Scaled(blockSide-3, 1, blockSide-3),
		components.Tint(asset.SRGB(118, 166, 84)), pavementLayer)
	for range 22 {
		b.tree(block, b.between(-20, 20), b.between(-20, 20), b.between(0.8, 1.4))
	}
}

func (b *builder) tree(block ecs.Entity, x, z, size float64) {
	crown, place := b.kit.leafy, components.At(x, 3.4*size, z).Scaled(6*size, 7*size, 6*size)
	if b.random.IntN(3) == 0 {
		crown, place = b.kit.conifer, components.At(x, 5*size, z).Scaled(5*size, 10*size, 5*size)
	}
	b.scene.SpawnChild(block, crown, place, b.oneOf(foliage), detailLayer)
}
