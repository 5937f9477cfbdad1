"""Evidence on the tags of text that nobody annotated, by kind of tag (see `TagSet.kind`)."""
