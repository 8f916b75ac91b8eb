package gltf

import "encoding/json"

// document is the part of glTF's JSON that is read and written. Fields match keys
// without regard to case. A pointer or a slice is nil when its key is absent.
// Those tagged "-" are only written: see [jsonEncoder].
type document struct {
	Asset                              assetJSON
	ExtensionsUsed, ExtensionsRequired []string

	Scene       *whole
	Scenes      list[sceneJSON]
	Nodes       list[nodeJSON]
	Meshes      list[meshJSON]
	Accessors   list[accessorJSON]
	BufferViews list[bufferViewJSON]
	Materials   list[materialJSON]
	Textures    list[textureJSON]
	Samplers    list[samplerJSON]
	Cameras     list[cameraJSON]
	Skins       list[skinJSON]
	Animations  list[animationJSON]
	Extras      present
	Extensions  struct {
		Lights   struct{ Lights list[lightJSON] }     `json:"KHR_lights_punctual"`
		Variants struct{ Variants list[variantJSON] } `json:"KHR_materials_variants"`
	}

	// These are small, and a list would scan their long data URIs twice more.
	Buffers []bufferJSON
	Images  []imageJSON
}

type assetJSON struct {
	Version, MinVersion string
	Generator           string `json:"-"`
	Copyright           remark
	Extras              json.RawMessage
}

type sceneJSON struct {
	Name   string
	Nodes  []whole
	Extras present
}

type nodeJSON struct {
	Name                                 string
	Children                             []whole
	Mesh, Skin, Camera                   *whole
	Matrix, Translation, Rotation, Scale []float64
	Weights                              []float32
	Extras                               json.RawMessage
	Extensions                           struct {
		Light      struct{ Light *whole }                `json:"KHR_lights_punctual"`
		Instancing struct{ Attributes map[string]whole } `json:"EXT_mesh_gpu_instancing"`
	}
}

type meshJSON struct {
	Name       remark
	Primitives list[primitiveJSON]
	Weights    []float32
	Extras     meshExtras
}

type primitiveJSON struct {
	Attributes              map[string]whole
	Indices, Material, Mode *whole
	Targets                 list[targetJSON]
	Extras                  present
	Extensions              struct {
		Draco    *dracoJSON                           `json:"KHR_draco_mesh_compression"`
		Variants struct{ Mappings list[mappingJSON] } `json:"KHR_materials_variants"`
	}
	// unpacked is not in the file: see [loader.unpack].
	unpacked *unpacked
}

// attribute returns the accessor of an attribute, or absent.
func (p *primitiveJSON) attribute(name string) whole {
	if index, ok := p.Attributes[name]; ok {
		return index
	}
	return absent
}

type accessorJSON struct {
	BufferView                       *whole
	ByteOffset, ComponentType, Count whole
	Normalized                       bool
	Type                             string
	Sparse                           *sparseJSON
	Min, Max                         []float64 `json:"-"`
}

type sparseJSON struct {
	Count           whole
	Indices, Values struct {
		BufferView    *whole
		ByteOffset    whole `write:"always"` // which VTK cannot do without
		ComponentType whole
	}
}

type bufferViewJSON struct {
	Buffer                             whole `write:"always"`
	ByteOffset, ByteLength, ByteStride whole
	Target                             whole `json:"-"`
	Extensions                         struct {
		Meshopt *meshoptJSON `json:"EXT_meshopt_compression"`
	}
}

type bufferJSON struct {
	URI        string
	ByteLength whole
}

type materialJSON struct {
	Name                 string
	PBRMetallicRoughness struct {
		BaseColorFactor                            []float32
		MetallicFactor, RoughnessFactor            *float32
		BaseColorTexture, MetallicRoughnessTexture *textureInfoJSON
	}
	NormalTexture, OcclusionTexture, EmissiveTexture *textureInfoJSON

	EmissiveFactor []float32
	AlphaMode      string
	AlphaCutoff    *float32
	DoubleSided    bool
	Extras         present
	Extensions     materialExtensionsJSON
}

// textureInfoJSON has a Scale for a normal map, and a Strength for occlusion.
type textureInfoJSON struct {
	Index           whole `write:"always"`
	TexCoord        whole
	Scale, Strength *float32
	Extensions      struct {
		Transform uvTransformJSON `json:"KHR_texture_transform"`
	}
}

type textureJSON struct {
	Source, Sampler *whole
	Extensions      struct {
		WebP struct{ Source *whole } `json:"EXT_texture_webp"`
		KTX2 struct{ Source *whole } `json:"KHR_texture_basisu"`
	}
}

type samplerJSON struct{ MagFilter, MinFilter, WrapS, WrapT whole }

type imageJSON struct {
	URI        string
	BufferView *whole
	MimeType   string `json:"-"`
}

// absent stands for an index that the file does not give.
const absent whole = -1

// valueOr returns an optional property, or the specification's default for it.
func valueOr[T any](property *T, fallback T) T {
	if property == nil {
		return fallback
	}
	return *property
}
