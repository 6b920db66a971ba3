"""The data sets as the page gets them: packed by the build, and fetched by name."""

from dataclasses import asdict, is_dataclass

import numpy as np
import pytest

from bookpage import data
from pcabook import datasets


@pytest.fixture
def fetched(monkeypatch):
    """Makes `datasets` load as in the page, and lists the files that it asks for."""
    calls = {data.file_name(call): call for call in data.SERVED}
    loaders = {name: getattr(datasets, name) for name, *_ in data.SERVED}
    names = []

    def fetch(name):
        names.append(name)
        with monkeypatch.context() as as_in_the_build:
            as_in_the_build.setattr(datasets, calls[name][0], loaders[calls[name][0]])
            return data.packed(calls[name])

    for name in (*loaders, *data.WITHHELD):
        monkeypatch.setattr(datasets, name, getattr(datasets, name))  # to be restored
    data.load_through(fetch)
    return names


@pytest.mark.parametrize("call", data.SERVED, ids=data.file_name)
def test_a_served_set_is_the_librarys(request, call):
    def load():
        loaded = getattr(datasets, call[0])(*call[1:])
        return asdict(loaded) if is_dataclass(loaded) else loaded

    original = load()
    fetched = request.getfixturevalue("fetched")
    np.testing.assert_equal(load(), original)
    assert fetched == [data.file_name(call)]


def test_a_set_is_fetched_once_and_each_call_gets_its_own_copy(fetched):
    datasets.photograph()[:] = 0
    assert datasets.photograph(name="camera").any()
    assert fetched == ["photograph-camera.bin"]


def test_a_wrong_name_gets_the_loaders_own_message(fetched):
    with pytest.raises(ValueError, match="There is no photograph 'cat'"):
        datasets.photograph("cat")
    assert fetched == []


def test_the_faces_are_withheld(fetched):
    with pytest.raises(data.Unavailable, match="no licence.*notebook"):
        datasets.faces()
    assert fetched == []
