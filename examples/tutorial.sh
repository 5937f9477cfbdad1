#!/usr/bin/env bash
# The steps of docs/tutorial.md: from four Debian packages to translations and a report.
# Usage: examples/tutorial.sh [FOLDER], with isogloss and its "plots" extra on PATH.
set -euo pipefail
examples=$(cd "$(dirname "$0")" && pwd)
mkdir -p "${1:-tutorial}" && cd "${1:-tutorial}"

# Packages that were put here by hand are used as they are. Nothing is installed.
if ! compgen -G '*.deb' >/dev/null; then
    apt-get download libreoffice-help-es libreoffice-help-en-us \
        dict-freedict-spa-eng dict-freedict-eng-spa
fi
for package in *.deb; do dpkg-deb --extract "$package" packages; done
python "$examples/tutorial_data.py" packages .

inputs=(--corpus es=es.txt --corpus en=en.txt --dictionary es:en=es-en.tsv --exclude es:en=test.tsv)
set -x
isogloss check "${inputs[@]}" --threads 1
isogloss train "${inputs[@]}" --threads 1 --out space
isogloss translate space --from es --to en -k 3 impresora celdas carpeta imprimiendo borrando
isogloss induce space --from es --to en -k 3 --min-count 20 --out new-entries.csv
isogloss evaluate translation space --dictionary es:en=test.tsv
isogloss report space --dictionary es:en=test.tsv --out report.html
