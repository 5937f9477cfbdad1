"""Makes the tables that follow from a space and the files: the sentences, and the queue."""

from isogloss.apps.review import concordance, contents, decisions, queue
from isogloss.apps.review.database import Database
from isogloss.apps.review.files import Files
from isogloss.apps.review.proposals import Proposed, propose
from isogloss.core import progress
from isogloss.formats.corpora.read import read_corpus
from isogloss.inputs.parallel import ParallelText
from isogloss.pipeline.link import linked_text
from isogloss.space.space import Space
from isogloss.text.capitals import usual_capitals
from isogloss.text.lexicon import LanguagePair


def index_sentences(
    database: Database, files: Files, named: LanguagePair, space: Space, pair: LanguagePair
) -> None:
    """The files' languages are ``named`` as they are now, and the space's as they were."""
    languages, corpora = (space[pair[0]], space[pair[1]]), contents.corpora(files, named)
    pairs = contents.all_pairs(files, named)
    with progress.task("Matching the words of each sentence"):
        text = ParallelText(pair)
        text.extend(pairs)
        is_translated = any(all(row[:2]) for row in pairs)
        links = linked_text(text, space, []).links_by_line() if is_translated else []
    unpaired = [read_corpus(corpora[c], language=c) if c in corpora else () for c in named]
    with progress.task("Indexing the sentences"):
        lines = list(concordance.rows(languages, pairs, links, unpaired))
    capitals = [
        usual_capitals((line.source for line in lines), languages[0].spell),
        usual_capitals((line.target for line in lines), languages[1].spell),
    ]
    with database.transaction() as tables:
        concordance.fill(tables, lines)
    database.set(capitals=capitals)


def find_cards(database: Database, space: Space, pair: LanguagePair) -> Proposed:
    with progress.task("Gathering the forms of each word") as advance:
        proposed = propose(space, pair, database.setting("capitals", [{}, {}]))
        advance(0)  # The last chance to stop, and keep the queue as it was.
    return proposed


def fill_queue(database: Database, proposed: Proposed, spell: decisions.Speller) -> None:
    with database.transaction() as tables:
        queue.fill(tables, proposed.cards)
        decisions.restore(tables, spell)
    database.set(bases=proposed.bases)
