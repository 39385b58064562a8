"""Limits on size and work, and the way to raise them."""

# ruff: noqa: F403, I001
from oddsmith.limits.limit import *
from oddsmith.limits.dice import *
from oddsmith.limits.any_dice import *
from oddsmith.limits.rules import *
from oddsmith.limits.games import *
from oddsmith.limits.solvers import *
from oddsmith.limits.races import *
from oddsmith.limits.luck import *
from oddsmith.limits.loot import *
from oddsmith.limits.rolls import *
from oddsmith.limits.page import *
