"""The files of field linguists and translators: lexicons, scripture, interlinear text."""
