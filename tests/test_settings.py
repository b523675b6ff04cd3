"""Settings, and what rule `read` makes of them, without starting Snakemake."""

from pathlib import Path

import pytest
import yaml
from snakemake.cli import parse_config

from support import ROOT, write_stations
from ukwarming import InputError
from ukwarming.jobs import read
from ukwarming.runtime.files import load
from ukwarming.settings import SCHEMA, Settings, as_typed


@pytest.fixture
def source(tmp_path, monkeypatch, stations):
    monkeypatch.chdir(tmp_path)
    return write_stations(Path("source"), stations[:2])


def settings(**given):
    return Settings.of({"source": "source"} | given)


def inventory(**given):
    read.read(settings(**given), "", "inventory", "records")
    return load("inventory")


@pytest.mark.parametrize(
    "text",
    ["2025_01", "007", "03772", "1e3", "1.10", "True", "nan", "53.80,-1.55", "a: b", "a #1", "us'"],
)
def test_text_on_the_command_line_stays_as_typed(text):
    arguments = [f"{key}={text}" for key in ("source", "outdir", "focus", "reference", "stations")]
    typed = as_typed(parse_config([*arguments, "since=1990"]), [], [*arguments, "since=1990"])
    assert typed.pop("since") == 1990 and set(typed.values()) == {text}


def test_text_in_a_file_stays_as_typed_unless_overridden(tmp_path):
    (file := tmp_path / "my.yaml").write_text(
        "outdir: 2025_01\nfocus: 03772\nstations: [007, no]\nreference: null\nsource: 1"
    )
    arguments = ["source='007'", "exclude=[01, 02]"]
    config = yaml.safe_load(file.read_text()) | parse_config(arguments)
    assert as_typed(config, [file], arguments) == {
        "outdir": "2025_01",
        "focus": "03772",
        "stations": ["007", "no"],
        "reference": None,
        "source": "007",
        "exclude": ["01", "02"],
    }


def test_a_json_file_that_is_not_valid_yaml_is_taken_as_it_is(tmp_path):
    (file := tmp_path / "my.json").write_text('{\n\t"focus": "03772"\n}')
    assert as_typed({"focus": "03772"}, [file], []) == {"focus": "03772"}


def from_command_line(*arguments):
    return settings(**as_typed(parse_config(arguments), [], arguments))


def test_headings_and_units_work_as_typed(source, tmp_path):
    given = from_command_line("columns={date: 01, rain: PPT., tmin: no}", "units={rain: in}")
    assert given.columns == {"date": "01", "rain": "PPT.", "tmin": "no"}
    assert given.units == {"rain": "in"}
    with pytest.raises(InputError, match="a space after each colon"):
        from_command_line("columns={date:DAY}")

    (file := tmp_path / "my.yaml").write_text("columns: {date: 01, tmin: no, tmax: 2}")
    merged = {"columns": {"date": 1, "tmin": False, "tmax": "TX"}}
    typed = as_typed(merged, [file], ["columns={tmax: TX}"])
    assert typed == {"columns": {"date": "01", "tmin": "no", "tmax": "TX"}}


@pytest.mark.parametrize(
    ("word", "meaning"), [("false", False), ("False", False), ("no", False), ("true", True)]
)
def test_adjust_is_true_or_false_as_typed(source, word, meaning):
    assert from_command_line(f"adjust={word}").adjust is meaning


def test_an_empty_source_is_refused_rather_than_taken_for_the_met_office(source):
    with pytest.raises(InputError, match="source cannot be ''"):
        from_command_line("source=")


@pytest.mark.parametrize("typed", ["demo/", "./demo"])
def test_a_folder_called_demo_is_read_rather_than_taken_for_the_demo(source, typed):
    source.rename("demo")
    assert inventory(source=typed).ids == ["simulated1", "simulated2"]


def test_only_the_met_office_s_stations_bring_its_other_series_unasked(source):
    usual = Settings.of({})
    assert usual.reference.endswith("/UK.txt") and usual.globe.endswith(".global.annual.csv")
    assert Settings.of({"globe": "none"}).globe is None
    for other in "source", "demo", "http://127.0.0.1:1":
        assert settings(source=other).reference is settings(source=other).globe is None


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"snice": 1990}, "Did you mean 'since'"),
        ({"harmonics": 7}, "from 1 to 6"),
        ({"until": "2024-13"}, "until cannot be"),
        ({"since": 2180}, "in the future"),
        ({"hot_day": float("nan")}, "must be a number"),
        ({"until": 1970}, "before since"),
        ({"source": "no/such/folder"}, "does not exist"),
        ({"source": "~nobody_s_home"}, "does not exist"),
        ({"source": "http://127.0.0.1:1", "stations": "Cambrige"}, "Did you mean 'cambridge'"),
        ({"source": "http://me:secret@127.0.0.1:1"}, "use ~/.netrc"),
        ({"source": "."}, "only ever read"),
        ({"source": "demo", "outdir": "source/simulated1data.txt/out"}, "data.txt is not a folder"),
        ({"focus": "03772"}, "'03772'"),
        ({"exclude": "x"}, "Of 2 choices, the nearest are: simulated2, simulated1$"),
        ({"focus": "simulatd2"}, "simulated2"),
        ({"focus": "simulated2", "exclude": "simulated2"}, "is left out"),
    ],
)
def test_impossible_settings_are_refused(source, setting, message):
    with pytest.raises(InputError, match=message):
        inventory(**setting)


def test_config_yaml_lists_every_setting_and_states_no_default_of_its_own():
    assert yaml.safe_load((ROOT / "config/config.yaml").read_text()) == dict.fromkeys(
        Settings._fields
    )
    assert Settings.of(dict.fromkeys(Settings._fields)) == Settings.of({})
    assert SCHEMA["properties"].keys() == set(Settings._fields)


@pytest.mark.parametrize("other", ["UKdata.txt", "Northern Ireland.txt"])
def test_reserved_ids_are_refused(source, other):
    (source / "simulated1data.txt").rename(source / other)
    with pytest.raises(InputError, match="collides"):
        inventory()


def test_files_that_are_passed_over_are_listed_and_may_be_broken(source):
    (source / "notes.txt").write_text("Collected on the roof.")
    (source / "photo.jpg").write_text("")
    (source / "brokendata.txt").write_text("<html>")
    for choice in {"exclude": "broken"}, {"stations": "simulated1"}:
        assert {name for name, _, _ in inventory(**choice).left_out} == {"notes.txt", "photo.jpg"}
