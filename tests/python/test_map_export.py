"""`adaptbot map export`: thinning, and C source that a compiler reads back."""

import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, random_map

import adaptbot as ab

LIBRARY = Path(ab.__file__).with_name("libadaptbot.so")
STRICT = "-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"


def through_c(source, name):
    """The map that a C program makes of the exported arrays."""
    Path("main.c").write_text(f"""\
#include "{source}"
int main(void) {{
    static _Alignas(ABOT_ALIGNMENT) char memory[512];
    abot_map *map;
    abot_rows rows = {{.struct_size = sizeof rows}};
    return abot_map_init(memory, sizeof memory, &{name}_space, &{name}_rows, &map, NULL) ||
           abot_map_get_rows(map, &rows, NULL) || rows.scores != {name}_rows.scores ||
           abot_map_save_file(map, "back.map", NULL);
}}
""")
    subprocess.run(["cc", *STRICT, "-I", ROOT / "include", "main.c", LIBRARY], check=True)
    # The package's copy of the library lacks the name by which the program looks for it.
    subprocess.run("./a.out", env={"LD_PRELOAD": str(LIBRARY)}, check=True)
    return ab.Map.load("back.map")


def thin(cli, map, count):
    map.save("whole.map")
    cli("map", "export", "whole.map", "-o", "thin.csv", "--rows", count)
    return ab.Map.read_csv("thin.csv")


def test_every_bit_and_every_name_survives(cli):
    names = ['"}; int x = 1; /*', "*/ back\\", "??/", "a\n#error\r1", "Höhe ⚙\udcff", "\x017", ""]
    awkward = [-0.0, 5e-324, 1e100, -1e-7, 0.1 + 0.2, 1e22, 2.0**63]
    space = ab.Space(
        parameter_bounds=[(-1e100, 1e100)] * 7,
        descriptor_ranges=[(0, 1), (-2, 1 / 3)],
        bins=[3, 4_000_000_000],
        parameter_names=names,
        descriptor_names=["%s", "x" * 1024],
        score_name="m/s // \\",
        extra_names=names[:2],
    )
    rows = [awkward, awkward[::-1]], [[0, 1], [1 / 3, 1 / 7]], [-1, np.pi]
    map = ab.Map(*rows, space=space, extras=[[np.nan, np.inf], [-np.inf, 1e300]])
    map.save("a.map")
    assert "as gaits_space and gaits_rows, in 192 bytes" in cli(
        "map", "export", "a.map", "-o", "gaits.c"
    )
    assert Path("gaits.c").read_text().isascii()
    assert through_c("gaits.c", "gaits") == map


@pytest.mark.parametrize(
    ("file", "name", "rows", "parameters"),
    [
        ("my gaits-2.h", "my_gaits_2", 3, 0),
        ("6legs.H", "map_6legs", 0, 2),
        ("abot.c", "map_abot", 1, 1),
    ],
)
def test_any_file_name_and_any_shape_compiles(cli, file, name, rows, parameters):
    map = random_map(rows, parameters)
    map.save("a.map")
    assert f" {name}_space " in cli("map", "export", "a.map", "-o", file)
    assert through_c(file, name) == map


def test_c_and_a_table_are_thinned_alike(cli):
    table = thin(cli, random_map(300), 20)
    cli("map", "export", "whole.map", "-o", "thin.c", "--rows", 20)
    assert through_c("thin.c", "thin").fingerprint == table.fingerprint


@pytest.mark.parametrize("count", [1, 2, 7, 49, 50, 1000])
@pytest.mark.parametrize("all_alike", [False, True])
def test_thinning_keeps_whole_rows_in_order_and_the_best(cli, count, all_alike):
    map = random_map(50)
    if all_alike:
        map = ab.Map(map.parameters, np.ones((50, 2)), map.scores)
    kept = thin(cli, map, count)
    rows = [map.scores.tolist().index(score) for score in kept.scores]
    assert len(rows) == min(count, 50) and rows == sorted(set(rows))
    assert map.scores.argmax() in rows
    assert kept == ab.Map(map.parameters[rows], map.descriptors[rows], map.scores[rows])


def test_each_quarter_of_a_square_gives_its_best_in_any_units(cli):
    cells = np.array([(x, y) for x in range(8) for y in range(8)])
    scores = np.random.default_rng(1).random(64)
    quarters = cells[:, 0] // 4 * 2 + cells[:, 1] // 4
    best = {scores[quarters == quarter].max() for quarter in range(4)}
    assert set(thin(cli, ab.Map(cells, cells * [1e-6, 1e6], scores), 4).scores) == best


def test_recovery_survives_a_fault_that_spoils_all_the_best_rows(cli):
    places = np.random.default_rng(0).random((2000, 2))
    whole = ab.Map(places, places, 1 + places[:, 0])
    assert places[np.argsort(whole.scores)[-50:], 0].min() > 0.5

    recovery = ab.Recovery(thin(cli, whole, 50), max_trials=15)
    while trial := recovery.ask():
        x = trial.parameters[0]
        recovery.tell(1 + x if x < 0.5 else 0)
    assert recovery.best.score > 1


@pytest.mark.parametrize("count", ["0", "-5", "2.5", "many"])
def test_a_bad_count_is_refused(cli, count):
    random_map().save("a.map")
    assert "--rows" in cli.refuses("map", "export", "a.map", "-o", "a.c", "--rows", count)
    assert not Path("a.c").exists()


@pytest.mark.parametrize("name", ["evaluator.py", "notes.csv", "main.c"])
def test_no_writer_replaces_a_file_of_another_kind(cli, name):
    (map := random_map()).save("a.map")
    map.write_csv("a.csv")
    Path(name).write_text("mine")
    for command in ("export", "a.map"), ("export", "a.map", "--layout=pyite"), ("import", "a.csv"):
        assert "another kind" in cli.refuses("map", *command, "-o", name)
    for write in map.write_csv, map.write_c, lambda path: map.write_text(path, "pyite"):
        with pytest.raises(ab.ArgumentError, match="another kind"):
            write(name)
    assert Path(name).read_text() == "mine"


def test_an_export_keeps_the_table_that_it_replaces(cli):
    random_map().save("a.map")
    cli("map", "export", "a.map", "-o", "a.csv")
    pd.read_csv("a.csv").assign(notes="mine").to_csv("a.csv", sep=";", encoding="utf-8-sig")
    Path("a.dat").write_text("0.5 0.25 1\n")
    for name, flags, others in ("a.csv", [], ["--layout=pyite"]), ("a.dat", ["--layout=pyite"], []):
        old = Path(name).read_bytes()
        assert "another kind" in cli.refuses("map", "export", "a.map", "-o", name, *others)
        assert f"{name}.previous" in cli("map", "export", "a.map", "-o", name, *flags)
        assert Path(f"{name}.previous").read_bytes() == old != Path(name).read_bytes()


def test_python_thins_appends_and_writes_c():
    map = random_map(40, parameter_count=3, descriptor_names=["duty", "height"])
    thin = map.thin(5)
    assert len(thin) == 5 and thin.space == map.space and thin.scores.max() == map.scores.max()
    larger = thin.append(map.parameters[:2], map.descriptors[:2], map.scores[:2])
    assert larger.scores.tolist() == [*thin.scores, *map.scores[:2]] and larger.space == map.space
    larger.write_c(Path("gaits.h"))
    assert through_c("gaits.h", "gaits") == larger
    with pytest.raises(ab.ArgumentError, match="at least 1"):
        map.thin(0)
    with pytest.raises(ab.ArgumentError, match=r"parameters must have shape \(1, 3\)"):
        map.append([[1, 2]], [[1, 2]], [3])


def test_an_export_replaces_an_export_but_no_other_source(cli):
    random_map(3, 2).save("a.map")
    cli("map", "export", "a.map", "-o", "gaits.c")
    cli("map", "export", "a.map", "-o", "gaits.c", "--rows", 1)
    assert ".count = 1," in Path("gaits.c").read_text()
    Path("main.c").write_text("int main(void) {}")
    assert "another kind" in cli.refuses("map", "export", "a.map", "-o", "main.c")
    assert Path("main.c").read_text() == "int main(void) {}"
