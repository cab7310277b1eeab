import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import pytest
import yaml

from conftest import DATA, ROOT
from falldown import InputError, confident_roc
from falldown.studies.data.labelled import read_own
from falldown.studies.data.uci import read_uci
from falldown.studies.encoding import encode
from falldown.studies.evaluation import scoring
from falldown.studies.weka import NaiveBayes, PrunedTree

# Rows, positives and training rows.
PACKAGED = {
    "hypothyroid": (3163, 151, None),
    "spect": (267, 55, 80),
    "spectf": (267, 55, 80),
    "spectf2006": (349, 95, 80),
    "abalone-20_vs_8-9-10": (1916, 26, None),
    "yeast4": (1484, 51, None),
    "page-blocks0": (5472, 559, None),
}
ORIGINAL = {"dis": (3772, 58, 2800), "sick": (3772, 231, 2800), "sick-euthyroid": (3163, 293, None)}


def shape(data):
    return data.positive.size, data.positive.sum(), data.training_rows


@pytest.fixture
def mirror(tmp_path):
    """An empty folder, and its address on loopback."""
    folder = tmp_path / "mirror"
    folder.mkdir()
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)
    )
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield folder, f"http://127.0.0.1:{server.server_port}", server
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("name", PACKAGED)
def test_packaged_sets(name, tmp_path):
    assert shape(read_uci(name, "package", tmp_path)) == PACKAGED[name]


def test_the_many_data_sets_all_read_and_are_imbalanced(tmp_path):
    config = yaml.safe_load((ROOT / "config/many-data-sets.yaml").read_text())
    names = config["evaluation"]["data_sets"]
    shares = {name: read_uci(name, "package", tmp_path).positive.mean() for name in names}
    assert len(shares) >= 25
    assert {name: share for name, share in shares.items() if not 0 < share < 0.3} == {}


def test_originals_from_a_folder_and_a_mirror(outside, mirror, tmp_path):
    folder, address, _ = mirror
    for path in (outside / "uci").iterdir():
        shutil.copyfile(path, folder / path.name)
    for name, expected in (ORIGINAL | {"spect": PACKAGED["spect"]}).items():
        for source in (str(outside / "uci"), address):
            assert shape(read_uci(name, source, tmp_path / "downloads")) == expected


def test_a_bad_source_says_what_to_do(mirror, tmp_path):
    folder, address, server = mirror
    (folder / "dis.data").write_text("not the file")
    cases = [
        ("dis", address, "wrong checksum"),
        ("dis", str(folder), "wrong checksum"),
        ("sick", address, "cannot download"),
        ("sick", str(folder), "there is no file"),
    ]
    for name, source, message in cases:
        with pytest.raises(InputError, match=f"{message}.*evaluation.uci_source"):
            read_uci(name, source, tmp_path / "downloads")
    server.shutdown()
    server.server_close()
    with pytest.raises(InputError, match=r"cannot download.*check the network"):
        read_uci("dis", address, tmp_path / "downloads")
    assert list((tmp_path / "downloads").iterdir()) == []


def weka_scores(data_set, classifier):
    table = pd.read_csv(DATA / "weka_scores.csv.gz")
    return table[(table.data_set == data_set) & (table.classifier == classifier)]


@pytest.mark.parametrize("name", ["spect", "spectf", "sick"])
def test_naive_bayes_gives_wekas_scores(name, tmp_path, request):
    source = "package" if name in PACKAGED else str(request.getfixturevalue("outside") / "uci")
    data = read_uci(name, source, tmp_path)
    model = NaiveBayes().fit(
        data.attributes[: data.training_rows], data.positive[: data.training_rows]
    )
    scores = model.predict_proba(data.attributes[data.training_rows :])[:, 1]
    # Weka also counts categories that are declared and never occur.
    close = 0.01 if name == "sick" else 1e-6
    np.testing.assert_allclose(np.sort(scores), np.sort(weka_scores(name, "nb").score), atol=close)


def test_pruning_removes_what_only_fits_noise(rng):
    rows = rng.random((2000, 1))
    labels = (rows[:, 0] > 0.5) ^ (rng.random(2000) < 0.02)
    tree = PrunedTree(random_state=0).fit(rows, labels)
    scores = tree.predict_proba(rows)[:, 1]
    assert tree.grown_.get_n_leaves() > 20
    assert np.unique(scores).size <= 4
    assert scores.mean() == pytest.approx(labels.mean())


@pytest.mark.parametrize("kind", [PrunedTree, NaiveBayes])
def test_the_weka_like_classifiers_predict_by_name(kind):
    rows, labels = np.arange(30.0)[:, None], np.repeat(["low", "middle", "high"], 10)
    predicted = kind().fit(rows, labels).predict(np.array([[25.0], [4], [15]]))
    assert predicted.tolist() == ["high", "low", "middle"]


def test_naive_bayes_with_three_classes_by_hand():
    rows = pd.DataFrame({"kind": list("xxxxyy")}, dtype=object)
    model = NaiveBayes().fit(rows, list("aaabbc"))
    # Each count has one added: the class's, times the share of x within the class.
    weights = np.array([4 * 4 / 5, 3 * 2 / 4, 2 * 1 / 3])
    np.testing.assert_allclose(model.predict_proba(rows[:1]), [weights / weights.sum()])


def test_encoding_learns_only_from_training_rows():
    table = pd.DataFrame({"x": [1, 3, np.nan, 900], "kind": pd.Series(list("abcd"), dtype=object)})
    assert encode(table, np.arange(3))[2:].tolist() == [[2, 0, 0, 1], [900, 0, 0, 0]]


ARFF = """% a comment
@relation own
@attribute 'shoe size' numeric
@attribute town {Zoë, 'a b'}
@attribute class {ill, ok}
@data
1.5, Zoë, ok
?, 'a b', ill
3, ?, ok
"""
CSV = "Export\n\nid;shoe size;town;Class\n1;1,5;Zoë;ok\n2;;a b;ill\n3;3;?;ok\n"


@pytest.mark.parametrize(("name", "text"), [("own.ARFF", ARFF), ("own.csv", CSV)])
def test_a_users_file(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    entry = {"label": "class", "ignore": ["id"] if name.endswith("csv") else []}
    data, positive = read_own([tmp_path / name], entry)
    assert (positive, data.positive.tolist()) == ("ill", [False, True, False])
    assert data.attributes.fillna(-1).to_dict("list") == {
        "shoe size": [1.5, -1, 3],
        "town": ["Zoë", "a b", -1],
    }


def test_a_typing_error_does_not_make_a_column_nominal(tmp_path):
    (tmp_path / "own.csv").write_text("x,y\n1,0\n2,1\n3o,0\n4,0\n")
    with pytest.raises(InputError, match=r"own.csv: line 4, column 'x': '3o' is not a number"):
        read_own([tmp_path / "own.csv"], {"label": "y"})


def test_no_row_is_scored_by_a_model_that_saw_it(rng, tmp_path):
    """The labels are noise, so a nearest neighbour is perfect only if it has seen the row."""
    pd.DataFrame({"x": rng.random(400), "y": rng.random(400) < 0.4}).to_csv(
        tmp_path / "own.csv", index=False
    )
    classifiers = [
        {
            "name": "memory",
            "class": "sklearn.neighbors.KNeighborsClassifier",
            "params": {"n_neighbors": 1},
        },
        {"name": "margin", "class": "sklearn.svm.LinearSVC", "scale": True},
    ]
    settings = {"uci_source": "", "downloads": "", "seed": 0, "seeds": 1, "folds": 5}
    own = {"own_files": [tmp_path / "own.csv"], "name": "own", "own": {"label": "y"}}
    scores = scoring.run(classifiers=classifiers, **own, **settings)["scores"]
    memory = scores[scores.classifier == "memory"]
    assert confident_roc(memory.label, memory.score).auc == pytest.approx(0.5, abs=0.1)
    assert scores.groupby("classifier").cutoff.first().to_dict() == {"margin": 0, "memory": 0.5}


def test_amounts_with_separators_do_not_become_categories(tmp_path):
    rows = "".join(f'"{1000 + 7.5 * i:,.2f}",{i % 2}\n' for i in range(100))
    (tmp_path / "own.csv").write_text("amount,y\n" + rows)
    with pytest.raises(InputError, match="'amount' has 100 different texts"):
        read_own([tmp_path / "own.csv"], {"label": "y"})
