#!/usr/bin/env bash
# Usage: demo.sh TOOLS NOVELS SAMPLES FOLDER. Learns five of Austen's novels and predicts the sixth,
# then learns one day's log and finds what is new in the next.
set -euo pipefail
PATH=$(realpath "$1"):$PATH
novels=$(realpath "$2")
samples=$(realpath "$3")
mkdir -p "$4"
cd "$4"
rm -rf paper default normal report.html
ln -sf "$novels"/*.txt "$samples"/*.log .

heading() { printf '\n== %s\n' "$1"; }
show() {
  printf '\n$ %s\n' "$1"
  eval "$1"
}
five='{sensesensibility,prideprejudice,emma,northangerabbey,persuasion}.txt'

heading "The paper's learner reads five novels, as raw text"
show "cattrain paper $five --preset paper --compose bound:5 --passes 3"
heading 'It predicts Mansfield Park, which it has not seen'
show 'cateval paper mansfieldpark.txt' | tee paper.log
heading "A category that it composed: the node of the paper's Figure 3b"
show 'catinspect paper "ther " --top 5'

heading 'The default learner reads the same novels, once'
show "cattrain default $five"
show 'cateval default mansfieldpark.txt --report report.html' | tee default.log
heading 'It completes a text'
show 'catpredict complete default "I am very much obl" --top 3'
heading 'It fills a gap'
show 'catpredict fill default --left "I am very " --right " to see you" --top 3'

heading "It learns Monday's log, and finds what is new on Tuesday"
show 'cattrain normal --preset log monday.log'
show 'catlog diff normal tuesday.log'

heading 'On Mansfield Park'
for model in paper default; do
  printf '%-8s' "$model"
  awk '/^(matching|coverage) / { printf "  %s %s", $1, $2 } END { print "" }' "$model.log"
done
printf '\nThe models, and a page of charts, report.html, are in %s\n' "$4"
