package gltf

import (
	"context"

	"github.com/diorama3d/diorama/asset"
	"github.com/diorama3d/diorama/model"
	"github.com/diorama3d/diorama/model/internal/source"
)

// Load reads the .gltf or .glb file at path, with the buffers and images that it
// names. It gives up when the context ends.
func Load(ctx context.Context, path string, options *model.Options) (*model.Model, error) {
	scene := valueOr(options, model.Options{}).Scene
	return source.Load(ctx, "gltf", path, options, func(f *source.Source) (*model.Model, error) { return loadModel(f, scene) })
}

// Mesh returns a lazy mesh of all the triangles that [Load] would give, at rest and merged in
// the model's space. It reads no materials or images, and reports no warnings.
// The file is read, and any error comes, when the mesh is first drawn or loaded.
func Mesh(path string) *asset.Mesh {
	return asset.LazyMesh(path, func(ctx context.Context) (asset.Geometry, error) {
		return source.With(ctx, path, nil, loadMerged)
	})
}

func loadModel(f *source.Source, scene string) (*model.Model, error) {
	l := &loader{files: f}
	if err := l.read(scene); err != nil {
		return nil, err
	}
	clips, err := l.clips()
	if err != nil {
		return nil, err
	}
	if err := l.finishTextures(); err != nil {
		return nil, err
	}
	l.mentionFiles()
	return &model.Model{Roots: l.roots, Clips: clips, Scenes: l.doc.sceneNames(), Warnings: l.warnings}, nil
}

func loadMerged(f *source.Source) (asset.Geometry, error) {
	l := &loader{files: f, shapeOnly: true}
	if err := l.read(""); err != nil {
		return asset.Geometry{}, err
	}
	return merge(l.files.Context, &model.Model{Roots: l.roots}, f.Budget("merged geometry", 64*mebibyte, 256))
}
