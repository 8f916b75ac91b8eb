"""Writes gdal.zip: made-up rasters, compressed by GDAL, with a checksum of what it reads from them.

Usage: make.py OUT.zip COUNT LARGEST_SIDE GDAL_TRANSLATE...
The committed file was made with 80 and 40, by GDAL 3.6 and 3.13 in turn. A name is NUMBER.KIND.CRC.OPTIONS.tif,
where the CRC-32 is of float32 heights with NaN for a void, or of RGBA with zeros where it is clear.
"""
import os, subprocess, sys, tempfile, zipfile, zlib
import numpy as np
from osgeo import gdal, gdal_array

os.environ.update(GDAL_PAM_ENABLED="NO", GDAL_TIFF_INTERNAL_MASK="YES")
gdal.UseExceptions()
count, side, programs = int(sys.argv[2]), int(sys.argv[3]), sys.argv[4:]
random = np.random.default_rng(2)


def pick(*choices):
    return choices[random.integers(len(choices))]


def raster(colors, compression):
    """Returns bands, a nodata value, a mask and creation options."""
    height, width = random.integers(side // 3, side, 2)
    name = "uint8" if colors else pick("uint8", "int16", "uint16", "int32", "uint32", "float32", "float32", "float32", "float64")
    bands = pick(3, 4) if compression == "WEBP" else pick(1, 2, 3, 4) if colors else pick(1, 1, 2)
    b, y, x = np.indices((bands, height, width))
    v = 100 * np.sin(x / 9 + b) * np.cos(y / 7) + 120 + pick(0, 3) * random.random(b.shape)
    v = (v if name == "uint8" else np.round(v * 64) / 8 - 500 * (name[0] != "u")).astype(name)
    hole, options, nodata, mask = (x[0] - 9) ** 2 + (y[0] - 7) ** 2 < 40, [], None, None
    if colors and bands in (2, 4):
        v[-1] = np.where(hole, 0, pick(255, 255, v[-1]))
        options += ["ALPHA=YES"]
    elif name[0] == "f" and pick(0, 1):
        v[pick(0, slice(None)), hole] = np.nan
    elif not colors and pick(0, 1):
        v[:, hole] = nodata = 7
    elif pick(0, 1):
        mask = ~hole
    if compression == "WEBP":
        options += [pick("WEBP_LOSSLESS=YES", "WEBP_LEVEL=75", "WEBP_LEVEL=30")]
    elif compression == "ZSTD":
        options += [pick(f"PREDICTOR={pick(1, 2, 3 if name[0] == 'f' else 2)}", "NBITS=12" if name == "uint16" else "ZSTD_LEVEL=1")]
    else:
        options += [f"MAX_Z_ERROR={pick(0, 0, 0.01, 2)}"]
    return v, nodata, mask, options


def layout(compression):
    tile = 16 * max(1, side // 100)
    apart = [] if compression == "WEBP" else pick([], [], ["INTERLEAVE=BAND"])
    return apart + pick([], ["BLOCKYSIZE=7"], ["TILED=YES", f"BLOCKXSIZE={2 * tile}", f"BLOCKYSIZE={tile}"]) + pick([], [], ["BIGTIFF=YES"], ["ENDIANNESS=BIG"])


def pixels(v, nodata, mask, colors):
    if not colors:
        shown = (v[0] != nodata) & ~np.isnan(v[0]) & (np.abs(v[0]) < 1e8) & mask
        return np.where(shown, v[0].astype("float32") + 0, np.float32("nan")).astype("float32")
    alpha = (v[-1] if len(v) in (2, 4) else 255 + 0 * v[0]) * mask
    return np.dstack([*(v[:3] if len(v) > 2 else [v[0]] * 3), alpha]).astype("uint8") * (alpha > 0)[..., None]


with zipfile.ZipFile(sys.argv[1], "w") as out, tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    for n in range(count):
        translate = lambda *words: subprocess.run([programs[n % len(programs)], "-q", *words]).returncode
        compression = pick("ZSTD", "ZSTD", "LERC", "LERC", "LERC_DEFLATE", "LERC_ZSTD", "WEBP", "WEBP")
        colors = compression == "WEBP" or pick(0, 0, 1)
        v, nodata, mask, options = raster(colors, compression)
        plain = gdal.GetDriverByName("GTiff").CreateCopy("in.tif", gdal_array.OpenArray(v), options=[o for o in options if "ALPHA" in o])
        if nodata:
            plain.GetRasterBand(1).SetNoDataValue(nodata)
        if mask is not None:
            plain.CreateMaskBand(gdal.GMF_PER_DATASET)
            plain.GetRasterBand(1).GetMaskBand().WriteArray(mask * 255)
        plain = None
        options += [f"COMPRESS={compression}"] + layout(compression)
        if "PREDICTOR=3" in options:  # GDAL 3.6 garbles these if they are big-endian.
            options = [o for o in options if "ENDIAN" not in o]
        if translate(*[w for o in options for w in ("-co", o)], "in.tif", "out.tif") or translate("out.tif", "back.tif"):
            print("GDAL cannot read back", v.dtype, options)
            continue
        back = gdal.Open("back.tif")
        read = pixels(back.ReadAsArray().reshape(v.shape), nodata, True if mask is None else mask, colors)
        back = None
        name = f"{n}.{'colors' if colors else 'heights'}.{zlib.crc32(read.tobytes())}.{v.dtype},{len(v)},{','.join(options)}.tif"
        out.writestr(zipfile.ZipInfo(name), open("out.tif", "rb").read(), zipfile.ZIP_DEFLATED)
