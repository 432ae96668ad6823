# Runs one provisioning program, and outlives node-service to note how it ended. It never reads the program's words.
# Arguments: the machine's lock file, the stem of this attempt's files, the seconds allowed, then the program's words.
lock=$1 attempt=$2 seconds=$3
shift 3

# The program inherits the lock, so the machine stays taken for as long as it lives, whatever becomes of this script.
exec 9>>"$lock"
if ! flock -w "$((seconds + 30))" 9; then
  echo "Could not lock $lock: an earlier program for this machine may still be running."
  exit 1
fi

if [ -e "$attempt.due" ] && [ ! -e "$attempt.status" ]; then
  timeout -k 10 "$seconds" "$@" &
  group=$!
  wait "$group"
  status=$?
  if [ "$status" -eq 124 ] || [ "$status" -eq 137 ]; then
    kill -s KILL -- "-$group" 2>/dev/null
  fi
  echo "$status" >"$attempt.new" && mv "$attempt.new" "$attempt.status"
fi

# A daemon that the program has left behind shares the lock, and must not keep it.
flock -u 9
