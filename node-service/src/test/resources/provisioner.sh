#!/bin/sh
# Runs in its machine's folder, where it notes how it was called and waits for the test to say how to exit.
env >environment
printf '%s\n' "$@" >arguments.new && mv arguments.new arguments
echo "working on $2 with $TARN_JOIN_TOKEN"
timeout 90 sh -c 'until [ -e exit ]; do sleep 0.02; done'
code=$(cat exit) && rm exit
exit "$code"
