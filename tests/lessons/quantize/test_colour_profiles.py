"""A photo's numbers mean what its ICC profile says. These profiles are minimal ones."""

import itertools
import struct

import numpy as np
import pytest
from PIL import Image, ImageCms

import kviz

D50 = (0.9642, 1.0, 0.8249)


def fixed(*values):
    return struct.pack(f">{len(values)}i", *(round(value * 65536) for value in values))


def profile(kind, space, connection, tags):
    tags = tags | {b"wtpt": b"XYZ \0\0\0\0" + fixed(*D50)}
    table, body = struct.pack(">I", len(tags)), b""
    start = 132 + 12 * len(tags)
    for name, data in tags.items():
        table += name + struct.pack(">II", start + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    header = struct.pack(">I4xI", start + len(body), 0x02100000) + kind + space + connection
    header = (header.ljust(36, b"\0") + b"acsp").ljust(68, b"\0") + fixed(*D50)
    return header.ljust(128, b"\0") + table + body


def adobe_rgb():
    primaries = {
        b"r": (0.60974, 0.31111, 0.01947),
        b"g": (0.20528, 0.62567, 0.06087),
        b"b": (0.14919, 0.06322, 0.74457),
    }
    tags = {name + b"XYZ": b"XYZ \0\0\0\0" + fixed(*xyz) for name, xyz in primaries.items()}
    tags |= {name + b"TRC": b"curv\0\0\0\0" + struct.pack(">IH", 1, 563) for name in primaries}
    return profile(b"mntr", b"RGB ", b"XYZ ", tags)


def press():
    """Its cyan ink is L*a*b* (67, -25, -42), and any other ink makes black."""
    white, cyan, black = (255, 128, 128), (170, 103, 86), (0, 128, 128)
    corners = itertools.product((0, 1), repeat=4)
    grid = b"".join(bytes(black if any(rest) else cyan if c else white) for c, *rest in corners)
    ramp, identity = bytes(range(256)), fixed(1, 0, 0, 0, 1, 0, 0, 0, 1)
    table = b"mft1\0\0\0\0\4\3\2\0" + identity + ramp * 4 + grid + ramp * 3
    return profile(b"prtr", b"CMYK", b"Lab ", {b"A2B0": table})


def shown(tmp_path, mode, colour, icc):
    Image.new(mode, (4, 4), colour).save(tmp_path / "photo.tif", icc_profile=icc)
    with Image.open(kviz.quantize(tmp_path / "photo.tif", 1).save(tmp_path / "out.png")) as out:
        assert "icc_profile" not in out.info
        return out.convert(mode if mode == "RGBA" else "RGB").getpixel((0, 0))


@pytest.mark.parametrize(
    ("mode", "colour", "icc", "expected"),
    [
        ("RGB", (144, 255, 60), adobe_rgb(), (0, 255, 0)),  # sRGB's green, in Adobe RGB
        ("RGBA", (219, 0, 0, 100), adobe_rgb(), (255, 0, 0, 100)),
        ("CMYK", (255, 0, 0, 0), press(), (0, 175, 239)),
    ],
    ids=["Adobe RGB", "with alpha", "CMYK"],
)
def test_a_profiled_photo_is_converted_to_srgb(tmp_path, mode, colour, icc, expected):
    assert shown(tmp_path, mode, colour, icc) == pytest.approx(expected, abs=6)


def test_an_srgb_profile_changes_nothing(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    for colour in np.random.default_rng(0).integers(256, size=(5, 3)).tolist():
        assert shown(tmp_path, "RGB", tuple(colour), srgb) == tuple(colour)


@pytest.mark.parametrize("icc", [b"not a profile", press()], ids=["damaged", "of another mode"])
def test_a_profile_that_cannot_be_used_is_reported(tmp_path, icc):
    with pytest.warns(kviz.KvizWarning, match="colour profile"):
        assert shown(tmp_path, "RGB", (10, 20, 30), icc) == (10, 20, 30)
