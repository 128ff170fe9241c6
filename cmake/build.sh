# shellcheck shell=bash
# What samples/run and tests/run share: installing packages and configuring. The caller sets $root to the checkout.

: "${root:?}"
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
needed=()

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

has() { command -v "$1" >/dev/null; }

is_debian() { has apt-get && has dpkg-query; }

# need GROUP...: installs what is missing from these groups of debian_packages.txt, and from those that any build needs.
need() {
    local group package installed missing=() as_root=()
    read -ra needed <<<"$(for group in tools core app app-build "$@"; do
        sed -n "s/^$group: //p" "$root/cmake/debian_packages.txt"
    done | xargs)"
    is_debian || return 0

    installed=$(dpkg-query -W -f '${Package}=${db:Status-Status} ' "${needed[@]}" 2>/dev/null) || true
    for package in "${needed[@]}"; do
        [[ " $installed" == *" $package=installed "* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    if ((EUID != 0)); then
        has sudo || fail "Some packages are missing. As root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}" >&2
    # One unreachable source fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get update -qq </dev/null >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" \
        </dev/null >&2 || fail "Could not install: ${missing[*]}"
}

# configure CMAKE_ARGUMENT...
configure() {
    # The variable, unlike -G, leaves a folder alone that was configured with another generator.
    if has ninja; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
    has cmake && cmake -S "$root" --log-level=WARNING "$@" >/dev/null && return
    is_debian && fail "CMake could not configure the build."
    fail "CMake could not configure the build. Install your system's equivalents of these Debian packages:" \
        "  ${needed[*]}"
}
