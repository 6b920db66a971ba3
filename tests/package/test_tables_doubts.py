"""Where a table has two readings, the reader is asked; otherwise, never."""

import io
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from openpyxl import Workbook

from pcabook import analyze, read_table
from pcabook.tables.reading.options import Question

pytestmark = pytest.mark.filterwarnings("error")


def measured(N, D, seed=0, digits=2):
    draw = np.random.default_rng(seed).standard_normal
    X = 20 + 2 * draw((N, 1)) * draw(D) + draw((N, D))
    rows = pd.Index([f"s{n}" for n in range(N)], name="name")
    return pd.DataFrame(X.round(digits), rows).add_prefix("v")


def file(content):
    text = content if isinstance(content, str) else content.to_csv()
    return io.BytesIO(text.encode())


def asked(content, match, **options):
    """The options of each answer to the question that the file raises."""
    with pytest.raises(Question, match=match) as caught:
        analyze(file(content), **options)
    return list(caught.value.answers.values())


def assert_is_pca_of(result, table):
    X = np.asarray(table, dtype=float)
    assert (result.n_rows, len(result.columns)) == X.shape
    expected = np.linalg.eigvalsh(np.corrcoef(X.T))[-1] / X.shape[1]
    assert result.pca.explained_ratio[0] == pytest.approx(expected)


TABLE = measured(24, 6)


@given(st.integers(0, 10**6), st.integers(6, 40), st.integers(3, 12), st.booleans())
def test_an_ordinary_table_is_used_whole(seed, N, D, header):
    table = measured(N, D, seed)
    assert_is_pca_of(analyze(file(table.to_csv(header=header))), table)


@pytest.mark.parametrize("count", [1, 2, 7])
@pytest.mark.parametrize("columns", [1, 2])
def test_ditto_marks_swallow_no_rows(count, columns):
    labels = [["x"] * columns] * 5 + [['"'] * columns] * count + [["y"] * columns] * 19
    rows = zip(labels, TABLE.to_csv(index=False).splitlines(), strict=False)
    text = "\n".join(",".join([*label, line]) for label, line in rows)
    assert_is_pca_of(analyze(file(text)), TABLE)


def test_a_quote_that_swallows_rows_is_named():
    text = TABLE.to_csv().replace("s3,", '"s3,').replace("s7,", 's7",')
    with pytest.raises(ValueError, match="Row 5 has a stray quote"):
        analyze(file(text))


def test_cells_may_hold_line_breaks_and_quotes():
    remarks = ["a,\nb", '12" pipe', "\nlate", "x,", ",y"]
    table = read_table(file(TABLE.assign(remark=np.resize(remarks, 24))))
    assert table["remark"][:5].tolist() == [remark.strip() for remark in remarks]
    assert_allclose(table[TABLE.columns], TABLE)


def test_rows_of_the_wrong_length_are_accounted_for():
    lines = TABLE.to_csv().splitlines()
    lines[4] = lines[4].rpartition(",")[0]
    assert "end early, and so in gaps: 5." in analyze(file("\n".join(lines))).notes[0]
    asked("\n".join(lines).replace(",", " "), "Row 5 has fewer cells")
    lines[4] += ",,20.5"
    asked("\n".join(lines[1:]), "Row 4 has more cells")


def test_names_with_spaces_in_an_aligned_file():
    text = "Town      Area km2   Mean age\n"
    text += "New York  783.8   36.9\nSeoul     605.2   43.1\n"
    table = read_table(file(text + "Paris     105.4   39.9\nLima      2672.3  33.0"))
    assert list(table) == ["Town", "Area km2", "Mean age"]
    assert table.iloc[0].tolist() == ["New York", 783.8, 36.9]


def test_every_skipped_line_and_every_word_for_a_gap_is_noted():
    table = TABLE.astype(object)
    table.iloc[2], table.iloc[5, 1] = "NA", "?"
    notes = " ".join(analyze(file(f"Title\n{table.to_csv()}end"), footer=1).notes)
    for part in "heading: Title", "footer: end", "gaps: '?'", "1 (row in file 5)":
        assert part in notes


def test_a_mean_with_nothing_to_set_it_apart_is_known_by_its_digits():
    text = pd.concat([TABLE, TABLE.agg(["mean", "std"]).round(3)]).to_csv(index=False)
    assert_is_pca_of(analyze(file(text)), TABLE)


def test_a_weighted_average_is_asked_about():
    text = TABLE.to_csv() + "World average,21,19,22,18,21,19\nSource: a survey\n"
    summary, observation = asked(text, "'World average', is named like a summary")
    assert_is_pca_of(analyze(file(text), **summary), TABLE)
    assert analyze(file(text), **observation).n_rows == 25


@pytest.mark.parametrize("seed", range(5))
def test_no_row_of_a_yes_or_no_table_passes_for_its_mean(seed):
    answers = pd.DataFrame(np.random.default_rng(seed).random((40, 5)) < 0.7) * 1
    table = answers.add_prefix("q").assign(card=["ad"] * 38 + [None] * 2)
    assert len(read_table(file(table))) == 40


@pytest.mark.parametrize(
    "names",
    [
        [1, 2, 5, 10, 20, 30],
        [18.5, 19.25, 20.0, 20.75, 21.25, 22.0],
        ["quartz", 18.5, 19.25, 20.0, 20.75, 21.25],
        [2019, 2020, 2022, 2021, 2023, 2024],
        [25, 15, 20, 17, 22, 19],
    ],
)
def test_numbers_that_name_the_columns(names):
    result = analyze(file(TABLE.set_axis(names, axis=1)))
    assert_is_pca_of(result, TABLE)
    assert result.columns == list(map(str, names))


def test_a_first_row_that_could_be_either_is_asked_about():
    text = TABLE.set_axis([21, 19, 20, 17, 22, 18], axis=1).to_csv(index=False)
    names, data = asked(text, "Row 1 .* names or data.*header=1.*header=False")
    assert_is_pca_of(analyze(file(text), **names), TABLE)
    assert analyze(file(text), **data).n_rows == 25


TURNED = measured(6, 24).T
AXIS = pd.Index(np.linspace(900, 400, 24).round(1), name="Wavelength (nm)")
GROUPS = pd.DataFrame([list("AAABBB")], ["Study"], TURNED.columns)
LABELS = pd.DataFrame([[0, 0, 0, 1, 1, 1]], ["Class"], TURNED.columns)


@pytest.mark.parametrize(
    "table",
    [
        TURNED.rename_axis("Gene ID"),
        TURNED.rename_axis("probe").assign(Symbol="ABC", Length=range(24)),
        TURNED.set_axis([f"ENSG{n:011}" for n in range(24)]),
        TURNED.set_axis(AXIS),
        pd.concat([GROUPS, TURNED]),
        pd.concat([LABELS, GROUPS, TURNED]),
    ],
)
def test_observations_in_columns(table):
    columns, _ = asked(table, "observations may be in columns")
    for source in file(table), table:
        result = analyze(source, **columns)
        assert_is_pca_of(result, TURNED.T)
        assert result.scores.index.tolist() == list(TURNED.columns)
        assert (result.color is not None) == ("Study" in table.index)
        assert ("'Symbol', 'Length'" in str(result.notes)) == ("Symbol" in table)
    with pytest.raises(Question, match="observations="):
        analyze(table)


def test_an_answer_about_the_observations_is_kept():
    genes = TURNED.rename_axis("gene")
    assert_is_pca_of(analyze(read_table(file(genes), observations="rows")), TURNED)
    turned = analyze(read_table(file(genes), observations="columns"))
    assert "Observations: 6 columns (s0, s1, s2, …)" in turned.to_html()
    assert_is_pca_of(analyze(TURNED.to_numpy(), observations="columns"), TURNED.T)


def test_a_spoiled_cell_in_a_turned_table_is_found_where_it_stands():
    genes = TURNED.astype(object).rename_axis("gene")
    genes.iloc[3, 2] = "n.d."
    asked(genes, "Variable 'v3' has 'n.d.' in column 4", observations="columns")
    result = analyze(file(genes), observations="columns", missing=["n.d."])
    assert (len(result.columns), result.n_gaps) == (24, 1)


@pytest.mark.parametrize("name", ["protein", "mass"])
def test_a_measurement_named_like_a_feature_is_no_evidence(name):
    table = TABLE.rename(columns={"v0": name}).to_csv(index=False)
    assert_is_pca_of(analyze(file(table)), TABLE)


@pytest.mark.parametrize(
    ("matrix", "kind"),
    [
        (TABLE.corr().round(2), "correlations"),
        (TABLE.cov().where(np.tri(6, dtype=bool)), "covariances"),
        (2 - 2 * TABLE.corr().round(6), "distances"),
    ],
)
def test_a_symmetric_matrix_is_named(matrix, kind):
    asked(matrix, f"matrix of {kind}")


def test_codes_do_not_hide_each_other():
    table = TABLE.copy()
    table.iloc[[2, 9, 15], 1] = -999, -888, 9999
    missing, genuine = asked(table, r"missing=\[-999, -888, 9999\]")
    assert analyze(file(table), **missing).n_gaps == 3
    assert_is_pca_of(analyze(file(table), **genuine), table)


def test_minus_one_among_genotypes():
    genotypes = pd.DataFrame(np.random.default_rng(0).integers(3, size=(40, 8)))
    genotypes = genotypes.add_prefix("snp")
    genotypes.iloc[:3, :5] = -1
    missing, _ = asked(genotypes, "'snp0' has -1")
    assert analyze(file(genotypes), **missing).n_gaps == 15
    assert analyze(file(genotypes.clip(0) - 1)).n_gaps == 0


def test_a_code_for_one_column_spares_the_others():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(1, 6, (30, 3)), range(80, 110), ["a", "b", "c"])
    table = table.assign(exam=np.resize([99, 61, 87, 72], 30)).rename_axis("id")
    table.iloc[[1, 8], 1] = 99
    missing, _ = asked(table, "'b' has 99")
    assert missing == {"missing": {"b": [99]}}
    result = analyze(file(table), **missing)
    assert result.n_gaps == 2 and 99 in result.scores.index
    table.iloc[4, 3] = -999
    both, _ = asked(table, "'exam' has -999", **missing)
    assert analyze(file(table), **both).n_gaps == 3
    with pytest.raises(ValueError, match="no column 'q9'"):
        analyze(file(table), missing={"q9": [99]})


@pytest.mark.parametrize("D", [60, 3000])
def test_a_real_count_of_99_is_no_code(D):
    rng = np.random.default_rng(0)
    counts = rng.poisson(np.exp(rng.normal(4, 1, D) + rng.normal(0, 0.5, (6, D))))
    counts[:, 7] = 3, 0, 99, 5, 11, 2
    assert analyze(pd.DataFrame(counts).add_prefix("g")).table["g7"].max() == 99


def test_answers_in_words():
    scale = ["Never", "Seldom", "Often", "Always"]
    answers = np.random.default_rng(0).integers(4, size=(24, 5))
    words = pd.DataFrame(np.take(scale, answers), TABLE.index).add_prefix("q")
    table = words.join(TABLE[["v0", "v1"]])
    _, numbers = asked(table, "5 of the 8 columns.*levels=")
    assert_is_pca_of(analyze(file(table), **numbers), TABLE[["v0", "v1"]])
    for source in file(table), table.astype({"q0": "category"}):
        result = analyze(source, levels=map(str.lower, scale))
        assert_is_pca_of(result, np.c_[answers, TABLE[["v0", "v1"]]])
    table.iloc[3, 2] = "Pass"
    asked(table, "'q2' has 'Pass' in row 5", levels=scale)


RISING = np.cumsum(np.random.default_rng(0).integers(1, 900, 24)) + 60_000


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("respondent", RISING[::-1]),
        ("ticket", RISING),
        ("id", [*range(10), "9b", *range(10, 23)]),
        ("visit", [*range(10), "9b", *range(10, 23)]),
        ("Sex", np.resize([1, 2], 24)),
        ("month", [f"{1 + n % 12:02}.{2023 + n // 12}" for n in range(24)]),
        ("quarter", [f"{2018 + n // 4} Q{1 + n % 4}" for n in range(24)]),
    ],
)
def test_numbers_that_measure_nothing_are_left_out(name, values):
    table = TABLE.set_axis(pd.Index(values, name=name))
    assert_is_pca_of(analyze(file(table)), TABLE)


def test_doubtful_columns_open_the_report():
    table = TABLE.assign(plot=np.resize([1, 2, 3], 24))
    table.index = pd.Index(np.random.default_rng(0).permutation(RISING), name="tag")
    opening = analyze(file(table)).to_html().split("The columns")[0]
    assert "categories: &#39;plot&#39;" in opening and "may be an identifier" in opening
    assert analyze(file(TABLE)).doubts == []


def test_a_name_labels_the_rows_before_a_rank_does():
    ranks = pd.Index([1, 2, 2, *range(4, 25)], name="Overall rank")
    result = analyze(file(TABLE.reset_index().set_axis(ranks)))
    assert_is_pca_of(result, TABLE)
    assert result.scores.index.equals(TABLE.index)


def test_a_frame_keeps_its_own_index():
    table = TABLE.assign(code=[f"c{n}" for n in range(24)])
    assert analyze(table).scores.index.equals(TABLE.index)
    plain = table.reset_index(drop=True)
    assert analyze(plain[3:]).scores.index[0] == 3
    assert analyze(plain).scores.index[0] == "c0"


class OtherFrame:
    """As a frame of Polars is to NumPy: names, and a column for each."""

    columns = list(TABLE)

    def __getitem__(self, name):
        return TABLE[name].tolist()


def test_analyze_takes_what_the_models_take():
    import dask.array

    X = TABLE.to_numpy()
    for source in (
        OtherFrame(),
        TABLE.astype("Float64"),
        TABLE.astype(pd.SparseDtype(float)),
        tuple(map(tuple, X)),
        np.ma.array(X),
        dask.array.from_array(X),
    ):
        assert_is_pca_of(analyze(source), TABLE)
    assert_is_pca_of(analyze(TABLE > 20), TABLE > 20)


def test_a_transcriptome_is_an_ordinary_file():
    genes = measured(5, 60_000).T.rename_axis("gene")
    result = analyze(file(genes), observations="columns")
    assert result.n_rows == 5 and len(result.columns) + len(result.left_out) == 60_001


@pytest.mark.parametrize("cell", ["A1048576", "XFD1048576"])
def test_a_far_off_space_in_a_workbook_costs_no_memory(cell):
    book, content = Workbook(), io.BytesIO()
    for row in [list(TABLE), *TABLE.to_numpy().tolist()]:
        book.active.append(row)
    book.active[cell] = " "
    book.save(content)
    tracemalloc.start()
    result = analyze(io.BytesIO(content.getvalue()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_is_pca_of(result, TABLE)
    assert peak < 20e6


def with_rows(table, **rows):
    return pd.concat([table, pd.DataFrame(rows).T.round(2)]).rename_axis("name")


def test_summaries_are_known_by_their_values():
    first, second = TABLE[:12], TABLE[12:]
    groups = [with_rows(g, Mean=g.mean(), SD=g.std()) for g in (first, second)]
    for table in (
        pd.concat(groups),
        with_rows(TABLE, Mean=TABLE.mean(), Skewness=TABLE.skew()),
        with_rows(TABLE, SD=TABLE.std()),
    ):
        assert_is_pca_of(analyze(file(table)), TABLE)
        assert_is_pca_of(analyze(table), TABLE)
    assert_is_pca_of(analyze(file(with_rows(TABLE, Promedio=TABLE.mean()))), TABLE)


@pytest.mark.parametrize("last", [["SD", "SE"], ["Max", "Min"], ["A", "Alien: Two"]])
def test_rows_that_are_only_named_like_asides_are_kept(last):
    table = TABLE.set_axis([*TABLE.index[:-2], *last])
    table.iloc[-1, 2] = np.nan
    assert len(read_table(file(table))) == 24


@pytest.mark.parametrize("seed", range(10))
def test_no_row_of_close_columns_passes_for_their_mean(seed):
    draw = np.random.default_rng(seed).standard_normal
    table = pd.DataFrame(7 + draw((40, 1)) + 0.1 * draw((40, 12))).round(1)
    assert len(read_table(file(table.add_prefix("v").to_csv(index=False)))) == 40


def test_a_first_row_with_many_odd_cells_is_no_heading():
    table = TABLE.astype(object)
    table.iloc[0, :4] = "n.d."
    missing, _ = asked(table, "'n.d.' in row 2")
    assert analyze(file(table), **missing).n_gaps == 4


@pytest.mark.parametrize(
    "second", ["(-),(mm),(mm),(mm),(kg),(kg),(kg)", "text,real,real,real,int,int,int"]
)
def test_units_are_no_annotation(second):
    text = TABLE.to_csv().replace("\ns0", f"\n{second}\ns0")
    for options in {}, {"header": 1}:
        assert_is_pca_of(analyze(file(text), **options), TABLE)


def test_turning_takes_labels_from_the_index_and_never_from_an_array():
    years = TURNED.set_axis(np.random.default_rng(0).permutation(24) + 2000)
    ordered = TURNED.sort_values("s0").to_numpy()
    for source in years, ordered:
        assert_is_pca_of(analyze(source, observations="columns"), TURNED.T)


def test_columns_of_the_file_can_be_excluded_before_it_is_turned():
    table = TURNED.assign(Score=np.resize([3.5, 9.1], 24)).rename_axis("protein")
    result = analyze(file(table), observations="columns", exclude=["Score"])
    assert_is_pca_of(result, TURNED.T)


def test_spaces_within_cells_do_not_beat_the_separator():
    times = pd.Index([f"2020 01 {day:02} 12 00" for day in range(1, 25)], name="time")
    for separator in ",", "\t":
        text = TABLE.set_axis(times).to_csv(sep=separator)
        assert_is_pca_of(analyze(file(text)), TABLE)


def test_a_frame_may_hold_lists_and_short_floats():
    table = TABLE.astype("float32").assign(tags=[["a"]] * 24)
    table.iloc[3, 0] = np.float32(-99.9)
    result = analyze(table, missing=[-99.9])
    assert (result.n_gaps, result.left_out) == (1, {"tags": "text"})
