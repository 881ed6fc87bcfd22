# The process that tmux starts for a terminal. Arguments: tmux, its socket, then the program with its own.
#
# tmux closes a pty the moment its own child ends, and drops whatever output it had not read yet.
# So that child is this script, which runs the program, waits for it, and ends only when all is read.

tmux=$1 socket=$2
shift 2

# Control mode has no notice of a start or an end, but it has one of a window's new name.
report='"$0" -N -S "$1" set -p -t "$TMUX_PANE" "@$2" "${3:-$$}" \; rename-window -t "$TMUX_PANE" "$2" <&- >/dev/null 2>&1'

# Keys such as Ctrl+C reach this script too. What the shell itself has to say is not the program's output.
trap : INT QUIT TERM
exec 3>&2 2>/dev/null
/bin/sh -c "$report"'; shift 3; exec "$@" 2>&3 3>&-' "$tmux" "$socket" pid '' "$@"
status=$?

# tmux 3.3 crashes if it owes a focus report to a pane that has ended, and a program that is killed leaves them on.
printf '\033[?1004l'

# Padding prints nothing, and this is more than a pty holds: once it is written, what came before has been read.
dd if=/dev/zero bs=1024 count=80
/bin/sh -c "$report" "$tmux" "$socket" status "$status"
exit "$status"
