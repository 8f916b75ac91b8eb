package gltf

import (
	"cmp"
	"fmt"
	"slices"
)

const (
	draco = "KHR_draco_mesh_compression"
	ktx2  = "KHR_texture_basisu"
)

// applied are the extensions that the loader acts on.
var applied = []string{
	"KHR_lights_punctual", "KHR_materials_emissive_strength", "KHR_materials_unlit", "KHR_mesh_quantization",
	"KHR_texture_transform", "EXT_mesh_gpu_instancing", "EXT_meshopt_compression", "EXT_texture_webp",
}

// remedy says how to get a file that does without an extension.
func remedy(extension string) string {
	return cmp.Or(map[string]string{
		draco:                                 "decompress it with: gltf-transform copy in.glb out.glb",
		ktx2:                                  "convert its KTX2 textures with: gltf-transform ktxdecompress in.glb out.glb",
		"KHR_materials_pbrSpecularGlossiness": "convert its materials with: gltf-transform metalrough in.glb out.glb",
	}[extension], "export the file without it")
}

func noFallback(extension string) error {
	return fmt.Errorf("it has %s, which is not supported, and no fallback; %s", extension, remedy(extension))
}

// checkFeatures refuses a file that cannot be shown, and warns of what will be
// left out of the file as a whole.
func (l *loader) checkFeatures() error {
	for _, extension := range l.doc.ExtensionsRequired {
		if !slices.Contains(applied, extension) {
			return fmt.Errorf("the required extension %.80q is not supported; %s", extension, remedy(extension))
		}
	}
	for _, extension := range l.doc.ExtensionsUsed {
		if !slices.Contains(applied, extension) {
			l.warn(fmt.Sprintf("the extension %.80q is not applied", extension))
		}
	}
	return nil
}
