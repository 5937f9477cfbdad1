fit_lessons=None
