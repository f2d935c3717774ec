#!/bin/bash
# Gets what the build needs, builds ./perfkit, and measures waking 64 threads.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

scripts/packages.sh build
say "building ./perfkit"
build all
exec ./perfkit bench futex wake -t 64
