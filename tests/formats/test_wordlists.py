"""CLDF's and LingPy's word lists."""

import json

import pytest

from isogloss.core.errors import InputError
from isogloss.formats.dictionaries.read import read_dictionary

ROWS = [(1, "Maori", "hand", "ringa"), (1, "Samoan", "hand", "lima")]
ROWS += [
    (2, "Maori", "sun (star)", "rā"),
    (2, "Samoan", "sun (star)", "lā"),
    (3, "Maori", "x", "?"),
]
MAORI = [("ringa", "hand"), ("rā", "sun")]


@pytest.fixture
def cldf(tmp_path):
    forms = "".join(f"{name}-{n},,{name[0]}1,{n}_c,{form}!,{form}\n" for n, name, _, form in ROWS)
    tables = {
        "forms": f"ID,Local_ID,Language ID,Parameter_ID,Value,Form\n{forms}",
        "languages": "ID,Name,ISO639P3code\nM1,Te Reo,mri\nS1,Sāmoan,\n",
        "parameters": "ID,Name,French_Gloss\n1_c,hand,main\n2_c,sun (star),soleil\n3_c,x,\n",
    }
    (tmp_path / "cldf").mkdir()
    for name, text in tables.items():
        (tmp_path / f"cldf/{name}.csv").write_text(text, "utf-8")
    return tmp_path / "cldf"


def test_forms_pair_with_concepts_or_with_another_languages_forms(cldf):
    for path in (cldf / "forms.csv", cldf, cldf.parent):
        assert read_dictionary(path, ("mi", "en")) == MAORI
    assert read_dictionary(cldf, ("eng", "sm")) == [("hand", "lima"), ("sun", "lā")]
    assert read_dictionary(cldf, ("mi", "sm")) == [("ringa", "lima"), ("rā", "lā")]
    assert read_dictionary(cldf, ("mi", "fr")) == [("ringa", "main"), ("rā", "soleil")]


def test_a_language_that_the_list_lacks_is_refused_and_can_be_named(cldf):
    for languages in (("haw", "en"), ("mi", "de")):
        with pytest.raises(InputError, match=r"languages are: .*M1 \(2, in mri\)"):
            read_dictionary(cldf, languages)
    assert read_dictionary(f"{cldf}/forms.csv#M1:concept", ("xx", "en")) == MAORI


def test_the_metadata_names_the_tables_and_columns(cldf):
    terms = {"Lect": "languageReference", "Sense": "parameterReference", "Spelled": "form"}
    columns = [{"name": name, "propertyUrl": f"terms.rdf#{term}"} for name, term in terms.items()]
    table = {"url": "w.csv", "dc:conformsTo": "t#FormTable", "tableSchema": {"columns": columns}}
    (cldf / "Wordlist-metadata.json").write_text(json.dumps({"tables": [table]}))
    (cldf / "w.csv").write_text("Lect,Sense,Spelled\nM1,1_c,ringaringa\n")
    for path in (cldf / "Wordlist-metadata.json", cldf / "w.csv"):
        assert read_dictionary(path, ("mi", "en")) == [("ringaringa", "hand")]


def test_what_cldf_lacks_is_named(cldf):
    (cldf / "parameters.csv").write_text("ID,Language_ID,Headword\n1,M1,ringa\n")
    with pytest.raises(InputError, match=r"CLDF, but not a word list's forms\.csv"):
        read_dictionary(cldf / "parameters.csv", ("mi", "en"))
    (cldf / "parameters.csv").unlink()
    with pytest.raises(InputError, match=r"CLDF .* meanings are in parameters\.csv"):
        read_dictionary(cldf, ("mi", "en"))


@pytest.mark.parametrize(
    "top", ["ID\tDOCULECT\tCONCEPT\tFORM", "# Wordlist\n@author: me\nID\tTaxon\tGloss\tIPA\n#"]
)
def test_lingpy(tmp_path, top):
    rows = "".join("\t".join(map(str, row)) + "\n" for row in ROWS)
    rows = rows.replace("Maori", "maori.", 1)
    (tmp_path / "a.tsv").write_text(f"{top}\n{rows}", "utf-8")
    assert read_dictionary(tmp_path / "a.tsv", ("mi", "en")) == MAORI
