"""Every file that says what newsrec runs on says the same."""

import re
import tomllib
from itertools import chain
from pathlib import Path

import yaml
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

ROOT = Path(__file__).parents[1]


def text_of(name):
    return (ROOT / name).read_text()


def test_all_name_the_same_pythons():
    allowed = SpecifierSet(tomllib.loads(text_of("pyproject.toml"))["project"]["requires-python"])
    pythons = list(allowed.filter(f"3.{minor}" for minor in range(100)))
    assert f"PYTHONS := {' '.join(pythons)}\n" in text_of("Makefile")
    for page in ("README.md", "docs/running.md"):
        assert f"Python {pythons[0]} to {pythons[-1]} " in text_of(page)
    assert re.search(r"FROM python:([\d.]+)", text_of("deploy/Dockerfile"))[1] in pythons


def test_compose_keeps_mongodb_from_using_per_cpu_caches():
    mongodb = yaml.safe_load(text_of("deploy/compose.yaml"))["services"]["mongodb"]
    assert mongodb["environment"]["GLIBC_TUNABLES"] == "glibc.pthread.rseq=1"


def test_every_library_is_bounded_and_its_pin_is_within_the_bounds():
    project = tomllib.loads(text_of("pyproject.toml"))["project"]
    named = chain(project["dependencies"], *project["optional-dependencies"].values())
    pins = re.findall(r"^([\w-]+)==(\S+)", text_of("requirements-dev.txt"), re.M)
    for library in map(Requirement, named):
        is_open = library.name in ("cryptography", "pillow", "tzdata")
        assert {each.operator for each in library.specifier} == ({">="} if is_open else {">=", "<"})
        assert {pin in library.specifier for name, pin in pins if name == library.name} == {True}
