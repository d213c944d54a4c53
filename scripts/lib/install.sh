# shellcheck shell=bash
# Sourced by the scripts: installs what they need, and says so first.
# System packages come from apt or Homebrew. Everything else goes into .tools/ in the checkout.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
tools=$root/.tools
PATH=$tools/node/bin:$PATH:/usr/sbin

node_version=22.22.0

say() { printf '==> %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  else
    have sudo || fail "sudo is missing. Run this as root, then try again: $*"
    sudo "$@"
  fi
}

# need COMMAND APT_PACKAGE BREW_FORMULA installs the package if the command is missing.
need() {
  if have "$1"; then
    return
  elif have apt-get; then
    say "Installing $2 with apt"
    [ -n "${apt_updated:-}" ] || as_root apt-get update -qq >&2
    apt_updated=1
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$2" >&2
  elif have brew; then
    say "Installing $3 with Homebrew"
    brew install "$3" >&2
  else
    fail "$1 is missing, and there is neither apt nor Homebrew to install it with. Install $2, then try again."
  fi
}

need_go() {
  have go || fail "Go is missing. Install it from https://go.dev/dl/, then try again."
}

need_redis() {
  local version
  need redis-server redis-server redis
  version=$(redis-server --version | sed 's/.* v=\([0-9.]*\).*/\1/')
  [ "${version%%.*}" -ge 7 ] ||
    fail "Redis $version is too old: Pulseboard needs 7.0 or later. Debian 12 and Ubuntu 24.04 have it; for older systems see https://redis.io/downloads/"
}

# need_go_tool PACKAGE VERSION builds a tool once, into a folder named after its version.
need_go_tool() {
  local folder=$tools/${1##*/}-$2
  if [ ! -x "$folder/${1##*/}" ]; then
    say "Building ${1##*/} $2 into .tools (once; it takes up to a minute)"
    # A tool that runs for seconds is not worth the time that optimising it takes.
    GOBIN=$folder CGO_ENABLED=0 go install -gcflags='all=-N -l -dwarf=false' -ldflags='-s -w' "$1@v$2"
  fi
  PATH=$folder:$PATH
}

# Vite needs Node 20.19 or 22.12, which is newer than what Debian 12 and Ubuntu 24.04 package.
need_node() {
  local check='const [a, b] = process.versions.node.split(".").map(Number)
    process.exit(a > 22 || (a === 22 && b >= 12) || (a === 20 && b >= 19) ? 0 : 1)'
  if have node && have npm && node -e "$check"; then
    return
  fi
  need curl curl curl
  need shasum perl perl
  local from=${NODEJS_ORG_MIRROR:-https://nodejs.org/dist}/v$node_version archive
  archive=node-v$node_version-$(go env GOHOSTOS)-$(go env GOHOSTARCH | sed s/amd64/x64/).tar.gz
  say "Installing Node $node_version from $from into .tools"
  rm -rf "$tools/node"
  mkdir -p "$tools/node"
  (
    cd "$tools/node" || exit
    curl -fsSLO "$from/$archive"
    curl -fsSL "$from/SHASUMS256.txt" | grep " $archive\$" | shasum -a 256 -c - >&2
    tar -xzf "$archive" --strip-components=1
    rm "$archive"
  )
  hash -r
}

# Sets CHROMIUM for the browser tests. Call it after `npm ci`.
need_chromium() {
  if [ -n "${CHROMIUM:-}" ] || have chromium; then
    return
  elif grep -qs '^ID=debian' /etc/os-release; then
    need chromium chromium chromium
  else
    # Ubuntu's package is a snap and Homebrew's is unsigned, so a test cannot count on starting either.
    say "Installing Playwright's Chromium and the libraries that it needs"
    (cd "$root/frontend" && npx playwright install --with-deps --no-shell chromium)
    CHROMIUM=$(cd "$root/frontend" && node -p 'require("@playwright/test").chromium.executablePath()')
    export CHROMIUM
  fi
}
