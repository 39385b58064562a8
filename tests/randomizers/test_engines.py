"""Every family, exported to every language, matches Python for 10,000 draws."""

import pytest

from oddsmith import export
from tests.randomizers import engines
from tests.randomizers.samples import shots


def assert_matches_python(transcript):
    lines = zip(transcript.split("\n"), engines.expected().split("\n"), strict=False)
    for number, (got, wanted) in enumerate(lines):
        # Not a plain comparison: pytest takes minutes to diff lines this long.
        if got != wanted:
            pytest.fail(f"line {number}: {got[:80]}...{got[-150:]}, not ...{wanted[-150:]}")
    assert len(transcript) == len(engines.expected())


def test_c(program, tmp_path):
    checked = ["-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"]
    assert_matches_python(engines.run_c(tmp_path, program("gcc"), "-std=c99", *checked))


def test_the_c_header_is_also_c_plus_plus(program, tmp_path):
    assert_matches_python(engines.run_c(tmp_path, program("g++"), "-std=c++11"))


def test_csharp(program, tmp_path):
    assert_matches_python(engines.run_csharp(tmp_path, program("mcs"), program("mono")))


def test_javascript(program, tmp_path):
    assert_matches_python(engines.run_js(tmp_path, program("node")))


def test_lua(program, tmp_path):
    assert_matches_python(engines.run_lua(tmp_path, program("lua5.4", "lua")))


def test_luajit(program, tmp_path):
    assert_matches_python(engines.run_lua(tmp_path, program("luajit")))


def test_gdscript(program, tmp_path):
    assert_matches_python(engines.run_gdscript(tmp_path, program("godot3-server")))


def test_lua_with_no_bit_operations(program, tmp_path):
    (tmp_path / "Luck.lua").write_text(export("deck:hits=10,misses=10", "lua"))
    script = "load, bit, bit32 = nil; print(require('Luck').self_test())"
    assert engines.run(tmp_path, program("lua5.4", "lua"), "-e", script).strip() == "true"


def test_a_namespaced_javascript_file_is_a_plain_script(program, tmp_path):
    source = export("prd:25%", "js", namespace="Game") + "console.log(Game.Luck.selfTest());"
    (tmp_path / "page.cjs").write_text(source)
    assert engines.run(tmp_path, program("node"), "page.cjs").strip() == "true"


def test_the_self_test_notices_a_changed_threshold(program, tmp_path):
    source = export("dice:30%", "js", namespace="Game").replace("HITS = 3;", "HITS = 4;")
    (tmp_path / "page.cjs").write_text(source + "console.log(Game.Luck.selfTest());")
    assert engines.run(tmp_path, program("node"), "page.cjs").strip() == "false"


def test_a_lua_namespace_is_skipped_where_globals_are_read_only(program, tmp_path):
    (tmp_path / "Luck.lua").write_text(export("prd:25%", "lua", namespace="Game"))
    script = "setmetatable(_G, {__newindex = error}); print(require('Luck').self_test())"
    assert engines.run(tmp_path, program("lua5.4", "lua"), "-e", script).strip() == "true"


def test_an_input_out_of_range_is_refused_and_draws_nothing(program, tmp_path):
    script = (
        "const l = new G.Luck(1); try { l.draw(7) } catch (e) { console.log(l.draws, e.message) }"
    )
    (tmp_path / "page.cjs").write_text(export(shots, "js", namespace="G") + script)
    said = engines.run(tmp_path, program("node"), "page.cjs")
    assert said.strip() == "0 shown must be one of its 21 values (0, 5, 10, ... 100)."
