package dem_test

import (
	"math"
	"strings"
	"testing"

	"github.com/diorama3d/diorama/terrain/dem"
	"github.com/diorama3d/diorama/terrain/geo"
)

const (
	worldFile = "30.0\n0.0\n0.0\n-20.0\n5015.0\n8990.0\n"
	esriUTM   = "PROJCS[\"WGS_1984_UTM_Zone_10N\",\n GEOGCS[\"GCS_WGS_1984\"],\n UNIT[\"Meter\",1.0]]\n"
	arcInfo   = "Projection UTM\nZone 10\nDatum WGS84\nZunits NO\nUnits METERS\nXshift 0.0\nYshift 0.0\nParameters\n"
	auxiliary = `<PAMDataset><SRS>` + esriUTM + `</SRS><GeoTransform> 5.0e+03,30, 0, 9000, 0,-20</GeoTransform>
<PAMRasterBand band="1"><NoDataValue>4.0E+01</NoDataValue><Scale>10</Scale><Offset>5</Offset><UnitType>cm</UnitType></PAMRasterBand>
<PAMRasterBand band="2"><Scale>3</Scale></PAMRasterBand></PAMDataset>`
)

var inUTM = gridAt(5000, 9000, 30, 20, geo.SystemOf(32610))

func TestSidecarsReadHoweverTheyAreSaved(t *testing.T) {
	worlds := saved(t, worldFile)
	for _, projection := range []string{esriUTM, arcInfo, "EPSG:32610\n"} {
		for name, form := range saved(t, projection) {
			t.Run(name, func(t *testing.T) {
				path := files{"a.tif": square.String(), "a.tfw": worlds[name], "a.prj": form}.write(t, "a.tif")
				sameGrid(t, open(t, path, nil).Grid(), inUTM)
			})
		}
	}
}

func TestWorldFilesAreFoundByEveryName(t *testing.T) {
	for picture, world := range map[string]string{"a.png": "a.pgw", "a.b.PNG": "A.B.PNGW", "a.jpg": "a.JGW", "a.jpeg": "a.jgw", "b.png": "b.wld"} {
		path := files{picture: colorPNG(2, 2, orange), world: changed(worldFile, ".", ",")}.write(t, picture)
		sameGrid(t, openImagery(t, path).Grid(), gridAt(5000, 9000, 30, 20, geo.System{}))
	}
}

func TestAFilesOwnPlaceComesFirst(t *testing.T) {
	own := placed.with(tags{tagGeoKeys: geoKeys(1024, 1, 3072, 32610)}).String()
	path := files{"a.tif": own, "a.tfw": "unread", "a.prj": "unread", "a.tif.aux.xml": changed(auxiliary, "10N", "11N", "9000", "1")}.write(t, "a.tif")
	sameGrid(t, open(t, path, nil).Grid(), inUTM)
}

func TestAuxiliaryFileGivesPlaceScaleAndNodata(t *testing.T) {
	declared := saved(t, `<?xml version="1.0" encoding="UTF-16"?>`+auxiliary)["UTF-16"]
	for _, notes := range []string{auxiliary, declared} {
		path := files{"a.png": grayPNG(2, 2, 10, 20, 30, 40), "a.png.aux.xml": notes}.write(t, "a.png")
		e := open(t, path, nil)
		sameGrid(t, e.Grid(), inUTM)
		equal(t, "heights", heights(t, e, 0)[:3], []float32{1.05, 2.05, 3.05})
		equal(t, "voids", e.Summary().Voids, 1)
		warns(t, e.Warnings())
		equal(t, "with an encoding", open(t, path, encoded("gray16")).Summary(), dem.Summary{Min: 10, Max: 30, Mean: 20, Voids: 1})
	}
}

func TestAuxiliaryFileOfStatisticsChangesNothing(t *testing.T) {
	notes := `<PAMDataset><PAMRasterBand band="1"><Metadata><MDI key="STATISTICS_MEAN">25</MDI></Metadata></PAMRasterBand></PAMDataset>`
	e := open(t, files{"a.tif": placed.String(), "a.prj": esriUTM, "a.tif.aux.xml": notes}.write(t, "a.tif"), nil)
	sameGrid(t, e.Grid(), inUTM)
	equal(t, "heights", heights(t, e, 0), []float32{10, 20, 30, 40})
}

func TestProjectionFileGivesSystemAndUnitOfHeights(t *testing.T) {
	for _, c := range []struct {
		text     string
		want     geo.System
		first    float64
		warnings []string
	}{
		{" \n", geo.System{}, 10, []string{"a.PRJ is empty"}},
		{changed(arcInfo, "Zone 10", "Zone -25"), geo.SystemOf(32725), 10, nil},
		{changed(arcInfo, "Yshift 0", "Yshift 10000000", "Zunits NO", "Zunits FEET"), geo.SystemOf(32710), 3.048006, nil},
		{"Projection STATEPLANE\nUnits FEET\n", geo.System{Unit: geo.SurveyFoot}, 3.048006, []string{"taken to be in feet"}},
		{"EPSG:32610+5715", geo.SystemOf(32610), -10, nil},
		{"EPSG:7407", geo.SystemOf(32037), 3.048006, nil},
		{changed(arcInfo, "Zunits NO", "Zunits CUBITS"), geo.SystemOf(32610), 10, []string{`"CUBITS", is not known`}},
		{esriUTM + `,VERTCS["down",PARAMETER["Direction",-1.0],UNIT["Meter",1.0]]`, geo.SystemOf(32610), -10, nil},
		{esriUTM + `,VERTCS["up",UNIT["Foot",0.3048]]`, geo.SystemOf(32610), 3.048, nil},
		{`PROJCS["a",UNIT["Foot",0.3048]],VERTCS["up",UNIT["Meter",1]]`, geo.System{Unit: geo.Foot}, 10, nil},
	} {
		e := open(t, files{"a.asc": asciiGrid, "a.PRJ": c.text}.write(t, "a.asc"), nil)
		equal(t, c.text, e.Grid().System, c.want)
		near(t, c.text, float64(heights(t, e, 0)[0]), c.first, 1e-6)
		warns(t, e.Warnings(), c.warnings...)
	}
}

func TestDepthsAreKnownFromASidecarAlone(t *testing.T) {
	const depths = `VERT_CS["MSL depth",UNIT["metre",1],AXIS["Depth",DOWN]]`
	noted := "<PAMDataset><SRS>COMPD_CS[\"both\"," + esriUTM + "," + depths + "]</SRS></PAMDataset>"
	for name, beside := range map[string]files{
		"own.tif":      {"own.tif": placed.with(tags{tagGeoKeys: geoKeys(3072, 32610)}).String(), "own.tif.aux.xml": noted},
		"unplaced.png": {"unplaced.png": grayPNG(2, 2, 10, 0), "unplaced.prj": depths},
	} {
		e := open(t, beside.write(t, name), nil)
		equal(t, name, heights(t, e, 0)[0], -10)
		warns(t, e.Warnings())
	}
}

func TestDegreesAreGuessedOnlyWithoutASystem(t *testing.T) {
	fine := changed(asciiGrid, "5000", "7", "8940", "46", "cellsize 30", "cellsize 0.001")
	globe := changed(asciiGrid, "5000", "-180", "8940", "-90", "cellsize 30", "dx 180 dy 90")
	for _, c := range []struct {
		files    files
		want     geo.System
		warnings []string
	}{
		{files{"a.asc": fine}, geo.System{Unit: geo.Degree}, []string{"taken to be degrees"}},
		{files{"a.asc": globe}, geo.System{Unit: geo.Degree}, []string{"taken to be degrees"}},
		{files{"a.asc": changed(fine, "0.001", "1")}, geo.System{}, nil},
		{files{"a.asc": fine, "a.prj": `LOCAL_CS["site"]`}, geo.System{}, nil},
		{files{"a.asc": fine, "a.prj": "Projection GEOGRAPHIC\nDatum NAD83\nUnits DD"}, geo.SystemOf(4269), nil},
	} {
		e := open(t, c.files.write(t, "a.asc"), nil)
		equal(t, "system", e.Grid().System, c.want)
		warns(t, e.Warnings(), c.warnings...)
	}
}

func TestBadSidecarIsNamedWithItsFault(t *testing.T) {
	for phrase, beside := range map[string]files{
		"a.tfw: it has 5 words":                     {"a.tfw": worldFile[5:]},
		`a.tfw: "north" is not a number`:            {"a.tfw": "north\n" + worldFile},
		"a.tfw: a rotated":                          {"a.tfw": "26 15 15 -26 0 0"},
		"a.tfw: it must be a regular file":          {"a.tfw/inside": ""},
		"a.wld: it must be a regular file of up to": {"a.wld": strings.Repeat(" ", 16<<20+1)},
		"a.prj: WKT: the text ends inside":          {"a.tfw": worldFile, "a.prj": esriUTM[:40]},
		"a.prj: the unit DS":                        {"a.tfw": worldFile, "a.prj": "Projection GEOGRAPHIC\nUnits DS"},
		"past a pole":                               {"a.tfw": worldFile, "a.prj": "EPSG:4326"},
		"a.tif.aux.xml: it is not XML":              {"a.tif.aux.xml": auxiliary[:50]},
		`nodata value "none"`:                       {"a.tif.aux.xml": changed(auxiliary, "4.0E+01", "none")},
		"a.tif.aux.xml: it has 5 words":             {"a.tif.aux.xml": changed(auxiliary, ",-20", "")},
	} {
		beside["a.tif"] = square.String()
		refuses(t, beside.write(t, "a.tif"), nil, phrase)
	}
}

// tileGrid is that of two pixels square whose corner is a Web Mercator tile's.
func tileGrid(zoom, x, y int) geo.Grid {
	const edge = 20037508.342789244
	span := math.Ldexp(2*edge, -zoom)
	return gridAt(float64(x)*span-edge, edge-float64(y)*span, span/2, span/2, geo.SystemOf(3857))
}

func TestASingleTileIsPlacedByItsName(t *testing.T) {
	tile, nowhere := colorPNG(2, 2, terrarium(5)), geo.Grid{Width: 2, Height: 2}
	for name, want := range map[string]geo.Grid{
		"canyon_11_385_803.png": tileGrid(11, 385, 803),
		"3-1-2@2x.png":          tileGrid(3, 1, 2),
		"xyz/3/1/2.png":         tileGrid(3, 1, 2),
		"tms/3/1/2.png":         tileGrid(3, 1, 5),
		"3_1_8.png":             nowhere,
		"3_1-2.png":             nowhere,
	} {
		e := open(t, files{name: tile, "tms/tilemapresource.xml": ""}.write(t, name), encoded(dem.Terrarium))
		sameGrid(t, e.Grid(), want)
		warns(t, e.Warnings())
	}
	warns(t, openImagery(t, write(t, "photo_12_03_2024.png", tile)).Warnings(), "tile 12/3/2024")
	equal(t, "an oblong is placed", openImagery(t, write(t, "3_1_2.png", colorPNG(4, 2, orange))).Grid().Placed(), false)
}
