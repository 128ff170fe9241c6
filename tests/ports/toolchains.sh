# shellcheck shell=bash
# The compilers and libraries of `tests/run ports`. The presets find them through this variable.
export PUCKSIM_TOOLCHAINS=${PUCKSIM_TOOLCHAINS:-${XDG_CACHE_HOME:-$HOME/.cache}/pucksim-toolchains}

# once NAME INSTALLER PACKAGE...: fills the toolchain's folder, unless it already has these very packages.
once() {
    local folder=$PUCKSIM_TOOLCHAINS/$1
    [[ -f $folder/pucksim_packages && $(<"$folder/pucksim_packages") == "${*:3}" ]] && return
    echo "Installing in $folder: ${*:3}" >&2
    rm -rf "$folder"
    "$2" "$folder" "${@:3}" >&2
    echo "${*:3}" >"$folder/pucksim_packages"
}

from_conda_forge() {
    has micromamba || fail "The newest compilers come from conda-forge, which needs the program micromamba." \
        "Install it, as its manual says or with 'conda install -c conda-forge micromamba', and put it on the PATH."
    micromamba create --quiet --yes --root-prefix "$PUCKSIM_TOOLCHAINS/micromamba" --prefix "$1" \
        --override-channels --channel conda-forge "${@:2}"
    # conda-forge lacks libcsv. It is plain C, so this system's copy serves any compiler.
    ln -s /usr/include/csv.h "$1/include"
    ln -s "$(realpath "$(g++ -print-file-name=libcsv.so)")" "$1/lib/libcsv.so"
}

# Unpacks the packages and all that they depend on. apt keeps its lists apart, so the system itself gains no
# architecture.
from_debian_for_arm64() {
    is_debian || fail "The libraries for aarch64 come from Debian's packages, so this needs Debian."
    local package apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State="$1/apt"
        -o Dir::State::status=/dev/null -o Dir::Cache="$1/apt" -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)")
    mkdir -p "$1"/apt/{lists,archives}/partial
    "${apt[@]}" update || true  # One unreachable source fails the update, though the others may have all.
    "${apt[@]}" install --download-only --no-install-recommends "${@:2}"
    for package in "$1"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$1"; done
    rm -r "$1/apt"
}

install_toolchains() {
    # The solver takes the newest. The bounds only keep it from settling a conflict with something old.
    once newest from_conda_forge 'gxx>=15' 'clangxx>=21' 'libcxx-devel>=21' 'libboost-devel>=1.89' 'fmt>=12' \
        'spdlog>=1.16' cli11 nlohmann_json eigen tomlplusplus libsqlite libedit doctest
    # shellcheck disable=SC2046
    once arm64 from_debian_for_arm64 $(sed -En 's/^(core|app): //p' "${root:?}/cmake/debian_packages.txt") \
        libcli11-dev nlohmann-json3-dev libeigen3-dev doctest-dev
}
