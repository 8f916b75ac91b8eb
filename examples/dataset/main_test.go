package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/diorama3d/diorama/internal/testkit"
	"github.com/diorama3d/diorama/terrain/dem"
	"github.com/go-gl/mathgl/mgl64"
)

func TestTheFilesPutTheCansLidWhereItIs(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "set")
	testkit.OK(t, shoot(t.Context(), folder, 2))
	for pose := range 2 {
		name := filepath.Join(folder, fmt.Sprintf("%04d", pose))
		var table struct {
			Views []struct {
				FX, FY, CX, CY float64
				Pose           [4]mgl64.Vec4
			}
			Objects []struct {
				ID   int
				Name string
			}
		}
		testkit.OK(t, json.Unmarshal(testkit.Must(os.ReadFile(name+"-entities.json")), &table))
		v, names := table.Views[0], map[int]string{}
		for _, o := range table.Objects {
			names[o.ID] = o.Name
		}
		lid := mgl64.Mat4FromRows(v.Pose[0], v.Pose[1], v.Pose[2], v.Pose[3]).Inv().Mul4x1(mgl64.Vec4{0.2, 0.14, 0.1, 1})
		x, y := int(math.Round(v.FX*lid.X()/lid.Z()+v.CX)), int(math.Round(v.FY*lid.Y()/lid.Z()+v.CY))

		file, depth := testkit.Must(dem.Open(t.Context(), name+"-depth.tif", nil)), make([]float32, 1)
		testkit.OK(t, errors.Join(file.Read(t.Context(), 0, image.Rect(x, y, x+1, y+1), depth), file.Close()))
		id, color := testkit.ReadPNG(t, name+"-entities.png").NRGBAAt(x, y), testkit.ReadPNG(t, name+"-color.png").NRGBAAt(x, y)
		if seen := names[int(id.R)<<16|int(id.G)<<8|int(id.B)]; seen != "can" || math.Abs(float64(depth[0])-lid.Z()) > 0.003 || color.B <= color.R {
			t.Errorf("from pose %d, (%d, %d) is the %q, in %v and %v ahead; want the blue can, %v ahead", pose, x, y, seen, color, depth[0], lid.Z())
		}
	}
}
