"""Makes a JPEG for the web out of a picture that somebody uploaded."""

import warnings
from contextlib import suppress
from io import BytesIO
from typing import IO

from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from newsrec.base.errors import UserError

FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF")
MOST_BYTES = 8_000_000
MOST_PIXELS = 60_000_000
LONGEST_SIDE = 1600  # in pixels, once scaled

TOO_LARGE = f"A picture may have at most {MOST_BYTES // 10**6} MB. Choose a smaller copy."
_TOO_MANY_PIXELS = (
    f"A picture may have at most {MOST_PIXELS // 10**6} megapixels. Choose a smaller copy."
)
_HEIF_BRANDS = (b"heic", b"heix", b"hevc", b"mif1", b"msf1")
_QUALITY = 82

# Pillow warns of damaged EXIF data, which is dropped, and of sizes that are refused here.
warnings.filterwarnings("ignore", module=r"PIL\.")


def for_the_web(file: IO[bytes]) -> bytes:
    """Returns the picture upright, scaled down and in sRGB, or raises UserError.

    Only its pixels are kept, so where it was taken and whatever else the file held are gone.
    """
    content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise UserError(TOO_LARGE)
    try:
        picture = _decoded(content)
    except Image.DecompressionBombError:
        raise UserError(_TOO_MANY_PIXELS) from None
    except UnidentifiedImageError:
        raise UserError(_why_unknown(content)) from None
    except (OSError, EOFError, RuntimeError, SyntaxError, ValueError):
        raise UserError("This picture is damaged or cut short. Choose another copy.") from None
    flat = Image.new("RGB", picture.size, "white")
    flat.paste(picture, mask=picture)
    flat.save(jpeg := BytesIO(), "JPEG", quality=_QUALITY, optimize=True, progressive=True)
    return jpeg.getvalue()


def _decoded(content: bytes) -> Image.Image:
    """Returns the picture, or an animation's first frame, in RGBA and ready to show."""
    picture: Image.Image = Image.open(BytesIO(content), formats=FORMATS)
    if picture.width * picture.height > MOST_PIXELS:  # known from its header alone
        raise Image.DecompressionBombError
    if picture.mode == "I;16":  # converting would clip it to white
        picture = picture.point(lambda grey: grey / 256).convert("L")
    elif picture.mode in ("1", "P") or "transparency" in picture.info:  # these don't scale smoothly
        picture = picture.convert("RGBA")
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    _turn_upright(picture)
    return _in_srgb(picture).convert("RGBA")


def _turn_upright(picture: Image.Image) -> None:
    exif = picture.getexif()
    for tag in set(exif) - {ExifTags.Base.Orientation}:  # Pillow fails on a malformed one
        del exif[tag]
    ImageOps.exif_transpose(picture, in_place=True)


def _in_srgb(picture: Image.Image) -> Image.Image:
    """Applies the picture's colour profile. One that can't be read is ignored, as browsers do."""
    if profile := picture.info.get("icc_profile"):
        mode, srgb = "RGBA" if picture.mode == "RGBA" else "RGB", ImageCms.createProfile("sRGB")
        with suppress(ImageCms.PyCMSError):
            return (
                ImageCms.profileToProfile(picture, BytesIO(profile), srgb, outputMode=mode)
                or picture
            )
    return picture


def _why_unknown(content: bytes) -> str:
    if content[4:8] == b"ftyp" and content[8:12] in _HEIF_BRANDS:
        return (
            "This is a HEIC photo, as many phones take, and that format can’t be read. "
            "Export or share it as a JPEG, and choose that."
        )
    return "This isn’t a picture in JPEG, PNG, WebP, AVIF or GIF, whatever its name says."
