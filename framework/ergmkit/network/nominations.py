"""Networks from the sheets of a nomination survey."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.arrays import Bools, Ints
from ergmkit.errors import DataError, listing
from ergmkit.network import assembly
from ergmkit.network.constructors import Settings
from ergmkit.network.dyads import DyadSet
from ergmkit.network.ids import as_index, find, locate, texts
from ergmkit.network.network import Network
from ergmkit.network.notices import notify
from ergmkit.network.selection import Selection, attribute, has_value, selected
from ergmkit.network.sheets import Lists, Sheet, read_sheet
from ergmkit.network.tables import Table
from ergmkit.network.unidentified import Unidentified, with_unidentified

Codes = Iterable[Any] | int | str
_ANYONE_LISTED = ("unidentified", "invalid", "wrong list")
_NOTICES = {
    "self": "Self-nominations are left out",
    "repeat": "Repeated nominations count once",
    "invalid": "Codes that are not on the roster count as one unidentified tie each",
    "wrong list": "Nominees who do not belong on their list count as one unidentified tie each",
    "set aside": "Non-respondents' nominations are set aside",
}


@dataclass(frozen=True)
class Questionnaire:
    """How a survey asked for nominations and coded them. See `Network.from_nominations`."""

    lists: Lists = None
    by: str | None = None
    off_roster: Selection | None = None
    unidentified_codes: Codes = ()
    off_roster_codes: Codes = ()
    outside_codes: Codes = ()
    blank_codes: Codes = ()

    @staticmethod
    def split(options: Mapping[str, Any]) -> tuple[Questionnaire, Settings]:
        own = {field.name for field in fields(Questionnaire)}
        others = {name: value for name, value in options.items() if name not in own}
        given = {name: options[name] for name in own if options.get(name) is not None}
        return Questionnaire(**given), Settings.of(others)

    def special(self, ids: pd.Index) -> pd.Series:
        """The kind of each special code, by its text."""
        declared = {
            "unidentified": self.unidentified_codes,
            "off-roster": self.off_roster_codes,
            "outside": self.outside_codes,
            "blank": self.blank_codes,
        }
        pairs = [
            (code, kind) for kind in declared for code in texts(as_index(declared[kind])).unique()
        ]
        kinds = pd.Series([kind for _, kind in pairs], [code for code, _ in pairs], object)
        if (clash := kinds.index.duplicated() | (find(ids, kinds.index) >= 0)).any():
            raise DataError(
                f"The special codes {listing(kinds.index[clash])} are also ids, or other special "
                "codes. Give each code one meaning."
            )
        return kinds

    def members(self, nodes: pd.DataFrame, level: Any) -> Bools:
        """Who may be named on a list. Someone whose `by` is missing may be named on any."""
        if self.by is None:
            return np.ones(len(nodes), bool)
        column = attribute(nodes, self.by, "`by`")
        if not (members := has_value(column, [level])).any():
            notify(f"There is a list for {self.by} = {level}, but nobody has that value.")
        possible: Bools = members | column.isna().to_numpy()
        return possible


@dataclass(frozen=True, eq=False)
class _Classified:
    """A sheet's entries, with their `kind` and the positions `tail` and `head`."""

    entries: pd.DataFrame
    absent: Bools
    members: Mapping[Any, Bools]


def classify_nominations(roster: Table, sheet: Table | None = None, **options: Any) -> pd.DataFrame:
    """Each entry of a nomination sheet, and how `Network.from_nominations` reads it.

    The columns are source, list, entry and kind, which is one of "valid", "self", "repeat",
    "outside", "unidentified", "invalid", "wrong list", "off-roster" and "set aside".
    """
    survey, settings = Questionnaire.split(options)
    parsed = read_sheet(roster, sheet, survey.lists, survey.by, settings.sets)
    entries = _classified(parsed, survey, settings).entries
    entries["source"] = parsed.nodes.index[entries["tail"]]
    return entries[["source", "list", "entry", "kind"]].reset_index(drop=True)


def from_nominations(roster: Table, sheet: Table | None, options: Mapping[str, Any]) -> Network:
    survey, settings = Questionnaire.split(options)
    parsed = read_sheet(roster, sheet, survey.lists, survey.by, settings.sets)
    net = nominated_network(parsed, survey, settings)
    return replace(settings, nonrespondents=None).complete(net)


def nominated_network(sheet: Sheet, survey: Questionnaire, settings: Settings) -> Network:
    net = settings.empty_network(sheet.nodes)
    if not net.directed:
        raise DataError("Nominations are directed. For an undirected network, use a list of ties.")
    found = _classified(sheet, survey, settings)
    entries = found.entries
    for kind, notice in _NOTICES.items():
        if len(rows := entries[entries["kind"] == kind]):
            cases = (
                f"{net.ids[i]} → {x}" for i, x in zip(rows["tail"], rows["entry"], strict=True)
            )
            notify(f"{notice}: {listing(cases, 5)}. `classify_nominations` lists them all.")
    valid = entries.loc[entries["kind"] == "valid", ["tail", "head"]].to_numpy()
    net = replace(net, ties=net.canonical(valid)).hiding(DyadSet.block(found.absent))
    return with_unidentified(net, _unidentified(net, found, survey), net.ties)


def _classified(sheet: Sheet, survey: Questionnaire, settings: Settings) -> _Classified:
    nodes, entries = sheet.nodes, sheet.entries.copy()
    special = survey.special(nodes.index)
    tail = entries["tail"] = locate(nodes.index, entries["source"], "The sheet")
    head = entries["head"] = find(nodes.index, entries["entry"])
    members = {level: survey.members(nodes, level) for level in sheet.levels}
    belongs = np.zeros(len(entries), bool)
    for level, listed in members.items():
        belongs |= (entries["list"] == level).to_numpy() & listed[head]
    kind = np.where(head < 0, "invalid", np.where(belongs, "valid", "wrong list")).astype(object)
    # A valid name repeats across lists, but a misplaced one stands for someone on its own list.
    again = entries.assign(list=entries["list"].mask(belongs, "")).duplicated(
        ["tail", "head", "list"]
    )
    kind[again.to_numpy() & (head >= 0)] = "repeat"
    kind[head == tail] = "self"
    code = find(special.index, entries["entry"])
    kind[code >= 0] = special.to_numpy()[code[code >= 0]]
    entries = entries.assign(kind=kind)[kind != "blank"]
    _require_known_codes(entries)
    absent = _nonrespondents(sheet, entries["tail"].to_numpy(), settings.nonrespondents)
    entries.loc[absent[entries["tail"]], "kind"] = "set aside"
    return _Classified(entries, absent, members)


def _require_known_codes(entries: pd.DataFrame) -> None:
    """Slips are rare and various. Anything else is a special code, or the wrong roster."""
    invalid = entries[entries["kind"] == "invalid"]
    uses = invalid["entry"].value_counts()
    twice = invalid.loc[invalid.duplicated(["tail", "entry"]), "entry"]
    coded = uses.index[(uses >= 5) | uses.index.isin([*twice, "0", "-"])]
    if len(coded) or len(invalid) > max(3, len(entries) / 2):
        raise DataError(
            f"The entries {listing(map(repr, coded if len(coded) else uses.index))} are not on the "
            "roster, and too common to be slips. Add them to the roster, or name them in "
            "unidentified_codes, off_roster_codes, outside_codes or blank_codes."
        )
    if len(entries) > 10 and 2 * (entries["kind"] == "wrong list").sum() > len(entries):
        raise DataError("Most nominees do not belong on their list. Check the values in `lists`.")


def _nonrespondents(sheet: Sheet, namers: Ints, stated: Selection | None) -> Bools:
    nodes = sheet.nodes
    if assembly.means_silent(nodes, stated):
        return ~np.isin(np.arange(len(nodes)), namers)
    rowless: Bools = ~selected(nodes, sheet.respondents, "The sheet")
    if stated is not None:
        absent: Bools = selected(nodes, stated, "`nonrespondents`") | (rowless & sheet.is_wide)
        return absent
    if rowless.any() and not sheet.is_wide:
        notify(
            f"Nodes {listing(nodes.index[rowless])} have no row in the sheet, and count as "
            "non-respondents. If some answered and named nobody, pass `nonrespondents`."
        )
    return rowless


def _unidentified(net: Network, found: _Classified, survey: Questionnaire) -> list[Unidentified]:
    entries, rows = found.entries, []
    off_roster = np.zeros(net.n, bool)
    if survey.off_roster is not None:
        off_roster = selected(net.nodes, survey.off_roster, "`off_roster`")
    elif (entries["kind"] == "off-roster").any():
        raise DataError(
            "Some nominations are off-roster, but `off_roster` does not say who was left off the "
            "roster. Pass it or, if they are not in the network, use outside_codes."
        )
    for level, members in found.members.items():
        label = "anyone" if survey.by is None else f"{survey.by} = {level}"
        for kinds, name, group in (
            (_ANYONE_LISTED, label, members),
            (("off-roster",), f"{label} off the roster", members & off_roster),
        ):
            tails = entries.loc[(entries["list"] == level) & entries["kind"].isin(kinds), "tail"]
            if len(tails):
                rows.append(Unidentified(name, group, tails.to_numpy(), np.ones(len(tails), int)))
    return rows
