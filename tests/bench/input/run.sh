#!/usr/bin/env bash
# Usage: run.sh READ_INPUT DATA. Times reading alone, on Reuters-21578 written in each format.
set -euo pipefail
read_input=$1
reuters=${2:?give the data folder, as in: make bench-input DATA=folder}/reuters21578
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
dated=(--field BODY --date-field DATE)

cat "$reuters"/months/*.txt{,,,} >"$work/a.txt"
sed 's/$/\r/' "$work/a.txt" >"$work/crlf.txt"
gzip -1 -k "$work/a.txt"
tar -xOf "$reuters/sgml.tar.zst" >"$work/a.sgm"
"$read_input" "$work/a.sgm" "${dated[@]}" --json >"$work/a.jsonl"
/usr/bin/python3 -c '
import csv, json, sys
rows = [list(json.loads(line).values()) for line in sys.stdin]
csv.writer(sys.stdout).writerows([["date", "text"]] + rows)' <"$work/a.jsonl" >"$work/a.csv"

# The fastest of five runs.
row() {
  printf '%-22s' "$1"
  for _ in 1 2 3 4 5; do "$read_input" "${@:2}"; done | sort -n -k3 | sed -n 1p
}
row 'plain text' "$work/a.txt"
row 'plain text, CRLF' "$work/crlf.txt"
row 'plain text, gzip' "$work/a.txt.gz"
row 'lines' "$work/a.txt" --records
row 'SGML bodies' "$work/a.sgm" "${dated[@]}"
row 'SGML articles' "$work/a.sgm" "${dated[@]}" --records
row 'SGML in tar.zst' "$reuters/sgml.tar.zst" "${dated[@]}"
row 'JSON Lines' "$work/a.jsonl" --field text --date-field date
row 'CSV' "$work/a.csv" --field text --date-field date
printf '%-22s' 'one 1 GB line, piped'
head -c 1000000000 /dev/zero | "$read_input"
