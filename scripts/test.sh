#!/bin/bash
# Gets what the build and the tests need, builds ./perfkit, and runs the tests.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

scripts/packages.sh build test
say "building ./perfkit"
build all lib
PERFKIT=$PWD/perfkit exec tests/run.sh
