package resources

import (
	"math"
	"slices"

	"github.com/diorama3d/diorama/arbiter"
	"github.com/diorama3d/diorama/backend/internal/shader"
	"github.com/diorama3d/diorama/internal/arrays"
	"github.com/diorama3d/diorama/internal/frame"
	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// MaxIdlePipelines is how many are kept beside a frame's own, for what comes back into view.
const MaxIdlePipelines = 128

type pipelines struct {
	cache *simplelru.LRU[shader.Key, *pipeline]
	// used counts those of this frame.
	used int
	// retired are the programs whose pipelines are yet to be released.
	retired []*Program
}

type pipeline struct {
	id       frame.ID
	lastUsed uint64
}

func newPipelines(gpu *frame.Builder) pipelines {
	// A frame keeps all that it uses, however many, so only trim evicts.
	cache, _ := simplelru.NewLRU(math.MaxInt, func(_ shader.Key, p *pipeline) { gpu.Release(&p.id) })
	return pipelines{cache: cache}
}

// Pipeline returns a key's pipeline, making it on first use. Any goroutine may call it.
func (a *Assets) Pipeline(key *shader.Key) frame.ID {
	a.mu.Lock()
	defer a.mu.Unlock()
	p, ok := a.pipelines.cache.Get(*key)
	if !ok {
		p = &pipeline{id: a.gpu.NewPipeline(a.shaders.Pipeline(*key))}
		a.pipelines.cache.Add(*key, p)
	}
	if p.lastUsed != a.FrameNumber {
		p.lastUsed = a.FrameNumber
		a.pipelines.used++
	}
	return p.id
}

func (p *pipelines) trim() {
	for _, program := range p.retired {
		for _, l := range program.links {
			for _, key := range p.cache.Keys() {
				if key.Linked == l.Linked && l.Linked != nil {
					p.cache.Remove(key)
				}
			}
		}
	}
	for p.cache.Len() > p.used+MaxIdlePipelines {
		p.cache.RemoveOldest()
	}
	p.used, p.retired = 0, nil
}

// Program is a shader, with its linked forms. The zero value is the built-in one.
type Program struct {
	source *shader.Program
	links  map[linkKey]linked
}

type linkKey struct {
	use                  shader.Use
	thick, scale, strips bool
	maps                 [shader.Maps]shader.Map
	extensions           shader.Extensions
}

type linked struct {
	*shader.Linked
	err error
}

func (a *Assets) link(p *Program, use shader.Use, m shader.Material) (*shader.Linked, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	key := linkKey{use, m.Thick, m.Scale != 0, m.Strips, m.Maps, m.Extensions}
	l, ok := p.links[key]
	if !ok {
		if l.Linked, l.err = a.shaders.Link(p.source, use, m); p.links == nil {
			p.links = map[linkKey]linked{}
		}
		p.links[key] = l
	}
	return l.Linked, l.err
}

// NewProgram reads a shader's declarations.
func NewProgram(name, source string) Program { return Program{source: shader.NewProgram(name, source)} }

// Retire has a program's pipelines released at the end of the frame. It must last until then.
func (a *Assets) Retire(p *Program) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.pipelines.retired = append(a.pipelines.retired, p)
}

func (a *Assets) replaceProgram(id arbiter.ID, with Program) {
	p := arrays.At(&a.programs, id)
	a.Retire(new(*p))
	*p = with
}

// OwnFragmentStage reports whether all of a material's passes end in the engine's fragment stage.
func (a *Assets) OwnFragmentStage(m *Material) bool { return !a.Mentions(m, "fragment_main") }

// HasEffects reports whether drawing with a material may change a buffer, which must not happen twice.
func (a *Assets) HasEffects(m *Material) bool { return a.Mentions(m, "read_write") }

// ShadesElsewhere reports whether any shader may light a point that is not in view.
func (a *Assets) ShadesElsewhere() bool {
	return slices.ContainsFunc(a.programs, func(p Program) bool { return p.source.ShadesElsewhere() })
}
