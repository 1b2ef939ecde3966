#!/usr/bin/env bash
# The first step of action.yml: put the vargate of this very version on PATH.
# It downloads the release if there is one, and otherwise builds the source beside this script.
set -euo pipefail

source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# A job may use the action twice, and in two versions.
install_dir=$RUNNER_TEMP/vargate-bin-$(cksum <<<"$source_dir" | cut -d ' ' -f 1)

# The runner unpacks an action at _actions/OWNER/REPO/REF. Its contexts will not do: inside another composite action, they name that one.
repository='' ref=''
if [[ $source_dir =~ .*/_actions/([^/]+/[^/]+)/(.+)$ ]]; then
  repository=${BASH_REMATCH[1]} ref=${BASH_REMATCH[2]}
fi

fail() {
  echo "::error title=Cannot install vargate::$1"
  exit 2
}

release_tag() {
  local tag
  for tag in "$ref" "$(cat "$source_dir/action/version")"; do
    if [[ $tag =~ ^v[0-9]+\.[0-9]+\.[0-9]+(-[a-z]+\.?[0-9]+)?$ ]]; then
      echo "$tag"
      return
    fi
  done
}

platform() {
  case $(uname -s) in
    Linux) printf linux ;;
    Darwin) printf darwin ;;
    *) return 1 ;;
  esac
  case $(uname -m) in
    x86_64) echo _amd64 ;;
    aarch64 | arm64) echo _arm64 ;;
    *) return 1 ;;
  esac
}

fetch() {
  curl --fail --silent --show-error --location --retry 2 --connect-timeout 10 --max-time 120 --output "$2" "$1"
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

# download returns 1 if the release cannot be had. An archive that fails its check ends the step.
download() {
  local tag=$1 archive=vargate_${1#v}_$2.tar.gz expected
  local release=$GITHUB_SERVER_URL/$repository/releases/download/$tag
  fetch "$release/checksums.txt" "$scratch/checksums.txt" || return 1
  fetch "$release/$archive" "$scratch/$archive" || return 1
  expected=$(awk -v name="$archive" '$2 == name { print $1 }' "$scratch/checksums.txt")
  if [[ -z $expected || $expected != "$(sha256 <"$scratch/$archive")" ]]; then
    fail "$archive does not match the checksum in its release."
  fi
  tar -xzf "$scratch/$archive" -C "$scratch" vargate || fail "$archive does not hold vargate."
  echo "Downloaded vargate $tag and verified its checksum."
}

build() {
  command -v go >/dev/null || fail "There is no release to download, and no Go to build with. Add actions/setup-go before this step."
  echo "No release to download: building vargate from source."
  # The repo around the action, if any, is the user's, and so is any go.work.
  GOWORK=off go -C "$source_dir" build -buildvcs=false -o "$scratch/vargate" ./cmd/vargate || fail "The build failed."
}

if [[ ! -x $install_dir/vargate ]]; then
  target=$(platform) || fail "vargate runs on Linux and macOS, on amd64 and arm64."
  scratch=$(mktemp -d "$RUNNER_TEMP/vargate-install.XXXXXX")
  trap 'rm -rf "$scratch"' EXIT
  tag=$(release_tag)
  if [[ -z $tag || -z $repository ]] || ! download "$tag" "$target"; then
    build
  fi
  mkdir -p "$install_dir"
  mv "$scratch/vargate" "$install_dir/vargate"
fi

echo "$install_dir" >>"$GITHUB_PATH"
echo "binary=$install_dir/vargate" >>"$GITHUB_OUTPUT"
