"""From what each release stored to what is stored today. Nothing else knows an older form."""
