"""An uploaded picture becomes an upright, scaled JPEG of its pixels alone, or is refused."""

import random
import zlib
from io import BytesIO

import pytest
from PIL import Image, ImageCms
from PIL.ExifTags import GPS, IFD, Base

from newsrec.base.errors import UserError
from newsrec.files.pictures import FORMATS, MOST_BYTES, for_the_web


def encoded(picture, format="PNG", **options):
    picture.save(file := BytesIO(), format, **options)
    return file.getvalue()


def converted(content):
    return Image.open(BytesIO(for_the_web(BytesIO(content))))


def claiming(width, height):
    """A PNG whose header has this size, and whose pixels are missing."""
    png = encoded(Image.new("RGB", (1, 1)))
    header = b"IHDR" + width.to_bytes(4) + height.to_bytes(4) + png[24:29]
    return png[:12] + header + zlib.crc32(header).to_bytes(4) + png[33:]


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_a_phones_photo_is_turned_and_scaled_and_tells_nothing_more(format):
    photo = Image.new("RGB", (2000, 200), "blue")
    photo.paste("red", (0, 0, 1000, 200))
    exif = Image.Exif()
    exif[Base.Orientation], exif[Base.Artist] = 6, "secret"
    exif.get_ifd(IFD.GPSInfo)[GPS.GPSLatitude] = (51.0, 30.0, 0.0)
    content = encoded(photo, format, exif=exif, xmp=b"secret", comment="secret") + b"secret"
    made = converted(content)
    assert (made.format, made.size, dict(made.getexif())) == ("JPEG", (160, 1600), {})
    assert made.getpixel((80, 100)) == pytest.approx((255, 0, 0), abs=5)
    assert b"secret" not in for_the_web(BytesIO(content))


@pytest.mark.parametrize(
    ("mode", "colour", "format", "seen"),
    [
        *(("RGB", (200, 100, 0), format, (200, 100, 0)) for format in FORMATS),
        ("RGBA", (0, 0, 0, 0), "PNG", (255, 255, 255)),
        ("LA", (0, 128), "PNG", (127, 127, 127)),
        ("I;16", 32768, "PNG", (128, 128, 128)),
        ("CMYK", (255, 0, 0, 0), "JPEG", (0, 255, 255)),
    ],
)
def test_a_small_picture_keeps_its_size_and_colour(mode, colour, format, seen):
    made = converted(encoded(Image.new(mode, (30, 20), colour), format))
    assert (made.size, made.getpixel((5, 5))) == ((30, 20), pytest.approx(seen, abs=5))


def test_a_colour_profile_is_applied_and_a_broken_one_ignored():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    for profile, seen in ((swapped, (0, 0, 255)), (b"broken", (255, 0, 0))):
        made = converted(encoded(Image.new("RGB", (8, 8), "red"), icc_profile=profile))
        assert made.getpixel((4, 4)) == pytest.approx(seen, abs=5)


def test_a_malformed_exif_tag_does_not_keep_a_photo_from_turning():
    exif = Image.Exif()
    exif[Base.Orientation], exif[Base.Artist] = 6, "Ann"
    jpeg = encoded(Image.new("RGB", (30, 20)), "JPEG", exif=exif)
    resolution_as_text = jpeg.replace(Base.Artist.to_bytes(2), Base.XResolution.to_bytes(2), 1)
    assert converted(resolution_as_text).size == (20, 30)


REFUSED = {
    "svg": (b'<svg xmlns="http://www.w3.org/2000/svg"/>', "isn’t a picture"),
    "html": (b"<!doctype html><p>Hello", "isn’t a picture"),
    "tiff": (encoded(Image.new("RGB", (1, 1)), "TIFF"), "isn’t a picture"),
    "heic": (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(99), "HEIC .* as a JPEG"),
    "heif": (b"\0\0\0\x18ftypmif1\0\0\0\0mif1heic" + bytes(99), "HEIC .* as a JPEG"),
    "cut": (encoded(Image.effect_noise((99, 99), 50), "JPEG")[:2000], "cut short"),
    "bytes": (bytes(MOST_BYTES + 1), "at most 8 MB"),
    **{f"{side} square": (claiming(side, side), "60 megapixels") for side in (8000, 60_000)},
}


@pytest.mark.parametrize(("content", "why"), REFUSED.values(), ids=REFUSED)
def test_what_is_no_usable_picture_is_refused_with_the_reason(content, why):
    with pytest.raises(UserError, match=why):
        converted(content)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("format", FORMATS)
def test_a_damaged_file_gives_a_picture_or_a_message(format):
    exif = Image.Exif()
    exif[Base.Orientation], exif[Base.Artist] = 6, "Ann"
    whole = encoded(Image.linear_gradient("L").resize((16, 16)), format, exif=exif)
    chance = random.Random(1)
    for _ in range(60):
        content = bytearray(whole)
        content[chance.randrange(len(whole))] = chance.randrange(256)
        try:
            assert converted(content).format == "JPEG"
        except UserError as error:
            assert "picture" in str(error)
