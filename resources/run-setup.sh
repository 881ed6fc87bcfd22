# Runs a repository's setup script in a session's terminal, and then becomes the session's program.
# The approved copy of the script is deleted once it has run, so a start that is cut short runs it again.

approved=$1 script=$2 interpreter=$3 argument=$4 worktree=$5 seconds=$6
shift 6

fail() {
  rm -f "$approved"
  printf '\nThe setup script %s. Start the session again to go on without it.\n' "$1"
  exit 1
}

cmp -s "$approved" "$script" || fail 'has changed since you approved it'
printf '\033[2mRunning %s\033[0m\n' "$script"

if [ "$seconds" -gt 0 ]; then
  # macOS has no timeout command.
  ( (
    left=$seconds
    while [ -e "$approved" ] && [ "$left" -gt 0 ]; do sleep 1 && left=$((left - 1)) || exit; done
    [ -e "$approved" ] && : >"$approved" && kill -TERM 0
  ) <&- >/dev/null 2>&1 &)
fi
trap '[ -s "$approved" ] && exit 143; fail "did not end within $seconds s"' TERM
trap 'fail "was interrupted"' INT

(cd "$worktree" && exec "$interpreter" ${argument:+"$argument"} "$script") || fail "failed with exit code $?"
rm -f "$approved"
trap - INT TERM
exec "$@"
