#!/usr/bin/env bash
# Installs the last commit as docs/install.md says, and does the main job outside the checkout.
set -euo pipefail
if dpkg-query -W -f '${db:Status-Status}' catena 2>/dev/null | grep -qx installed; then
  echo 'This test would replace and remove the installed package catena; remove it first.' >&2
  exit 1
fi
repository=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"; sudo dpkg --purge catena' EXIT
unset MAKEFLAGS BUILD
git clone -q "$repository" "$work/clone"
cd "$work"
licences=/usr/share/common-licenses

# Runs the commands under a heading of the manual.
follow() {
  awk -v heading="## $1" '/^## / { here = $0 == heading }
    here && /^```/ { code = !code; next } here && code' clone/docs/install.md >commands.sh
  test -s commands.sh
  (cd clone && bash -eux ../commands.sh)
}

follow 'As a Debian package'
lintian --fail-on error --display-level '>=error' clone/build/catena_*.deb
mv clone moved
/usr/bin/cattrain by-package $licences/GPL-3
/usr/bin/cateval by-package $licences/GPL-2
test -f /usr/share/man/man1/cattrain.1.gz
cmake -S /usr/share/doc/catena/example -B example
cmake --build example
example/example by-library $licences/GPL-3 $licences/GPL-2
mv moved clone

follow 'For Python'
clone/env/bin/pip install --force-reinstall --no-build-isolation --no-index "git+file://$repository"
clone/env/bin/python - $licences <<'END'
import sys
import catena
catena.train("by-pip", f"{sys.argv[1]}/GPL-3")
ours, theirs = (catena.Model(name).evaluate(f"{sys.argv[1]}/GPL-2")
                for name in ("by-pip", "by-package"))
assert ours == theirs and ours["coverage"] > 0, (ours, theirs)
END
echo 'The package, its library and the Python module all do the main job.'
