import io

import pytest
from PIL import Image

from tests.messages import refused, the
from workbench.intake.images import read_folder, thumbnail
from workbench.intake.messages import files
from workbench.intake.reading import read_table


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_a_folder_for_each_class(tmp_path):
    make(tmp_path, "dog/b.JPG", "cat/old/a.png", "cat/._a.png", ".cache/x.png", "cat/list.txt", "cover.png")
    (tmp_path / "dog" / "loop").symlink_to(tmp_path)
    table = read_table(tmp_path)
    assert table.frame.to_dict("list") == {
        "image": [str(tmp_path / "cat/old/a.png"), str(tmp_path / "dog/b.JPG")],
        "label": ["cat", "dog"],
    }
    assert table.kinds == {"image": "image", "label": "category"}
    assert the(table.notes, files.loose_images)["example"].name == "cover.png"
    assert the(table.notes, files.other_files)["example"].name == "list.txt"


@pytest.mark.parametrize(
    ("names", "kind", "fields"),
    [
        ([], files.no_class_folders, {"has_images": False}),
        (["a.png"], files.no_class_folders, {"has_images": True}),
        (["train/cat/a.png", "test/cat/b.png"], files.folder_of_splits, {"splits": ["test", "train"]}),
    ],
)
def test_other_folders_are_refused(tmp_path, names, kind, fields):
    make(tmp_path, *names)
    with refused(kind, **fields):
        read_folder(tmp_path)


def test_thumbnails_are_small_and_upright(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (400, 200)).save(tmp_path / "a.jpg", exif=exif)
    assert Image.open(io.BytesIO(thumbnail(tmp_path / "a.jpg"))).size == (32, 64)


def test_deep_and_transparent_images_stay_visible(tmp_path):
    deep = Image.new("I;16", (32, 32), 1000)
    deep.putpixel((0, 0), 4000)
    for image, shade in ((deep, 64), (Image.new("RGBA", (32, 32)), 255)):
        image.save(tmp_path / "a.png")
        pixel = Image.open(io.BytesIO(thumbnail(tmp_path / "a.png"))).getpixel((20, 20))
        assert pixel[0] == pytest.approx(shade, abs=3)


def test_unreadable_images_have_no_thumbnail(tmp_path):
    make(tmp_path, "empty.png")
    assert thumbnail(tmp_path / "empty.png") is None
    assert thumbnail(tmp_path / "gone.png") is None
