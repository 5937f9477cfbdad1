"""`subword` and `duong`: one model over all corpora, tied together by the dictionaries."""

from isogloss.methods.cost import token_seconds, training_cost
from isogloss.methods.method import Estimate, Method, Outcome, Run
from isogloss.training.batches import balanced_repeats
from isogloss.training.models import train_jointly
from isogloss.training.options import DUONG, SUBWORD


class Subword(Method):
    options = SUBWORD

    def estimate(self, run: Run) -> Estimate:
        passes = balanced_repeats(run.sizes, run.options.balance)
        per_token = token_seconds(run.options, skip_gram=False, sides=2)
        return training_cost(run, passes, per_token, sides=2)

    def run(self, run: Run) -> Outcome:
        codes, texts = list(run.texts), list(run.texts.values())
        pairs = {
            (codes.index(source), codes.index(target)): lexicon.rows(
                run.texts[source].index, run.texts[target].index
            )
            for (source, target), lexicon in run.lexicons.items()
        }
        corpora, vocabularies = [t.corpus for t in texts], [t.vocabulary for t in texts]
        trained = train_jointly(corpora, vocabularies, pairs, run.options, run.checkpoint())
        languages = {
            code: text.language(each.vectors, each.subwords)
            for code, text, each in zip(codes, texts, trained, strict=True)
        }
        return Outcome(languages, {"losses": {"+".join(codes): trained[0].losses}})


class Duong(Subword):
    options = DUONG
