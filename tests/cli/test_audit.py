from pathlib import Path

LOG = Path(__file__).parent.parent.parent / "examples" / "crits.csv"


def test_a_check_fails_unless_the_log_is_consistent(cli):
    assert cli("audit --check", LOG, "prd:30%").status == 0
    failed = cli("audit --check", LOG, "prd:25%")
    assert (failed.status, "does not follow prd:25%" in " ".join(failed.err.split())) == (1, True)


def test_the_design_can_be_adjusted(cli):
    [found] = cli.results("audit --set rate=30%", LOG, "prd:25%")
    assert [found[key] for key in ("design", "verdict", "draws", "players")] == [
        "prd:30%", "consistent", 960, 12,
    ]  # fmt: skip


def test_a_check_can_also_hold_a_figure_to_a_band(cli):
    assert cli("audit --check --check could_miss=..10%", LOG, "prd:30%").status == 0
    assert cli("audit --check could_miss=..1%", LOG, "prd:30%").status == 1
