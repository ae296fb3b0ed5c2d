# Written by tools/term_reference.py. Edit the source, and run it again.
# ruff: noqa

from ergmkit_constraints.totals import ChangeStats as ChangeStats
from ergmkit_constraints.dyads import Dyads as Dyads
from ergmkit_constraints.wording import I as I
from ergmkit_constraints.degrees import b1degrees as b1degrees
from ergmkit_constraints.degrees import b2degrees as b2degrees
from ergmkit_constraints.bounds import bd as bd
from ergmkit_constraints.dyads import blockdiag as blockdiag
from ergmkit_constraints.dyads import blocks as blocks
from ergmkit_constraints.degrees import degreedist as degreedist
from ergmkit_constraints.degrees import degrees as degrees
from ergmkit_constraints.observation import dyadnoise as dyadnoise
from ergmkit_constraints.totals import edges as edges
from ergmkit_constraints.dyads import egocentric as egocentric
from ergmkit_constraints.dyads import fixallbut as fixallbut
from ergmkit_constraints.dyads import fixedas as fixedas
from ergmkit_constraints.totals import hamming as hamming
from ergmkit_constraints.degrees import idegreedist as idegreedist
from ergmkit_constraints.degrees import idegrees as idegrees
from ergmkit_constraints.degrees import degrees as nodedegrees
from ergmkit_constraints.observation import observed as observed
from ergmkit_constraints.degrees import odegreedist as odegreedist
from ergmkit_constraints.degrees import odegrees as odegrees
from ergmkit.designs.waves import snowball as snowball
from ergmkit_constraints.wording import sparse as sparse
from ergmkit_constraints.wording import strat as strat
from ergmkit_constraints.wording import triadic as triadic

__all__ = [
    "ChangeStats",
    "Dyads",
    "I",
    "b1degrees",
    "b2degrees",
    "bd",
    "blockdiag",
    "blocks",
    "degreedist",
    "degrees",
    "dyadnoise",
    "edges",
    "egocentric",
    "fixallbut",
    "fixedas",
    "hamming",
    "idegreedist",
    "idegrees",
    "nodedegrees",
    "observed",
    "odegreedist",
    "odegrees",
    "snowball",
    "sparse",
    "strat",
    "triadic",
]
