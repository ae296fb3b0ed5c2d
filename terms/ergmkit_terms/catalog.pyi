# Written by tools/term_reference.py. Edit the source, and run it again.
# ruff: noqa

from ergmkit_terms.operators.interactions import Cross as Cross
from ergmkit_terms.operators.curves import Curve as Curve
from ergmkit_terms.operators.arithmetic import Exp as Exp
from ergmkit_terms.operators.views import F as F
from ergmkit_terms.operators.wording import For as For
from ergmkit_terms.operators.wording import I as I
from ergmkit_terms.operators.interactions import Interact as Interact
from ergmkit_terms.operators.wording import Label as Label
from ergmkit_terms.operators.arithmetic import Log as Log
from ergmkit_terms.operators.views import NodematchFilter as NodematchFilter
from ergmkit_terms.operators.offsets import Offset as Offset
from ergmkit_terms.operators.curves import Curve as Parametrise
from ergmkit_terms.operators.curves import Curve as Parametrize
from ergmkit_terms.operators.arithmetic import Prod as Prod
from ergmkit_terms.operators.projection import Proj1 as Proj1
from ergmkit_terms.operators.projection import Proj2 as Proj2
from ergmkit_terms.operators.projection import Project as Project
from ergmkit_terms.operators.views import S as S
from ergmkit_terms.operators.arithmetic import Sum as Sum
from ergmkit_terms.operators.views import Symmetrize as Symmetrize
from ergmkit_terms.differences import absdiff as absdiff
from ergmkit_terms.differences import absdiffcat as absdiffcat
from ergmkit_terms.degree_weights import altkstar as altkstar
from ergmkit_terms.reciprocity import asymmetric as asymmetric
from ergmkit_terms.mixing import attrcov as attrcov
from ergmkit_terms.degree_ranges import b1concurrent as b1concurrent
from ergmkit_terms.activity import b1cov as b1cov
from ergmkit_terms.diversity import b1covrange as b1covrange
from ergmkit_terms.degree_ranges import b1degrange as b1degrange
from ergmkit_terms.degrees import b1degree as b1degree
from ergmkit_terms.bipartite_partners import b1dsp as b1dsp
from ergmkit_terms.activity import b1factor as b1factor
from ergmkit_terms.diversity import b1factordistinct as b1factordistinct
from ergmkit_terms.degree_ranges import b1mindegree as b1mindegree
from ergmkit_terms.bipartite_partners import b1nodematch as b1nodematch
from ergmkit_terms.actors import b1sociality as b1sociality
from ergmkit_terms.stars import b1star as b1star
from ergmkit_terms.mixed_stars import b1starmix as b1starmix
from ergmkit_terms.mixed_stars import b1twostar as b1twostar
from ergmkit_terms.degree_ranges import b2concurrent as b2concurrent
from ergmkit_terms.activity import b2cov as b2cov
from ergmkit_terms.diversity import b2covrange as b2covrange
from ergmkit_terms.degree_ranges import b2degrange as b2degrange
from ergmkit_terms.degrees import b2degree as b2degree
from ergmkit_terms.bipartite_partners import b2dsp as b2dsp
from ergmkit_terms.activity import b2factor as b2factor
from ergmkit_terms.diversity import b2factordistinct as b2factordistinct
from ergmkit_terms.degree_ranges import b2mindegree as b2mindegree
from ergmkit_terms.bipartite_partners import b2nodematch as b2nodematch
from ergmkit_terms.actors import b2sociality as b2sociality
from ergmkit_terms.stars import b2star as b2star
from ergmkit_terms.mixed_stars import b2starmix as b2starmix
from ergmkit_terms.mixed_stars import b2twostar as b2twostar
from ergmkit_terms.triads import balance as balance
from ergmkit_terms.mixed_stars import coincidence as coincidence
from ergmkit_terms.degree_ranges import concurrent as concurrent
from ergmkit_terms.degree_weights import concurrentties as concurrentties
from ergmkit_terms.triangles import ctriple as ctriad
from ergmkit_terms.triangles import ctriple as ctriple
from ergmkit_terms.paths import cycle as cycle
from ergmkit_terms.triangles import cyclicalties as cyclicalties
from ergmkit_terms.shared_partners import dsp as ddsp
from ergmkit_terms.assortativity import degcor as degcor
from ergmkit_terms.assortativity import degcrossprod as degcrossprod
from ergmkit_terms.degree_ranges import degrange as degrange
from ergmkit_terms.degrees import degree as degree
from ergmkit_terms.degree_weights import degree1_5 as degree1_5
from ergmkit_terms.density import density as density
from ergmkit_terms.shared_partners import esp as desp
from ergmkit_terms.shared_partners import gwdsp as dgwdsp
from ergmkit_terms.shared_partners import gwesp as dgwesp
from ergmkit_terms.shared_partners import gwnsp as dgwnsp
from ergmkit_terms.differences import diff as diff
from ergmkit_terms.shared_partners import nsp as dnsp
from ergmkit_terms.shared_partners import dsp as dsp
from ergmkit_terms.covariates import dyadcov as dyadcov
from ergmkit_terms.covariates import edgecov as edgecov
from ergmkit_terms.density import edges as edges
from ergmkit_terms.shared_partners import esp as esp
from ergmkit_terms.degree_weights import gwb1degree as gwb1degree
from ergmkit_terms.bipartite_partners import gwb1dsp as gwb1dsp
from ergmkit_terms.degree_weights import gwb2degree as gwb2degree
from ergmkit_terms.bipartite_partners import gwb2dsp as gwb2dsp
from ergmkit_terms.degree_weights import gwdegree as gwdegree
from ergmkit_terms.shared_partners import gwdsp as gwdsp
from ergmkit_terms.shared_partners import gwesp as gwesp
from ergmkit_terms.degree_weights import gwidegree as gwidegree
from ergmkit_terms.shared_partners import gwnsp as gwnsp
from ergmkit_terms.degree_weights import gwodegree as gwodegree
from ergmkit_terms.covariates import hamming as hamming
from ergmkit_terms.degree_ranges import idegrange as idegrange
from ergmkit_terms.degrees import idegree as idegree
from ergmkit_terms.degree_weights import idegree1_5 as idegree1_5
from ergmkit_terms.triads import intransitive as intransitive
from ergmkit_terms.isolation import isolatededges as isolatededges
from ergmkit_terms.isolation import isolates as isolates
from ergmkit_terms.stars import istar as istar
from ergmkit_terms.stars import kstar as kstar
from ergmkit_terms.triangles import localtriangle as localtriangle
from ergmkit_terms.paths import m2star as m2star
from ergmkit_terms.homophily import nodematch as match
from ergmkit_terms.density import meandeg as meandeg
from ergmkit_terms.mixing import mm as mm
from ergmkit_terms.reciprocity import mutual as mutual
from ergmkit_terms.triads import nearsimmelian as nearsimmelian
from ergmkit.designs.network_size import netsize as netsize
from ergmkit_terms.activity import nodecov as nodecov
from ergmkit_terms.diversity import nodecovrange as nodecovrange
from ergmkit_terms.activity import nodefactor as nodefactor
from ergmkit_terms.diversity import nodefactordistinct as nodefactordistinct
from ergmkit_terms.activity import nodeicov as nodeicov
from ergmkit_terms.diversity import nodeicovrange as nodeicovrange
from ergmkit_terms.activity import nodeifactor as nodeifactor
from ergmkit_terms.diversity import nodeifactordistinct as nodeifactordistinct
from ergmkit_terms.activity import nodecov as nodemain
from ergmkit_terms.homophily import nodematch as nodematch
from ergmkit_terms.mixing import nodemix as nodemix
from ergmkit_terms.activity import nodeocov as nodeocov
from ergmkit_terms.diversity import nodeocovrange as nodeocovrange
from ergmkit_terms.activity import nodeofactor as nodeofactor
from ergmkit_terms.diversity import nodeofactordistinct as nodeofactordistinct
from ergmkit_terms.shared_partners import nsp as nsp
from ergmkit_terms.degree_ranges import odegrange as odegrange
from ergmkit_terms.degrees import odegree as odegree
from ergmkit_terms.degree_weights import odegree1_5 as odegree1_5
from ergmkit_terms.operators.offsets import offset as offset
from ergmkit_terms.triads import opentriad as opentriad
from ergmkit_terms.stars import ostar as ostar
from ergmkit_terms.actors import receiver as receiver
from ergmkit_terms.actors import sender as sender
from ergmkit_terms.triads import simmelian as simmelian
from ergmkit_terms.triangles import simmelianties as simmelianties
from ergmkit_terms.differences import smalldiff as smalldiff
from ergmkit_terms.actors import sociality as sociality
from ergmkit_terms.paths import threetrail as threepath
from ergmkit_terms.paths import threetrail as threetrail
from ergmkit_terms.triads import transitive as transitive
from ergmkit_terms.triangles import transitiveties as transitiveties
from ergmkit_terms.triads import triadcensus as triadcensus
from ergmkit_terms.triangles import triangle as triangle
from ergmkit_terms.triangles import triangle as triangles
from ergmkit_terms.triangles import tripercent as tripercent
from ergmkit_terms.triangles import ttriple as ttriad
from ergmkit_terms.triangles import ttriple as ttriple
from ergmkit_terms.paths import twopath as twopath

__all__ = [
    "Cross",
    "Curve",
    "Exp",
    "F",
    "For",
    "I",
    "Interact",
    "Label",
    "Log",
    "NodematchFilter",
    "Offset",
    "Parametrise",
    "Parametrize",
    "Prod",
    "Proj1",
    "Proj2",
    "Project",
    "S",
    "Sum",
    "Symmetrize",
    "absdiff",
    "absdiffcat",
    "altkstar",
    "asymmetric",
    "attrcov",
    "b1concurrent",
    "b1cov",
    "b1covrange",
    "b1degrange",
    "b1degree",
    "b1dsp",
    "b1factor",
    "b1factordistinct",
    "b1mindegree",
    "b1nodematch",
    "b1sociality",
    "b1star",
    "b1starmix",
    "b1twostar",
    "b2concurrent",
    "b2cov",
    "b2covrange",
    "b2degrange",
    "b2degree",
    "b2dsp",
    "b2factor",
    "b2factordistinct",
    "b2mindegree",
    "b2nodematch",
    "b2sociality",
    "b2star",
    "b2starmix",
    "b2twostar",
    "balance",
    "coincidence",
    "concurrent",
    "concurrentties",
    "ctriad",
    "ctriple",
    "cycle",
    "cyclicalties",
    "ddsp",
    "degcor",
    "degcrossprod",
    "degrange",
    "degree",
    "degree1_5",
    "density",
    "desp",
    "dgwdsp",
    "dgwesp",
    "dgwnsp",
    "diff",
    "dnsp",
    "dsp",
    "dyadcov",
    "edgecov",
    "edges",
    "esp",
    "gwb1degree",
    "gwb1dsp",
    "gwb2degree",
    "gwb2dsp",
    "gwdegree",
    "gwdsp",
    "gwesp",
    "gwidegree",
    "gwnsp",
    "gwodegree",
    "hamming",
    "idegrange",
    "idegree",
    "idegree1_5",
    "intransitive",
    "isolatededges",
    "isolates",
    "istar",
    "kstar",
    "localtriangle",
    "m2star",
    "match",
    "meandeg",
    "mm",
    "mutual",
    "nearsimmelian",
    "netsize",
    "nodecov",
    "nodecovrange",
    "nodefactor",
    "nodefactordistinct",
    "nodeicov",
    "nodeicovrange",
    "nodeifactor",
    "nodeifactordistinct",
    "nodemain",
    "nodematch",
    "nodemix",
    "nodeocov",
    "nodeocovrange",
    "nodeofactor",
    "nodeofactordistinct",
    "nsp",
    "odegrange",
    "odegree",
    "odegree1_5",
    "offset",
    "opentriad",
    "ostar",
    "receiver",
    "sender",
    "simmelian",
    "simmelianties",
    "smalldiff",
    "sociality",
    "threepath",
    "threetrail",
    "transitive",
    "transitiveties",
    "triadcensus",
    "triangle",
    "triangles",
    "tripercent",
    "ttriad",
    "ttriple",
    "twopath",
]
