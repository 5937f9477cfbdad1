#!/usr/bin/env bash
# The steps of docs/tutorial.md: from a Testament and a word list to entries, a classifier and a tagger.
# Usage: examples/tutorial.sh [FOLDER], after: pip install ".[review,plots]" pysword textblob
set -euo pipefail
examples=$(cd "$(dirname "$0")" && pwd)
mkdir -p "${1:-tutorial}" && cd "${1:-tutorial}"

# Packages that were put here by hand are used as they are. Nothing is installed.
if ! compgen -G '*.deb' >/dev/null; then
    apt-get download sword-text-sparv sword-text-web dict-freedict-spa-eng
fi
for package in *.deb; do dpkg-deb --extract "$package" packages; done
python "$examples/tutorial_data.py" packages .

verses=(--parallel es=es --parallel en=en)
words=(--dictionary es:en=packages/usr/share/dictd/freedict-spa-eng.index)
set -x
isogloss check "${verses[@]}" "${words[@]}" --threads 1

isogloss train "${verses[@]}" "${words[@]}" --threads 1 --out space

isogloss translate space --from es --to en -k 2 ovejas sembró perdonados pastoreaba brincó

isogloss gloss space --from es --to en "Los pescadores lavaban sus redes junto al lago."

isogloss analyse space --language es pescadores lavaban

isogloss proofread space "${verses[@]}" --out proofreading.html

isogloss induce space --from es --to en --kind lexeme --out entries.tsv
cut -f 1-3,5 entries.tsv | head -n 6
isogloss induce space --from es --to en --kind lexeme --out entries.lift

printf 'cosechar\treap\n' > accepted.tsv
isogloss translate space --from es --to en -k 1 cosechando cosechó
isogloss update space --dictionary es:en=accepted.tsv
isogloss translate space --from es --to en -k 1 cosechando cosechó

isogloss evaluate classification space --train en=genres.en.tsv --test es=genres.es.tsv --threads 1

printf '%s\n' "El sacerdote quemará la ofrenda sobre el altar." \
  "Y el rey envió sus siervos contra los Filisteos." > lines.txt
isogloss --quiet classify fit space --train en=genres.en.tsv --threads 1 --out genres.json
isogloss classify label space --classifier genres.json --documents es=lines.txt

isogloss --quiet tag fit space --train en=tagged.en.tsv --to es "${verses[@]}" --threads 1 --out pos.tagger
isogloss tag label space --tagger pos.tagger --documents es=lines.txt | cut -f 2,4 | head -n 11

isogloss report space --out report.html
set +x
echo "To review the missing words: cd $PWD && isogloss review space ${verses[*]}"
