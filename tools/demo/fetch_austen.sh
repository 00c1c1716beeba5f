#!/usr/bin/env bash
# Usage: fetch_austen.sh FOLDER. Writes Jane Austen's six novels there, from Debian's
# r-cran-janeaustenr. The package is unpacked, not installed, so neither R nor root is needed.
set -euo pipefail
folder=$1
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The system's package lists may be missing or stale, so apt gets its own.
mkdir -p "$work/lists/partial" "$work/cache"
apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache"
  -o Acquire::Languages=none -o "APT::Sandbox::User=$(id -un)")
echo "Fetching Austen's novels from Debian's r-cran-janeaustenr" >&2
"${apt[@]}" update
(cd "$work" && "${apt[@]}" download r-cran-janeaustenr)
dpkg-deb --extract "$work"/r-cran-janeaustenr_*.deb "$work/package"

/usr/bin/python3 "$here/unpack_austen.py" \
  "$work/package/usr/lib/R/site-library/janeaustenr/data/Rdata.rdb" "$work/novels"
mkdir -p "$folder"
mv "$work"/novels/*.txt "$folder"
