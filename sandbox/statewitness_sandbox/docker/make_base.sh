#!/usr/bin/env bash
# Makes the image statewitness-base:offline without a container registry: a minimal Debian with
# Python, pip and the wheels that the sandbox needs. Building on it then takes no network.
#
#   sudo env PYTHON="$(command -v python)" bash make_base.sh
#
#   PYTHON   the Python that statewitness is installed in (default: python3). The image gets its
#            versions of SQLAlchemy and pydantic, downloaded by its pip with its pip settings.
#   SUITE    the Debian release, which decides the image's Python (default: bookworm, Python 3.11).
#   MIRROR   where Debian's packages come from (default: debootstrap's own choice).
set -euo pipefail

image=statewitness-base:offline
python=${PYTHON:-python3}
suite=${SUITE:-bookworm}

fail() {
    echo "make_base.sh: $1" >&2
    exit 1
}

command -v docker >/dev/null || fail "the docker command is missing. Install Docker."
docker version >/dev/null || fail "no Docker engine answers. Run: statewitness doctor"
pins=$("$python" -c '
from importlib.metadata import version
print(*(name + "==" + version(name) for name in ("sqlalchemy", "pydantic")))' 2>/dev/null) ||
    fail "$python lacks SQLAlchemy or pydantic. Set PYTHON to the Python that statewitness is installed in."

contents="$suite $pins"
held=$(docker image inspect --format '{{index .Config.Labels "statewitness.base"}}' "$image" 2>/dev/null || true)
if [[ $held == "$contents" ]]; then
    echo "$image already holds $contents."
    exit 0
fi

((EUID == 0)) || fail "debootstrap needs root. Run: sudo env PYTHON=$(command -v "$python") bash $0"
command -v debootstrap >/dev/null || fail "debootstrap is missing. Install it: apt-get install debootstrap"
"$python" -m pip --version >/dev/null 2>&1 || fail "$python lacks pip. Run: $python -m ensurepip"

# The image must be readable by the unprivileged user that containers run as.
umask 022
# Not /tmp, which is often mounted nodev or noexec, and debootstrap refuses both.
work=$(mktemp -d "${TMPDIR:-/var/tmp}/statewitness-base.XXXXXX")
root=$work/root
# An interrupted debootstrap leaves /proc and /sys mounted in the new root.
trap 'umount "$root/proc" "$root/sys" 2>/dev/null || true; rm -rf --one-file-system "$work"' EXIT

echo "Installing Debian $suite with Python …"
debootstrap --variant=minbase --include=python3,python3-pip "$suite" "$root" ${MIRROR:+"$MIRROR"} \
    >"$work/log" 2>&1 || fail "debootstrap failed. Set MIRROR to a Debian mirror within reach.
$(tail -n 5 "$work/log")"

echo "Downloading $pins …"
version=$(chroot "$root" python3 -c 'import sys; print(*sys.version_info[:2], sep=".")')
machine=$(uname -m)
# shellcheck disable=SC2086  # $pins is a list of words
"$python" -m pip download --quiet --disable-pip-version-check --dest "$root/wheels" --only-binary=:all: \
    --python-version "$version" --platform "manylinux_2_28_$machine" --platform "manylinux2014_$machine" \
    $pins || fail "pip could not download $pins for Python $version."
printf '[global]\nno-index = true\nfind-links = /wheels\n' >"$root/etc/pip.conf"

# apt's sources name the mirror, and its address may hold a password.
rm -rf "$root"/var/cache/apt "$root"/var/lib/apt/lists "$root"/etc/apt/sources.list* "$root"/usr/share/{doc,locale,man}
tar -C "$root" --one-file-system -c . |
    docker import --change "LABEL statewitness.base=\"$contents\"" - "$image" >/dev/null
echo "Made $image with $contents."
