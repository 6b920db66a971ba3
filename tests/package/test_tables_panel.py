"""The upload panel's state. tests/browser drives it in JupyterLab."""

import numpy as np
import pandas as pd
import pytest

from pcabook.tables.panel.panel import Panel
from pcabook.tables.reading.grid import MAX_BYTES

TABLE = pd.DataFrame(np.random.default_rng(0).normal(20, 2, (24, 5)).round(2))
TABLE = TABLE.add_prefix("v")
PLAIN = TABLE.to_csv(index=False)
DISJOINT = pd.concat([TABLE, TABLE + 0.1, TABLE - 0.2], ignore_index=True)
DISJOINT.iloc[::2, 0] = DISJOINT.iloc[1::2, 1] = np.nan


@pytest.fixture
def panel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Panel()


def upload(panel, text, name="mine.csv", size=None):
    content = text.encode()
    panel.run(panel.receive, {"name": name, "size": size or len(content)}, [])
    for start in range(0, len(content), 100):
        panel.run(panel.receive, {}, [content[start : start + 100]])


@pytest.mark.parametrize(
    ("text", "answer", "shape"),
    [
        (PLAIN + "-999,20,20,20,20", "It is a measurement", (25, 5)),
        (PLAIN + "n.d.,20,21,20,22", 'It means "missing"', (25, 5)),
        (PLAIN + "oops,20,21,20,22", "The column is text", (25, 4)),
        ("a;b\n3.750;1\n4.200;7\n3.100;2", "It is 3750", (3, 2)),
        (PLAIN.replace("v0,v1,v2,v3,v4", "21,19,20,17,22"), "It holds data", (25, 5)),
        (TABLE.add_prefix("g", axis=0).to_csv(index_label="gene"), "v3, v4", (5, 24)),
        ("id,a\n1,5\n2,9\n3,4\n4,8", "All the numbers", (4, 2)),
        (DISJOINT.to_csv(index=False), "without 'v0'", (72, 4)),
        (TABLE.corr().to_csv(), "observations after all", (5, 5)),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_question_is_answered_by_a_button(panel, text, answer, shape):
    upload(panel, text)
    assert 'role="alert"' in panel.message.value and panel.saver.disabled
    assert "Pass" not in panel.message.value
    next(b for b in panel.answers.children if answer in b.description).click()
    assert (panel.fit.n_rows, len(panel.fit.columns)) == shape


def test_an_answer_to_be_typed_points_to_its_field(panel):
    upload(panel, PLAIN.replace(",", ":"))
    panel.answers.children[0].click()
    assert "Separator" in panel.answers.children[0].value
    panel.settings.fields["separator"].value = ":"
    assert panel.fit.columns == list(TABLE)


def test_choices_outlast_a_change_of_reading_but_not_of_file(panel, tmp_path):
    upload(panel, TABLE.to_csv(index_label="id"))
    panel.M.value = 3
    for box in panel.columns.boxes.children[:2]:
        box.value = not box.value
    panel.settings.fields["missing"].value = f"{TABLE.v2[0]} in column v2"
    assert (panel.fit.columns[:2], panel.fit.n_components) == (["id", "v1"], 3)
    assert panel.fit.n_gaps == 1
    panel.saver.click()
    assert "<title>PCA of mine.csv" in (tmp_path / "mine_report.html").read_text(
        "utf-8"
    )
    assert list(pd.read_csv("mine_scores.csv"))[1:] == ["PC1", "PC2", "PC3"]
    upload(panel, PLAIN)
    assert (panel.fit.columns, panel.fit.n_gaps) == (list(TABLE), 0)


def test_a_file_that_is_too_large_leaves_no_old_result(panel):
    upload(panel, PLAIN)
    upload(panel, "", size=MAX_BYTES + 1)
    assert "limit of 500 MB" in panel.message.value
    assert panel.saver.disabled and not panel.report.value
