"""Writes blobs.zip: made-up rasters, coded by Esri's liblerc 4, and what that decodes them to.

Usage: make.py LIBLERC.SO OUT.zip [COUNT LARGEST_SIDE]
A blob's name is NUMBER.TYPE.CRC, where the CRC-32 is of each band's values and then its mask, a byte a pixel.
"""
import ctypes, sys, zipfile, zlib
import numpy as np

lib = ctypes.CDLL(sys.argv[1])
count, side = map(int, sys.argv[3:5] or (160, 30))
random = np.random.default_rng(1)
types = ["int8", "uint8", "int16", "uint16", "int32", "uint32", "float32", "float64"]
pointer = lambda a: None if a is None else a.ctypes.data_as(ctypes.c_void_p)


def pick(*choices):
    return choices[random.integers(len(choices))]


def values(name, bands, height, width, depth):
    shape = (bands, height, width, depth)
    _, y, x, d = np.indices(shape)
    hills = 40 * np.sin(x / 9) * np.cos(y / 7) + 50
    v = pick(
        hills + d, hills + random.normal(0, 1, shape), hills * (x > 8), random.geometric(0.5, shape) * 3.0,
        random.choice([0, 7, 90, 121], shape, p=[0.85, 0.05, 0.05, 0.05]), random.uniform(0, 255, shape),
        random.uniform(0, 100, shape[:3] + (1,)) + 5 * d + random.integers(0, 2, shape), x * 0.25 + y, pick(d, 0 * d) + 3,
    )
    if not name.endswith("int8"):
        v = v * pick(1, 1, 1, 200) + pick(0, 0, 300, 70000)
    v = v - (0 if name[0] == "u" else pick(0, 60))
    return np.ascontiguousarray((v if name[0] == "f" else v.astype("int64")).astype(name))


with zipfile.ZipFile(sys.argv[2], "w", zipfile.ZIP_DEFLATED) as out:
    for n in range(count):
        name, version = pick(*types, "uint8", "int8", "float32", "float32", "float64"), pick(2, 3, 4, 5, 6, 6, 6)
        bands, depth = pick(1, 1, 1, 2), pick(1, 1, 3) if version >= 4 else 1
        height, width = map(int, random.integers(pick(1, side // 2), side, 2))
        v, kind = values(name, bands, height, width, depth), types.index(name)
        masks = pick(0, 0, 1, bands)
        mask = (random.random((masks, height, width)) < pick(0, 0.3, 0.9, 0.99, 0.99)).astype("uint8") if masks else None
        error = ctypes.c_double(pick(0, 0, 0, 0.01, 2))
        blob, size = np.zeros(v.nbytes * 2 + 999, "uint8"), ctypes.c_uint()
        shape, tail = (depth, width, height, bands), (masks, pointer(mask), error, pointer(blob), blob.size, ctypes.byref(size))
        uses, nodata = np.ones(bands, "uint8"), np.full(bands, -9999.0 if name[0] == "f" else 127.0)
        if version == 6 and depth > 1 and pick(0, 1):
            v[random.random(v.shape) < 0.05] = nodata[0]
            assert lib.lerc_encode_4D(pointer(v), kind, *shape, *tail, pointer(uses), pointer(nodata)) == 0
        else:
            assert lib.lerc_encodeForVersion(pointer(v), version, kind, *shape, *tail) == 0
        valid = np.zeros((bands, height, width), "uint8")
        assert lib.lerc_decode_4D(pointer(blob), size, bands, pointer(valid), *shape, kind, pointer(v), pointer(uses), pointer(nodata)) == 0
        crc = zlib.crc32(b"".join(v[b][valid[b] == 1].tobytes() + valid[b].tobytes() for b in range(bands)))
        out.writestr(zipfile.ZipInfo(f"{n}.{name}.{crc}"), blob[: size.value].tobytes(), zipfile.ZIP_DEFLATED)
