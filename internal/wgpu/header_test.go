package wgpu

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"
)

// TestAgainstHeader turns every mirrored struct, constant and function in this
// package's source into a check in a C program.
func TestAgainstHeader(t *testing.T) {
	include := headerDir(t)
	a := assertions{sizes: types.SizesFor("gc", runtime.GOARCH)}
	files, scope := typeCheck(t)
	for _, name := range scope.Names() {
		object := scope.Lookup(name)
		file := files.Position(object.Pos()).Filename
		if constant, ok := object.(*types.Const); ok && file == "enums.go" {
			a.constant(constant)
		} else if strings.HasPrefix(file, "structs_") {
			a.structure(object)
		}
	}
	for field := range reflect.TypeFor[functions]().Fields() {
		a.equal("sizeof(&wgpu"+field.Name+")", "sizeof(void*)")
	}
	a.equal("sizeof(WGPUBool)", reflect.TypeFor[Bool]().Size())
	a.equal("WGPU_DEPTH_SLICE_UNDEFINED", uint32(DepthSliceUndefined))
	if len(a.lines) < 500 {
		t.Fatalf("only %d assertions were found", len(a.lines))
	}
	program := filepath.Join(t.TempDir(), "check.exe")
	compile(t, "#include <stdio.h>\n#include <wgpu.h>\nint main(void) {\n"+strings.Join(a.lines, "\n")+"\n}",
		"-I", include, "-o", program)
	if out, err := exec.Command(program).Output(); err != nil || len(out) > 0 {
		t.Errorf("the header disagrees (%v):\n%s", err, out)
	}
}

func headerDir(t *testing.T) string {
	library, err := Find()
	if err != nil {
		t.Fatal(err)
	}
	include := filepath.Join(filepath.Dir(library), "..", "include")
	for _, dir := range []string{include, filepath.Join(include, "webgpu")} {
		if _, err := os.Stat(filepath.Join(dir, "wgpu.h")); err == nil {
			return dir
		}
	}
	t.Skipf("there is no wgpu.h under %s", include)
	return ""
}

func compile(t *testing.T, source string, flags ...string) {
	t.Helper()
	if _, err := exec.LookPath("cc"); err != nil {
		t.Skip("this needs a C compiler")
	}
	cc := exec.Command("cc", append(flags, "-x", "c", "-")...)
	cc.Stdin = strings.NewReader(source)
	if out, err := cc.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

// typeCheck ignores errors, since the mirrored types need no imports.
func typeCheck(t *testing.T) (*token.FileSet, *types.Scope) {
	paths, _ := filepath.Glob("*.go")
	files := token.NewFileSet()
	var parsed []*ast.File
	for _, path := range paths {
		file, err := parser.ParseFile(files, path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		parsed = append(parsed, file)
	}
	config := types.Config{IgnoreFuncBodies: true, Error: func(error) {}}
	checked, _ := config.Check("wgpu", files, parsed, nil)
	return files, checked.Scope()
}

type assertions struct {
	sizes types.Sizes
	lines []string
}

func (a *assertions) equal(expression string, want any) {
	a.lines = append(a.lines, fmt.Sprintf(`if (%s != %v) puts("%[1]s is not %[2]v");`, expression, want))
}

func (a *assertions) constant(c *types.Const) {
	enum := c.Type().(*types.Named).Obj().Name()
	a.equal(cName(enum)+"_"+strings.TrimPrefix(c.Name(), enum), c.Val())
	a.equal("sizeof("+cName(enum)+")", a.sizes.Sizeof(c.Type()))
}

func (a *assertions) structure(object types.Object) {
	if object.Name() == "surfaceSource" {
		a.surfaceSources()
		return
	}
	names := []string{object.Name()}
	if object.Name() == "callbackInfo" {
		names = []string{"RequestAdapterCallbackInfo", "RequestDeviceCallbackInfo", "BufferMapCallbackInfo", "DeviceLostCallbackInfo"}
	}
	s := object.Type().Underlying().(*types.Struct)
	fields := slices.Collect(s.Fields())
	for _, name := range names {
		a.equal("sizeof("+cName(name)+")", a.sizes.Sizeof(s))
		for i, offset := range a.sizes.Offsetsof(fields) {
			if field := fields[i].Name(); field != "_" {
				field = strings.ToLower(field[:1]) + field[1:]
				a.equal(fmt.Sprintf("offsetof(%s, %s)", cName(name), field), offset)
				a.equal(fmt.Sprintf("sizeof(((%s*)0)->%s)", cName(name), field), a.sizes.Sizeof(fields[i].Type()))
			}
		}
	}
}

func (a *assertions) surfaceSources() {
	var source surfaceSource
	first, size := unsafe.Offsetof(source.handles), unsafe.Sizeof(source.handles[0])
	for name, handles := range map[string][]string{
		"WGPUSurfaceSourceXlibWindow": {"display", "window"}, "WGPUSurfaceSourceWaylandSurface": {"display", "surface"},
		"WGPUSurfaceSourceWindowsHWND": {"hinstance", "hwnd"}, "WGPUSurfaceSourceMetalLayer": {"layer"},
	} {
		a.equal("sizeof("+name+")", first+uintptr(len(handles))*size)
		for i, handle := range handles {
			a.equal(fmt.Sprintf("offsetof(%s, %s)", name, handle), first+uintptr(i)*size)
			a.equal(fmt.Sprintf("sizeof(((%s*)0)->%s)", name, handle), size)
		}
	}
}

func cName(name string) string { return "WGPU" + strings.ToUpper(name[:1]) + name[1:] }
