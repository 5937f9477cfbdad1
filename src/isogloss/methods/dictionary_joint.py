"""`subword` and `duong`: one model over all corpora, tied together by the dictionaries."""

from isogloss.methods.run import Outcome, Run
from isogloss.training.models import train_jointly


def train_with_dictionary(run: Run) -> Outcome:
    codes, texts = list(run.texts), list(run.texts.values())
    pairs = {
        (codes.index(source), codes.index(target)): lexicon.rows(
            run.texts[source].index, run.texts[target].index
        )
        for (source, target), lexicon in run.lexicons.items()
    }
    corpora, vocabularies = [text.corpus for text in texts], [text.vocabulary for text in texts]
    trained = train_jointly(corpora, vocabularies, pairs, run.options, run.checkpoint())
    languages = {
        code: text.language(each.vectors, each.subwords)
        for code, text, each in zip(codes, texts, trained, strict=True)
    }
    return Outcome(languages, {"losses": {"+".join(codes): trained[0].losses}})
