# Tells what a host has, a fact a line. It is read from stdin, so no command here may read that. $copy is set before it.
fact() { printf '\nmuster-fact %s\n' "$*"; }

# ssh's own PATH lacks what nvm, Homebrew and the like add. A file, since a daemon would hold a pipe open.
listing=$(mktemp) || exit
MUSTER_RESOLVING_ENVIRONMENT=1 "${SHELL:-/bin/sh}" -i -l -c /usr/bin/env >"$listing" 2>/dev/null </dev/null
PATH=$(sed -n 's/^PATH=//p' "$listing" | tail -n 1):$PATH
rm -f "$listing"

[ ! -f "$HOME/$copy/version" ] || fact muster "$(cat "$HOME/$copy/version")"
[ ! -x "$HOME/$copy/node" ] || fact runnable yes
fact tmux "$(tmux -V 2>/dev/null </dev/null)"
fact git "$(command -v git)"
set -f
IFS=:
for folder in $PATH; do
  IFS=' '
  [ ! -x "$folder/node" ] ||
    fact node "$("$folder/node" -p 'process.versions.node + " " + process.execPath' 2>/dev/null </dev/null)"
done
