"""A figure's picture and its caveat, apart again, for a page that has captions."""

from pathlib import Path

from PIL import Image


def caveat_of(path: Path) -> str:
    """From the PNG file's metadata, so the picture is not decoded."""
    with Image.open(path) as whole:
        return str(whole.info.get("Caveat", ""))


def without_caveat(path: Path) -> tuple[Image.Image, str]:
    """The PNG file without the strip at its foot, and the text of that strip."""
    with Image.open(path) as whole:
        height = int(whole.height * float(whole.info.get("Share", 1)))
        return whole.convert("RGB").crop((0, 0, whole.width, height)), caveat_of(path)
