# shellcheck shell=bash
# Sourced by scripts/bench and scripts/soak.

# shellcheck source=scripts/lib/install.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib/install.sh"

# launch ARGUMENT... builds the benchmark, and Pulseboard unless BENCH_BINARY names a build, then runs the benchmark.
launch() {
  local out=$root/build/benchmark
  [ "$(uname)" = Linux ] || fail "this needs Linux: it uses epoll and /proc"
  need_go
  need_redis
  mkdir -p "$out/data"
  if [ -z "${BENCH_BINARY:-}" ]; then
    BENCH_BINARY=$out/pulseboard
    CGO_ENABLED=0 go build -C "$root" -o "$BENCH_BINARY" .
  fi
  [ -x "$BENCH_BINARY" ] || fail "BENCH_BINARY is not a program: $BENCH_BINARY"
  BENCH_BINARY=$(realpath "$BENCH_BINARY")
  CGO_ENABLED=0 go build -C "$root/scripts/benchmark" -o "$out/benchmark" .

  cd "$root" || exit
  # /tmp may be in memory, where Redis's syncs would cost nothing.
  export BENCH_BINARY TMPDIR=$out/data
  exec "$out/benchmark" "$@"
}
