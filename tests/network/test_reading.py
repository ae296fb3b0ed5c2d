import openpyxl
import pandas as pd
import pytest

import ergmkit as ek
from support.networks import summary, ties_of, unknown_of
from support.reference import school, survey

PATH = {(1, 2), (2, 3), (3, 4)}
GML = "\ufeffgraph [ directed 1 " + "".join(f"node [ id {k} ] " for k in (1, 2, 3, 4))
SAME_TIES = {
    "plain.csv": "source,target\n1,2\n2,3\n3,4",
    "excel.CSV": "\ufeffsep=;\r\nSource ;Target;\r\n1;2;\r\n;;\r\n2;3;\r\n3;4;\r\n",
    "titled.csv": "Friends, wave 1\nExported,2020\nto,from\n2,1\n3,2\n4,3\n",
    "bare.txt": "# FromNodeId ToNodeId\n1  2\n2\t3\n 3 4\n",
    "bare.tsv": "1\t2\t1\r2\t3\t1\r3\t4\t1\r4\t1\t0\r",
    "r.csv": '"","V1","V2"\n"1",1e+00,2.0\n"2",2,３\n"3",3,4\n',
    "export.csv": "id,target_id,source_id\n7,2,1\n8,3,2\n9,4,3\n",
    "isolate.csv": "source,target\n1,2\n2,3\n3,4\n4,\n",
    "matrix.csv": "0,1,0,0\n0,0,1,0\n0,0,0,1\n0,0,0,0\n",
    "shuffled.csv": "id,4,3,2,1\n1,0,0,1,-\n2,0,1,-,0\n3,1,-,0,0\n4,-,0,0,0\n".replace("-", ""),
    "sparse.csv": "Who names whom\n,1,2,3,4,remarks\n1,,1,,,new\n2,,,1,\n3,,,,1\n4,,,,\n",
    "r.txt": '"X1" "X2" "X3" "X4"\n"1" 0 1 0 0\n"2" 0 0 1 0\n"3" 0 0 0 1\n"4" 0 0 0 0\n',
    "wide.csv": "ID,Friend 1,Friend 2\n1,2,\n2,NA,3\n3,4\n4\n",
    "arcs.net": "% note\n*Vertices 4\n\n*Arcs\n1 2\n2 3 1 c Red\n3 4\n*Edges\n",
    "list.net": '*vertices 4\n1 "4" 0.1 0.2\n2 "3"\n3 "2"\n4 1\n*arcslist\n4 3\n3 2\n2 1\n',
    "matrix.net": "*Vertices 4\n*Matrix\n0 1 0 0\n0 0 1 0\n0 0 0 1\n0 0 0 0\n",
    "list.dat": "DL\nN=4\n1 2 1.00\n2 3 1.00\n3 4 1.00\n",
    "nodes.dl": "dl n = 4, format = nodelist1\nlabels:\n4,3,2,1\ndata:\n4 3\n3 2\n2 1\n",
    "embedded.dl": "dl n=4 format=el1\nlabels embedded:\ndata:\n3 4\n1 2\n2 3\n",
    "absent.dl": "dl n=4 diagonal=absent data: 1 0 0 0 1 0 0 0 1 0 0 0",
    "labelled.dl": "dl n=4 labels embedded\ndata:\n4 3 2 1\n"
    "1 0 0 1 0\n2 0 1 0 0\n3 1 0 0 0\n4 0 0 0 0",
    "graph.gml": GML + "".join(f"edge [ source {i} target {j} ] " for i, j in sorted(PATH)) + "]",
    "graph.xml": '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    '<graph edgedefault="directed">'
    + "".join(f'<node id="{k}"/>' for k in (4, 3, 2, 1))
    + "".join(f'<edge source="{i}" target="{j}"/>' for i, j in sorted(PATH))
    + "</graph></graphml>",
}


@pytest.mark.parametrize("name", SAME_TIES)
def test_one_network_in_many_spellings(name, saved):
    path = saved(SAME_TIES[name], name)
    for net in (ek.read(path), ek.read(path, {"id": [1, 2, 3, 4], "x": 0})):
        assert (net.n, net.directed, ties_of(net), unknown_of(net)) == (4, True, PATH, set())


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "source,target\nZoë,Bo\n".encode("cp1252"), "not UTF-8"),
        ("a.csv", "source,target\nAda,Bo\n".encode("utf-16-le"), "not UTF-8"),
        ("a.csv", 'source,target\n1,2\n"3,4\n5,6\n', "line 3.*unmatched quote"),
        ("a.csv", "source,target\nAda,Bo\nLi, Cy,Bo\n", "line 3: column 3"),
        ("a.csv", "Ada,Bo\nCy,Di\n", "may be a tie or the column names"),
        ("a.csv", "source,target\nAda,Bo\nada,Bo\n", "'Ada' and 'ada'"),
        ("a.csv", "source,target\n1,2\n2,3\n3,NA\n", "'NA' among its ids"),
        ("a.csv", "source,target,weight\na,b,1\nb,c,1\nTotal,,2\n", "line 4 is a row of totals"),
        ("a.txt", "1 2 3\n2 1\n3 1 2\n", "rows of different lengths"),
        ("a.csv", "id,sex\n1,F\n", "nodes="),
        ("a.csv", "id,friend1\n1,2\n2,99\n", "names 99"),
        ("a.csv", "0,1,0\n0,0,1\n1,0,0\n0,0,0\n", "4 × 3, not square"),
        ("a.csv", ",a,b,c\na,0,,\nb,1,0,\nc,0,1,0\n", "one triangle"),
        ("a.csv", ",a,b\na,0,yes\nb,0,0\n", "holds 'yes'"),
        ("a.xlsx", "source,target\n", "not a readable .xlsx"),
        ("a.net", "*Vertices 2\n*Arcs\n1 3\n", "line 3.*from 1 to 2"),
        ("a.net", "*Vertices 2\n*Arcs\n1 2 1\n2 1 9\n", "RSiena's codes"),
        ("a.net", '*Vertices 2\n*Arcs :1 "likes"\n1 2\n*Arcs :2 "helps"\n2 1\n', "likes, helps"),
        ("a.dl", "dl n=2 data: 0 1 0", "3 values.*promises 4"),
        ("a.dl", "dl n=2 format=blockmatrix data: 0", "blockmatrix"),
        ("a.gml", "graph [ node [", "not a readable gml"),
        (
            "a.graphml",
            SAME_TIES["graph.xml"].replace("<edge ", '<edge directed="false" '),
            "edgedefault",
        ),
    ],
)
def test_doubtful_files_are_explained(name, content, message, saved):
    with pytest.raises(ek.DataError, match=message):
        ek.read(saved(content, name))


@pytest.mark.parametrize(
    "content",
    [
        "*Vertices 2000000000\n",
        "dl n=2000000000 data:",
        "dl n=900000 data: 0",
        "," * 10**5 + "1" + "\n1" * 10**4,
    ],
    ids=len,
)
def test_huge_claims_are_refused(content, saved):
    with pytest.raises(ek.LimitError):
        ek.read(saved(content, "a.txt" if "," not in content else "a.csv"))


def test_attributes_are_typed(saved):
    text = (
        "id;age;pay;code;ok;faith;clubs\n007;9;1.234,5;01;TRUE;None;a|b\nNA;#N/A;2,5;2;false;NA;\n"
    )
    net = ek.Network.from_tables([], saved(text), sets={"clubs": "|"})
    assert net.ids.tolist() == ["007", "NA"]
    assert dict(summary(net)["attributes"]) == {
        "age": [9, None],
        "pay": [1234.5, 2.5],
        "code": ["01", "2"],
        "ok": [True, False],
        "faith": ["None", None],
        "clubs": [{"a", "b"}, set()],
    }


def test_doubtful_attributes(saved):
    for text, message in [
        ("1,F\n2,M\n", "may be data"),
        ("id;x\n1;1,234\n", "decimals or thousands"),
    ]:
        with pytest.raises(ek.DataError, match=message):
            ek.Network.from_tables([], saved(text))
    for text, message in [
        ("id,x\n1,7\n2,8\n3,9?\n", r"'9\?' \(node 3\)"),
        ("id,x\n1,F\n2,f\n", "'F' and 'f'"),
    ]:
        with pytest.warns(ek.ErgmWarning, match=message):
            ek.Network.from_tables([], saved(text))
    assert ek.Network.from_tables([], saved("pupil,state\n1,WA\n2,ID\n")).n == 2


def test_formats_that_state_their_kind(saved):
    for text in (
        "dl n=3 format=lowerhalf diagonal=absent data: 1 0 1",
        "*Vertices 3\n*Edges\n2 1\n2 3",
    ):
        net = ek.read(saved(text, "a.txt"))
        assert (net.directed, ties_of(net)) == (False, {(1, 2), (2, 3)})
    assert not ek.read(saved("Source,Target,Type\n1,2,Undirected\n")).directed
    for text in (
        "dl nr=1 nc=2 data: 0 1",
        "dl nr=1 nc=2 format=el2 data: 1 2",
        "*Vertices 3 1\n*Edges\n1 3",
    ):
        net = ek.read(saved(text, "a.txt"))
        assert (net.mode.tolist(), ties_of(net)) == ([0, 1, 1], {(1, 3)})
    mixed = ek.read(saved("*Vertices 3\n*Arcs\n1 2\n*Edges\n2 3\n", "a.net"))
    assert ties_of(mixed) == {(1, 2), (2, 3), (3, 2)}


def test_one_of_several_relations(saved):
    for text in (
        '*Vertices 2\n*Arcs :1 "likes"\n1 2\n*Arcs :2 "helps"\n2 1\n',
        "dl n=2 nm=2\nlevel labels:\nlikes helps\ndata:\n0 1 0 0\n0 0 1 0\n",
        "dl n=2 nm=2 format=edgelist1\nmatrix labels: likes,helps\ndata:\n1 2\n!\n2 1\n",
    ):
        path = saved(text, "a.txt")
        assert ties_of(ek.read(path, relation="helps")) == {(2, 1)}
        assert ties_of(ek.read(path, relation=1)) == {(1, 2)}


def test_a_table_that_looks_undirected_is_mentioned(saved):
    path = saved("".join(f"{k},{k + 1}\n" for k in range(20)))
    with pytest.warns(ek.ErgmWarning, match="looks undirected"):
        ek.read(path)
    assert ek.read(path, directed=True).directed


def test_an_unlabelled_matrix_needs_nodes_in_order(saved):
    with pytest.raises(ek.DataError, match="Sort `nodes`"):
        ek.read(saved(SAME_TIES["matrix.csv"]), [2, 1, 3, 4])


def test_sheets_of_a_workbook(tmp_path):
    path, book = tmp_path / "book.xlsx", openpyxl.Workbook()
    for name, row in {
        "Read me": ["Hello"],
        "wave 1": [1, 2],
        "wave 2": [2, 1],
        "sums": [1, "=A2+1"],
    }.items():
        sheet = book.create_sheet(name)
        sheet.append(["source", "target"])
        sheet.append(row)
    book.save(path)
    assert ties_of(ek.read(f"{path}#wave 2")) == {(2, 1)}
    with pytest.raises(ek.DataError, match="sheets wave 1, wave 2, sums"):
        ek.read(path)
    with pytest.raises(ek.DataError, match="no saved result"):
        ek.read(f"{path}#sums")


def test_a_folder_of_tables(saved, tmp_path):
    saved("id,sex\n1,F\n2,F\n3,M\n4,M\n", "Nodes.csv")
    saved("source,target\n1,2\n1,3\n", "edges.csv")
    saved("source,target\n1,3\n", "missing.csv")
    saved("source,count,sex\n2,1,M\n", "unidentified.csv")
    net = ek.read(tmp_path, nonrespondents="silent")
    assert ties_of(net) == {(1, 2)}
    assert net.unknown.row_sizes().tolist() == [1, 2, 3, 3]


CHOICES = {
    "s50_d1.net": {"tie_values": "positive"},
    "SAMPSON.DAT": {"relation": "SAMPLK1", "tie_values": "positive"},
    "VRND32T3.DAT": {"tie_values": [1, 2, 3], "unknown_values": [6, 9]},
}


@pytest.mark.filterwarnings("ignore::ergmkit.ErgmWarning")
def test_real_files(shared):
    folder = shared / "formats"
    for case in pd.read_csv(folder / "index.csv").dropna(subset="edges").itertuples():
        if case.file in CHOICES:
            with pytest.raises(ek.DataError, match=next(iter(CHOICES[case.file]))):
                ek.read(folder / case.file)
        nodes = folder / "class555_attributedata.csv" if "class555" in case.file else None
        net = ek.read(folder / case.file, nodes, **CHOICES.get(case.file, {}))
        distinct = 2345 if "celegans" in case.file else case.edges
        found = (net.n, len(net.ties), net.count(net.unknown), net.directed)
        assert found == (case.nodes, distinct, case.missing_dyads, case.directed == "yes"), (
            case.file
        )


def test_real_folders(shared):
    for name in ("glasgow-w1", "vandebunt-t3", "addhealth-08"):
        assert summary(ek.read(shared / "surveys" / name)) == summary(survey(shared, name))
    for who in ("silent", "responded == 0"):
        net = ek.read(shared / "schools" / "addhealth-02", nonrespondents=who)
        assert summary(net) == summary(school(shared, 2))
