import io
from urllib.request import urlopen

import numpy as np
from PIL import Image

from elbo_lab.ui.images import png_uri


def test_a_png_uri_gives_its_pixels_back():
    pixels = np.random.default_rng(0).integers(0, 256, (5, 7), np.uint8)
    with urlopen(png_uri(pixels)) as file:
        assert file.headers.get_content_type() == "image/png"
        assert np.array_equal(Image.open(io.BytesIO(file.read())), pixels)


def test_pixels_can_be_places_in_a_list_of_colours():
    colours, places = [[1, 2, 3], [250, 0, 9], [7, 7, 7]], np.array([[0, 2], [1, 1], [2, 0]], "u1")
    with urlopen(png_uri(places.T, colours)) as file:
        image = Image.open(io.BytesIO(file.read())).convert("RGB")
    assert np.array_equal(image, np.array(colours)[places.T])
