"""Bounds on input, far above real use, so that a damaged file fails fast and in bounded memory."""

MAX_TOKEN_LENGTH = 200
"""Characters in a token of a corpus."""

MAX_WORD_BYTES = 10_000
"""Bytes in a word of a binary vector file."""

MAX_DIMENSIONS = 8192
"""Values in a vector."""

MAX_LINE_LENGTH = 10_000_000
"""Characters in a line of a table or vector file, or between two spaces of a corpus."""

MAX_ROWS = 50_000_000
"""Rows of a table or vector file, pairs of a dictionary, n-gram buckets of a fastText model."""

MAX_TABLE_SIZE = 500_000_000
"""Bytes in a dictionary or other table once it is unpacked. Tables are read whole."""

MAX_COLUMNS = 1000
"""Cells in a row of a dictionary, and alternatives in one cell."""

MAX_CELLS = 10_000_000
"""Cells in a workbook, with the empty ones before the last of each row."""

MAX_MEMBERS = 20_000
"""Files in a zip or tar archive."""

MAX_ELEMENTS = 10_000_000
"""Elements in an XML file, or in those of one archive or workbook. A large lexicon has 300,000."""

MAX_ARTICLE_ELEMENTS = 100_000
"""Elements in a page of a Wikipedia dump."""

MAX_ARTICLE_LENGTH = 50_000_000
"""Characters in a page of a Wikipedia dump."""

MAX_LINKED_WORDS = 500
"""Words in a line of parallel text. The time to link a line grows with the cube of its length."""

MAX_TAGS = 500
"""Different tags in annotated text. A tagger's time grows with their square."""

MAX_TAGGED_LENGTH = 2000
"""Tokens in an annotated sentence."""
